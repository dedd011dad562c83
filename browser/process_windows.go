package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startWithPipe starts the browser with the pipe as inherited handles, and
// returns the function that kills it. If peruse is killed, the broken pipe ends
// the browser and the next start sweeps its profile.
func startWithPipe(cmd *exec.Cmd, commands, replies *os.File, _ string) (func(), error) {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = cmd.Process.Kill() }, nil
}
