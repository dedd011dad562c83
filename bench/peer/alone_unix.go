//go:build unix

package peer

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// RunAlone runs the command, and then ends what it has left behind, as peers do their browsers.
func RunAlone(command *exec.Cmd) error { return RunUntil(command, nil) }

// RunUntil is RunAlone that interrupts the command, so that it saves, once isEnough says so. It asks every second, unless that is nil.
func RunUntil(command *exec.Cmd, isEnough func() bool) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }() // the group may be empty
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for isEnough != nil && !isEnough() {
		select {
		case err := <-ended:
			return err
		case <-time.After(time.Second):
		}
	}
	if isEnough != nil {
		_ = command.Process.Signal(os.Interrupt) // it may just have ended
	}
	return <-ended
}
