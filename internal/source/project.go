package source

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
)

// codeFile keeps a page that makes up a traceback from having any other file of the project quoted.
var codeFile = lazyregexp.New(`\.(py|[cm]?[jt]sx?|vue|svelte|go|e?rb|php|java|kt|scala|cs|cshtml|razor)$`)

// Locate finds a frame's file in the project, and gives its name there and its lines, or nil. The
// server may know the project by another path, as in a container, so the ends of the path are tried.
func Locate(project fs.FS, frame Frame) (name string, lines []string) {
	const largest = 2 << 20
	parts := strings.Split(path.Clean(strings.ReplaceAll(frame.File, `\`, "/")), "/")
	for i := 0; i < len(parts) && codeFile.MatchString(frame.File); i++ {
		name = path.Join(parts[i:]...)
		// A name alone, such as index.js, may well be that of another file.
		if i > 0 && i == len(parts)-1 && frame.Code == "" {
			break
		}
		file, err := project.Open(name)
		if err != nil {
			continue
		}
		text, err := io.ReadAll(io.LimitReader(file, largest))
		_ = file.Close() // it was only read
		lines = strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
		if err == nil && frame.Line >= 1 && frame.Line <= len(lines) && strings.Contains(lines[frame.Line-1], strings.TrimSpace(frame.Code)) {
			return name, lines
		}
	}
	return "", nil
}
