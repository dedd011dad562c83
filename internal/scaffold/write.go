package scaffold

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/peruse/peruse/internal/userfile"
)

//go:embed peruse.yaml.tmpl
var settingsTemplate string

// WriteSettings creates the file, and fails rather than replace one.
func WriteSettings(name string, app App) error {
	var content bytes.Buffer
	parsed, err := template.New("").Parse(settingsTemplate)
	if err == nil {
		err = parsed.Execute(&content, app)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		_, err = content.WriteTo(file)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s (%w); run `peruse init` in your project's folder", name, err)
	}
	return nil
}

// IgnoreFile is the file that Ignore adds to.
const IgnoreFile = ".gitignore"

var patternSign = regexp.MustCompile(`[\\*?\[#!]`)

// Ignore adds to the .gitignore in dir those paths that it does not cover, and
// returns them. A folder's path ends in a slash.
func Ignore(dir string, paths ...string) (added []string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot add to %s (%w); add %s yourself", filepath.Join(dir, IgnoreFile), err, strings.Join(paths, " and "))
		}
	}()
	root, err := os.OpenRoot(dir) // the file may be a link that came with a cloned repository
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	content, err := userfile.ReadIn(root.FS(), IgnoreFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lines := []string{"# peruse: keys, and reports that show the app's pages"}
	for _, name := range paths {
		if !covers(string(content), name) {
			added, lines = append(added, name), append(lines, patternSign.ReplaceAllString(name, `\$0`))
		}
	}
	if len(added) == 0 {
		return nil, nil
	}
	return added, appendTo(root, IgnoreFile, content, strings.Join(lines, "\n")+"\n")
}

// appendTo adds lines to a file that has that content, after a blank line and with the file's own line ends.
func appendTo(root *os.Root, name string, content []byte, addition string) error {
	if len(content) > 0 {
		addition = "\n" + addition
	}
	if bytes.Contains(content, []byte("\r\n")) {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	return errors.Join(err, file.Close())
}

// covers reports whether the last pattern that matches the path ignores it.
func covers(patterns, name string) (ignored bool) {
	for line := range strings.Lines(strings.TrimPrefix(patterns, "\ufeff")) {
		pattern, negated := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "**"), "/")
		whole, _ := path.Match(pattern, name)
		folder, _ := path.Match(pattern, strings.TrimSuffix(name, "/"))
		if whole || folder {
			ignored = !negated
		}
	}
	return ignored
}

// Tracked reports whether git has the file already, in which case ignoring it does nothing.
func Tracked(ctx context.Context, dir, name string) bool {
	return exec.CommandContext(ctx, "git", "-C", dir, "ls-files", "--error-unmatch", "--", name).Run() == nil
}
