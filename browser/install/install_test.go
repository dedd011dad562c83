package install

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// bareMachine empties PATH and the cache. It returns the home and PATH's one folder.
func bareMachine(t *testing.T) (home, bin string) {
	t.Helper()
	home, bin = t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("PATH", bin)
	return home, bin
}

func writeProgram(t *testing.T, dir, name, script string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

type entry struct {
	name, content string
	mode          fs.FileMode
}

func shellEntry(content string) entry {
	return entry{string(shell) + "-" + platform() + "/" + shell.program(), content, 0o755}
}

func zipOf(t *testing.T, entries ...entry) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode)
		file, err := writer.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := file.Write([]byte(e.content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// mirror serves archive as the stable headless shell; nil is a missing file.
func mirror(t *testing.T, archive []byte) Options {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/index.json":
			_, _ = fmt.Fprintf(w, `{"channels": {"Stable": {"version": "152.0.1.2", "downloads": {"chrome-headless-shell": [
				{"platform": "other", "url": "http://%[1]s/other.zip"}, {"platform": %[2]q, "url": "http://%[1]s/shell.zip"}]}}}}`, r.Host, platform())
		case r.URL.Path == "/shell.zip" && archive != nil:
			_, _ = w.Write(archive)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return Options{Headless: true, Index: server.URL + "/index.json"}
}

func TestFindPrefersTheShellOnlyWhenHeadless(t *testing.T) {
	_, bin := bareMachine(t)
	want := map[bool]string{
		true:  writeProgram(t, bin, "chromium-headless-shell", ""),
		false: writeProgram(t, bin, "chromium", ""),
	}
	for headless := range want {
		if got, err := Find(headless); got != want[headless] {
			t.Errorf("Find(%t) = %q, %v; want %q", headless, got, err, want[headless])
		}
	}
}

func TestFindPassesOverAStubForAMissingSnap(t *testing.T) {
	_, bin := bareMachine(t)
	want := writeProgram(t, bin, "chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n")
	edge := writeProgram(t, bin, "microsoft-edge", "")
	if _, err := os.Stat("/snap/bin/chromium"); err != nil {
		want = edge
	}
	if got, err := Find(false); got != want {
		t.Errorf("Find = %q, %v; want %q", got, err, want)
	}
}

func TestUsualPlacesAreNeverRelative(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("LocalAppData", "")
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, place := range usualPlaces(goos) {
			if !filepath.IsAbs(place) {
				t.Errorf("%s: %q would run a program from the working folder", goos, place)
			}
		}
	}
	const want = "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"
	if got := usualPlaces("darwin"); !slices.Contains(got, want) {
		t.Errorf("got %q, want %q among them", got, want)
	}
}

func TestAdviceNamesThePackage(t *testing.T) {
	for _, test := range []struct {
		goos, distributions string
		headless            bool
		want                string
	}{
		{"linux", "debian", true, "`peruse install-browser` or `sudo apt install chromium-headless-shell`"},
		{"linux", "debian", false, "`peruse install-browser --no-headless` or `sudo apt install chromium`"},
		{"linux", "pop ubuntu debian", true, "snap install chromium"},
		{"linux", "rocky rhel centos fedora", true, "dnf install chromium"},
		{"darwin", "", true, "brew install"},
		{"freebsd", "", true, "your system's chromium package"},
	} {
		if got := advice(test.goos, strings.Fields(test.distributions), test.headless); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestDownloadIsFoundAndReplacesAnEarlierOne(t *testing.T) {
	bareMachine(t)
	for _, version := range []string{"old", "new"} {
		program := shellEntry(version)
		archive := zipOf(t, program, entry{program.name + "-link", shell.program(), fs.ModeSymlink | 0o777})
		options := mirror(t, archive)
		var received int64
		options.Progress = func(n, _ int64) { received = n }

		path, err := Download(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if found, err := Find(true); found != path {
			t.Errorf("Find = %q, %v; want %q", found, err, path)
		}
		if content, err := os.ReadFile(path + "-link"); string(content) != version {
			t.Errorf("the link leads to %q, %v; want %q", content, err, version)
		}
		if received != int64(len(archive)) {
			t.Errorf("progress ended at %d of %d bytes", received, len(archive))
		}
	}
}

func TestFailedDownloadChangesNothing(t *testing.T) {
	home, _ := bareMachine(t)
	path, err := Download(t.Context(), mirror(t, zipOf(t, shellEntry("old"))))
	if err != nil {
		t.Fatal(err)
	}
	whole := zipOf(t, shellEntry("new"))
	for _, test := range []struct {
		name    string
		archive []byte
		want    string
	}{
		{"missing", nil, "404"},
		{"cut short", whole[:len(whole)/2], "not a valid zip"},
		{"no program", zipOf(t, entry{"README", "", 0o644}), "does not hold"},
		{"name leads out", zipOf(t, shellEntry("new"), entry{"../../../escaped", "", 0o644}), "escapes"},
		{"link leads out", zipOf(t, shellEntry("new"), entry{"out", home, fs.ModeSymlink | 0o777}, entry{"out/escaped", "", 0o644}), "out"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, err := Download(t.Context(), mirror(t, test.archive)); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
			if content, err := os.ReadFile(path); string(content) != "old" {
				t.Errorf("the earlier download now holds %q, %v", content, err)
			}
			if left, _ := os.ReadDir(filepath.Dir(filepath.Dir(path))); len(left) != 1 {
				t.Errorf("the cache holds %v, want only the earlier download", left)
			}
			if _, err := os.Stat(filepath.Join(home, "escaped")); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("a file was written outside the cache (%v)", err)
			}
		})
	}
}

func TestDownloadNamesAPlatformWithNoBuild(t *testing.T) {
	bareMachine(t)
	options := mirror(t, nil)
	options.Headless = false
	if _, err := Download(t.Context(), options); err == nil || !strings.Contains(err.Error(), "no stable build for "+platform()) {
		t.Errorf("got %v", err)
	}
}
