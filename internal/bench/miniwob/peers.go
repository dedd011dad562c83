package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/bench/python"
)

var (
	//go:embed drivers/run_peruse_ai.py
	peruseAIDriver string
	//go:embed drivers/run_browser_use.py
	browserUseDriver string
)

// peer is another agent, run by a driver. The driver takes an assignment as
// its argument, prints validLine for each valid reply, and closes its browser
// on an interrupt.
type peer struct {
	requirement, driver string
	flags               []string
}

const validLine = "valid\n"

func peers() map[string]peer {
	const browserUse = "browser-use==0.13.14"
	return map[string]peer{
		"peruse-ai":         {python.PeruseAI, peruseAIDriver, nil},
		"browser-use":       {browserUse, browserUseDriver, nil},
		"browser-use-flash": {browserUse, browserUseDriver, []string{"--flash"}},
	}
}

func (p peer) play(ctx context.Context, interpreter string, a assignment) (account, error) {
	const closing = 20 * time.Second
	log, err := os.Create(filepath.Join(a.Dir, "log.txt"))
	if err != nil {
		return account{}, err
	}
	defer func() { _ = log.Close() }()
	argument, _ := json.Marshal(a) // plain fields always encode
	var output bytes.Buffer
	command := exec.CommandContext(ctx, interpreter, append([]string{"-u", "-c", p.driver, string(argument)}, p.flags...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = a.Dir, python.PeerEnvironment(a.Dir, a.Site), &output, log
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = closing
	if err := command.Run(); err != nil && ctx.Err() == nil {
		return account{}, fmt.Errorf("its driver failed (%w); see %s", err, log.Name())
	}
	return account{Valid: strings.Count(output.String(), validLine)}, nil
}
