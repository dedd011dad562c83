package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// confinements are the ways of packaging a browser that give it a /tmp of its own. Each
// finds the package's name, and has the folder in the user's home that both sides see.
var confinements = []struct {
	name   *regexp.Regexp
	folder string
}{
	{regexp.MustCompile(`/snap/bin/([\w-]+)`), "snap/*/common"},
	{regexp.MustCompile(`\bflatpak run\b.*?\s(\w+(?:\.[\w-]+){2,})`), ".var/app/*/cache"},
}

// ProfileFolder gives the folder in which the browser sees a profile that peruse makes, and leaves it for peruse to remove.
func ProfileFolder(program string) string {
	path, _ := exec.LookPath(program) // starting it tells the user that it is missing
	link, _ := os.Readlink(path)
	signs := path + "\n" + link + "\n" + scriptAt(path)
	home, err := os.UserHomeDir()
	for _, confined := range confinements {
		if found := confined.name.FindStringSubmatch(signs); found != nil && err == nil {
			if folder := filepath.Join(home, strings.Replace(confined.folder, "*", found[1], 1)); os.MkdirAll(folder, 0o700) == nil {
				return folder
			}
		}
	}
	return os.TempDir()
}

// scriptAt gives the text of a program that is small enough to be a wrapper.
func scriptAt(path string) string {
	const largestScript = 1 << 14
	if info, err := os.Stat(path); err != nil || info.Size() > largestScript {
		return ""
	}
	script, _ := os.ReadFile(path)
	return string(script)
}
