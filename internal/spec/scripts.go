package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/internal/verify/script"
)

// Scripts is the folder with the steps that have decided requirements, as files that `peruse verify` runs too.
type Scripts struct {
	dir  string
	hide func(string) string
}

// ScriptsIn gives the folder called name, among those in which verify keeps the scripts of dir. hide takes secrets out of them.
func ScriptsIn(dir, name string, hide func(string) string) Scripts {
	return Scripts{strings.TrimSuffix(verify.ScriptPath(dir, name, ""), verify.Extension), hide}
}

// requirementMark begins the comment that says what a script is for.
const requirementMark = "# Requirement: "

// path changes with the requirement's words, so that no script outlives them.
func (s Scripts) path(r Requirement) string {
	return filepath.Join(s.dir, filepath.Base(verify.ScriptPath("", "", strings.TrimSpace(r.lead+" "+r.Text))))
}

func (s Scripts) save(r Requirement, steps []string) (path string, _ error) {
	made := script.Read(strings.Join(steps, "\n"))
	if _, err := script.Parse(made.String()); err != nil {
		return "", errors.New("a script has no form for one of its steps; write that one out, with the names of its controls")
	}
	file := s.hide(made.String() + "\n" + requirementMark + inert.Line(r.Text) + "\n")
	path = s.path(r)
	// A script under version control should not change with each run's samples.
	if old, err := verify.ReadFile(path); err == nil && sampleName.ReplaceAllString(old, "") == sampleName.ReplaceAllString(file, "") {
		return path, nil
	}
	err := os.MkdirAll(s.dir, 0o750)
	if err == nil {
		err = atomic.WriteFile(path, strings.NewReader(file))
	}
	if err != nil {
		return "", err
	}
	return path, nil
}

// load gives nil for a requirement that has no script.
func (s Scripts) load(r Requirement) (script.Script, error) {
	file, err := verify.ReadFile(s.path(r))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	saved, err := script.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s %w", s.path(r), err)
	}
	return saved, nil
}

// decided lists the words of the requirements that have a script.
func (s Scripts) decided() (texts []string) {
	entries, _ := os.ReadDir(s.dir) // no folder, no scripts
	for _, entry := range entries {
		file, _ := verify.ReadFile(filepath.Join(s.dir, entry.Name())) // load tells why, once the requirement is known
		if _, text, found := strings.Cut(file, "\n"+requirementMark); found {
			line, _, _ := strings.Cut(text, "\n")
			texts = append(texts, strings.TrimSpace(line))
		}
	}
	return texts
}
