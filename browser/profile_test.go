//go:build unix

package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/browser/install"
)

func TestASnapIsStartedWithAProfileThatItSeesAndLeavesNone(t *testing.T) {
	program, err := install.Find(true)
	home := t.TempDir()
	snap := filepath.Join(home, "snap/bin/chromium")
	if err != nil || os.MkdirAll(filepath.Dir(snap), 0o700) != nil ||
		os.WriteFile(snap, []byte("#!/bin/sh\necho \"$@\" >\"$0.log\"\nexec '"+program+"' \"$@\"\n"), 0o700) != nil {
		t.Fatal("cannot wrap the browser: ", err)
	}
	t.Setenv("HOME", home)
	b, err := browser.Launch(t.Context(), browser.Options{Path: snap})
	if err != nil {
		t.Fatal(err)
	}
	_ = b.Close()
	common := filepath.Join(home, "snap/chromium/common")
	started, _ := os.ReadFile(snap + ".log")
	for _, flag := range []string{"--user-data-dir=" + common, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "MacAppCodeSignClone"} {
		if !strings.Contains(string(started), flag) {
			t.Errorf("%s is not in %s", flag, started)
		}
	}
	if left, err := os.ReadDir(common); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
