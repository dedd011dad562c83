//go:build unix

package install

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAConfinedBrowserGetsItsProfileWhereItSeesIt(t *testing.T) {
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	for script, want := range map[string]string{
		"#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n":                                                   filepath.Join(home, "snap/chromium/common"),
		"#!/bin/sh\nexec /usr/bin/flatpak run --branch=stable --arch=x86_64 com.google.Chrome \"$@\"\n": filepath.Join(home, ".var/app/com.google.Chrome/cache"),
		"#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n":                                           os.TempDir(),
	} {
		got := ProfileFolder(writeProgram(t, bin, "browser", script))
		if _, err := os.Stat(got); got != want || err != nil {
			t.Errorf("%q: got %s (%v), want %s", script, got, err, want)
		}
	}
}
