//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestTheActionGivesADownloadedBrowserItsSandbox(t *testing.T) {
	t.Parallel()
	type step struct{ Name, Run string }
	var action struct{ Runs struct{ Steps []step } }
	if content, err := os.ReadFile("../../action.yml"); err != nil || yaml.Unmarshal(content, &action) != nil {
		t.Fatal("cannot read action.yml: ", err)
	}
	steps := action.Runs.Steps
	script := steps[slices.IndexFunc(steps, func(s step) bool { return s.Name == "Install what the runner lacks" })].Run
	const download = "/home/runner/.cache/peruse/browsers/shell/chrome-headless-shell"
	const standIns = `sysctl() { echo "$RESTRICTED"; }; sudo() { echo "sudo $*"; cat; }` + "\n"
	temp := t.TempDir()
	program := filepath.Join(temp, "peruse-bin/peruse")
	if os.Mkdir(filepath.Dir(program), 0o700) != nil || os.WriteFile(program, []byte("#!/bin/sh\necho \"$FOUND\"\n"), 0o700) != nil {
		t.Fatal("cannot write ", program)
	}
	for _, test := range []struct {
		runner, browser, restricted string
		wantsProfile                bool
	}{
		{"github-hosted", download, "1", true},
		{"github-hosted", download, "0", false},
		{"github-hosted", "/usr/bin/google-chrome", "1", false},
		{"self-hosted", download, "1", false},
	} {
		shell := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", standIns+script)
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "RUNNER_TEMP=" + temp,
			"RUNNER_ENVIRONMENT=" + test.runner, "FOUND=" + test.browser, "RESTRICTED=" + test.restricted}
		log, err := shell.CombinedOutput()
		hasProfile := strings.Contains(string(log), `"`+test.browser+"\" flags=(unconfined) {\n  userns,\n}")
		if err != nil || hasProfile != test.wantsProfile {
			t.Errorf("%+v: got %v and\n%s", test, err, log)
		}
	}
}
