package ui

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/editor"

	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/session/journal"
)

// editMsg is a line of a file in the working folder.
type editMsg struct {
	file string
	line int
}

func findSource(source *journal.Source) tea.Cmd {
	return func() tea.Msg {
		if source == nil {
			return toldMsg("No source line is known for this finding.")
		}
		switch files := filesFor(os.DirFS("."), *source); len(files) {
		case 0:
			return toldMsg(fmt.Sprintf("%s is not in this folder; start peruse in the app's own.", source))
		case 1:
			return editMsg{files[0], source.Line}
		default:
			return toldMsg(fmt.Sprintf("%s could be any of %s", source, strings.Join(files, ", ")))
		}
	}
}

// filesFor finds the files that best fit a name from a source map, a traceback or an address, whose
// first folders are seldom the project's. It never leads outside, since the name comes from a page.
func filesFor(project fs.FS, source journal.Source) (best []string) {
	const mostFiles = 500_000
	wanted := strings.Split(strings.TrimLeft(path.Clean(strings.ReplaceAll(source.File, `\`, "/")), "./"), "/")
	bestFit, seen := 1, 0
	_ = fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not on offer
		switch seen++; {
		case err != nil || name == ".":
		case seen > mostFiles:
			return fs.SkipAll
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() == wanted[len(wanted)-1]:
			if fit := fitOf(strings.Split(name, "/"), wanted, holds(project, name, source)); fit > bestFit {
				best, bestFit = []string{name}, fit
			} else if fit == bestFit {
				best = append(best, name)
			}
		}
		return nil
	})
	return best
}

// fitOf is 0 for a file that has only its name in common with the wanted one. The code counts for more than any folders.
func fitOf(parts, wanted []string, holdsCode bool) int {
	shared := 0
	for shared < min(len(parts), len(wanted)) && parts[len(parts)-1-shared] == wanted[len(wanted)-1-shared] {
		shared++
	}
	switch {
	case holdsCode:
		return len(wanted) + shared
	case shared == 1 && min(len(parts), len(wanted)) > 1:
		return 0
	}
	return shared
}

// holds reports whether the file has the source's line of code at its number.
func holds(project fs.FS, name string, source journal.Source) bool {
	at := source.Line - source.First
	if at < 0 || at >= len(source.Code) {
		return false
	}
	content, _ := userfile.ReadIn(project, name) // one that cannot be read holds nothing
	lines, code := slices.Collect(strings.Lines(string(content))), strings.Trim(source.Code[at], " \t…")
	return code != "" && source.Line > 0 && source.Line <= len(lines) && strings.Contains(lines[source.Line-1], code)
}

// edit gives the terminal to $EDITOR. The run goes on meanwhile.
func (m *model) edit(at editMsg) tea.Cmd {
	tell := func(err error) tea.Msg {
		if err != nil {
			return toldMsg(fmt.Sprintf("The editor failed (%v); name one in $EDITOR.", err))
		}
		return toldMsg(fmt.Sprintf("Opened %s:%d. R re-checks the finding.", at.file, at.line))
	}
	// With the dot, no name can pass for an option.
	command, err := editor.Command("peruse", filepath.FromSlash("./"+at.file), editor.LineNumber(at.line))
	if err != nil {
		return func() tea.Msg { return tell(err) }
	}
	command.Stdout = cmp.Or(m.options.Terminal, os.Stdout) // the screen would reach it as a pipe
	return tea.ExecProcess(command, tell)
}
