// Package archive lists the runs in an output folder.
package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/session/journal"
)

// The statuses that a run cannot record itself.
const (
	// Unfinished is a run that was killed, or is still going.
	Unfinished journal.Status = "unfinished"
	// Damaged is a run whose journal cannot be read to its end.
	Damaged journal.Status = "damaged"
	// NotPassed is a verification that ran to its end, with the verdict "failed".
	NotPassed journal.Status = "failed"
)

// Statuses lists every status that an Entry can have.
func Statuses() []journal.Status {
	return []journal.Status{
		journal.Completed, NotPassed, journal.MaxSteps, journal.Timeout, journal.Stuck, journal.Cancelled, journal.Failed, Unfinished, Damaged,
	}
}

// Entry is a run or a focus group. Its texts are as the journal has them, so
// they are not yet safe to print.
type Entry struct {
	Dir        string         `json:"dir"`
	Began      time.Time      `json:"began"`
	Command    string         `json:"command"`
	URL        string         `json:"url"`
	Task       string         `json:"task"`
	Model      string         `json:"model"`
	Personas   []string       `json:"personas"`
	Status     journal.Status `json:"status"`
	Steps      int            `json:"steps"`
	DurationMS int64          `json:"duration_ms"`
	// Bytes is what its folder takes on disk.
	Bytes int64 `json:"bytes"`
	// Message is how the run ended, or what is damaged.
	Message string `json:"message"`
	// Findings are worst first.
	Findings []Finding `json:"findings"`
}

// Finding is what a list shows of a finding.
type Finding struct {
	ID       string           `json:"id"`
	Severity journal.Severity `json:"severity"`
	Title    string           `json:"title"`
}

// List returns the runs in the output folder, newest first. A folder that does
// not exist yet has none.
func List(output string) ([]Entry, error) {
	output, err := filepath.Abs(output)
	if err != nil {
		return nil, err
	}
	children, err := os.ReadDir(output)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the output folder (%w); choose another with --output", err)
	}
	var dirs []string
	for _, child := range children {
		dir := filepath.Join(output, child.Name())
		if !child.IsDir() { // which also leaves out the link "latest"
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, journal.FileName)); !errors.Is(err, fs.ErrNotExist) {
			dirs = append(dirs, dir)
		}
	}

	entries := make([]Entry, len(dirs))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		readers.Go(func() error {
			entries[i] = read(dir)
			return nil
		})
	}
	err = readers.Wait()
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Began.Compare(a.Began), strings.Compare(b.Dir, a.Dir)) })
	return entries, err
}

// Filter picks runs. The zero Filter picks them all.
type Filter struct {
	// Text holds words, each of which must be somewhere in the run's folder name,
	// command, URL, task, model, personas, status or findings, in any letter case.
	Text string
	// Statuses are those to keep; none keeps all.
	Statuses []journal.Status
}

// Apply returns the entries that pass, never nil.
func (f Filter) Apply(entries []Entry) []Entry {
	words := strings.Fields(strings.ToLower(f.Text))
	kept := []Entry{}
	for _, entry := range entries {
		if (len(f.Statuses) == 0 || slices.Contains(f.Statuses, entry.Status)) && entry.mentions(words) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (e Entry) mentions(words []string) bool {
	texts := append([]string{filepath.Base(e.Dir), e.Command, e.URL, e.Task, e.Model, string(e.Status)}, e.Personas...)
	for _, finding := range e.Findings {
		texts = append(texts, finding.ID, string(finding.Severity), finding.Title)
	}
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}
