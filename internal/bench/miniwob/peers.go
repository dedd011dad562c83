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
		"peruse-ai":         {"peruse-ai==0.1.0", peruseAIDriver, nil},
		"browser-use":       {browserUse, browserUseDriver, nil},
		"browser-use-flash": {browserUse, browserUseDriver, []string{"--flash"}},
	}
}

func (p peer) play(ctx context.Context, python string, a assignment) (account, error) {
	const closing = 20 * time.Second
	log, err := os.Create(filepath.Join(a.Dir, "log.txt"))
	if err != nil {
		return account{}, err
	}
	defer func() { _ = log.Close() }()
	argument, _ := json.Marshal(a) // plain fields always encode
	var output bytes.Buffer
	command := exec.CommandContext(ctx, python, append([]string{"-u", "-c", p.driver, string(argument)}, p.flags...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = a.Dir, peerEnvironment(a), &output, log
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = closing
	if err := command.Run(); err != nil && ctx.Err() == nil {
		return account{}, fmt.Errorf("its driver failed (%w); see %s", err, log.Name())
	}
	return account{Valid: strings.Count(output.String(), validLine)}, nil
}

// peerEnvironment passes on none of the user's keys or settings, and turns off
// all that would call home. What tries anyway meets the site, which refuses it.
func peerEnvironment(a assignment) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + a.Dir,
		// browser-use gives its browser 30 seconds to start, which a busy machine can miss.
		"TIMEOUT_BrowserStartEvent=300", "TIMEOUT_BrowserLaunchEvent=300", "TIMEOUT_BrowserStateRequestEvent=300",
		"HTTP_PROXY=" + a.Site, "HTTPS_PROXY=" + a.Site, "NO_PROXY=127.0.0.1,localhost",
		"ANONYMIZED_TELEMETRY=false", "BROWSER_USE_CLOUD_SYNC=false", "BROWSER_USE_VERSION_CHECK=false",
		"BROWSER_USE_DISABLE_EXTENSIONS=true", "LANGSMITH_TRACING=false", "DO_NOT_TRACK=1",
	}
}
