// Package install finds a Chromium-based browser on this machine, and fetches
// Chrome for Testing when there is none. It also fetches axe-core.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// ErrNotFound is in the error that Find returns when there is no browser.
var ErrNotFound = errors.New("no Chrome, Chromium or Edge was found")

// Find returns the path of a browser's program. For a headless run it prefers
// the headless shell, which is faster but cannot open a window.
func Find(headless bool) (string, error) {
	if found := All(headless); len(found) > 0 {
		return found[0], nil
	}
	return "", fmt.Errorf("%w; %s, or name one with --browser", ErrNotFound, advice(runtime.GOOS, distributions(), headless))
}

// All returns the path of each browser that Find chooses from, best first.
func All(headless bool) []string {
	var found []string
	for _, candidate := range candidates(runtime.GOOS, headless) {
		if path, err := exec.LookPath(candidate); err == nil && !isSnapStub(path) {
			found = append(found, path)
		}
	}
	return found
}

// candidates lists names on PATH and full paths, best first. What peruse
// downloaded comes first, as the user asked for it.
func candidates(goos string, headless bool) []string {
	var shells []string
	if headless {
		shells = append(downloaded(shell),
			"chrome-headless-shell", "chromium-headless-shell", "/usr/lib64/chromium-browser/headless_shell")
	}
	return slices.Concat(shells, downloaded(chrome), []string{
		"google-chrome", "google-chrome-stable", "chrome", "chromium", "chromium-browser",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}, usualPlaces(goos))
}

func usualPlaces(goos string) []string {
	var places []string
	add := func(root string, programs ...string) {
		for _, program := range programs {
			if path := filepath.Join(root, program); filepath.IsAbs(path) {
				places = append(places, path)
			}
		}
	}
	switch goos {
	case "darwin":
		for _, root := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				add(root, app+".app/Contents/MacOS/"+app)
			}
		}
	case "windows":
		for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			add(os.Getenv(root), "Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe",
				"Microsoft/Edge/Application/msedge.exe")
		}
	default:
		add("/", "opt/google/chrome/chrome", "opt/microsoft/msedge/msedge", "snap/bin/chromium")
	}
	return places
}

// isSnapStub recognises Ubuntu's chromium-browser while the snap behind it is
// missing, as in a container: a script that only says to install the snap.
func isSnapStub(path string) bool {
	const snap = "/snap/bin/chromium"
	_, err := os.Stat(snap)
	return err != nil && strings.Contains(scriptAt(path), snap)
}

// distributions names this Linux distribution, then those that it is like.
func distributions() []string {
	release, _ := godotenv.Read("/etc/os-release") // without it, the advice names no package
	return strings.Fields(release["ID"] + " " + release["ID_LIKE"])
}

// advice says how to get a browser on this system.
func advice(goos string, distributions []string, headless bool) string {
	download, debianPackage := "`peruse install-browser --no-headless`", "chromium"
	if headless {
		download, debianPackage = "`peruse install-browser`", "chromium-headless-shell"
	}
	commands := map[string]string{
		"darwin":  "brew install --cask google-chrome",
		"windows": "winget install Google.Chrome",
		"ubuntu":  "sudo snap install chromium",
		"debian":  "sudo apt install " + debianPackage,
		"fedora":  "sudo dnf install chromium",
		"arch":    "sudo pacman -S chromium",
		"alpine":  "sudo apk add chromium",
		"suse":    "sudo zypper install chromium",
	}
	for _, system := range append([]string{goos}, distributions...) {
		if command, ok := commands[system]; ok {
			return fmt.Sprintf("run %s or `%s`", download, command)
		}
	}
	return fmt.Sprintf("run %s or install your system's chromium package", download)
}
