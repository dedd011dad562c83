package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// tailSize is how much of a journal's end is searched for its last record.
const tailSize = 16 << 10

var errEnough = errors.New("enough is read")

func read(dir string) Entry {
	entry, start := readRun(dir)
	entry.Bytes = sizeOf(dir)
	if entry.Began.IsZero() {
		if info, err := os.Stat(dir); err == nil {
			entry.Began = info.ModTime()
		}
	}
	if len(start.Members) > 0 {
		entry.addMembers(start.Members)
	}
	return redact.Value(new(redact.Redactor), entry) // for a journal that was saved with its tokens
}

// addMembers looks at the personas' own journals, which are all that a group
// without a result has.
func (e *Entry) addMembers(members []journal.Member) {
	hasResult := e.Steps > 0 || len(e.Findings) > 0
	e.Personas = nil
	for _, member := range members {
		e.Personas = append(e.Personas, member.Name)
		dir := filepath.Join(e.Dir, member.Slug)
		if _, err := os.Stat(filepath.Join(dir, journal.FileName)); !filepath.IsLocal(member.Slug) || errors.Is(err, fs.ErrNotExist) {
			continue // it never started
		}
		own, _ := readRun(dir)
		if own.Status == Damaged {
			e.Status, e.Message = Damaged, member.Name+": "+own.Message
		}
		if hasResult {
			continue
		}
		e.Steps, e.DurationMS = e.Steps+own.Steps, max(e.DurationMS, own.DurationMS)
		for _, finding := range own.Findings {
			if !slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.ID == finding.ID }) {
				e.Findings = append(e.Findings, finding)
			}
		}
	}
	slices.SortStableFunc(e.Findings, func(a, b Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
}

// readRun reads only the first and last record of a run that has saved its result.
func readRun(dir string) (Entry, journal.Start) {
	var run journal.Run
	result, end := saved(dir)
	err := journal.Each(dir, func(record journal.Record) error {
		run.Add(record)
		if end != nil {
			return errEnough
		}
		return nil
	})
	if end == nil {
		result, end = run.Result(), run.End
	}

	start := run.Start
	entry := Entry{
		Dir: dir, Began: start.Began, Command: start.Command, URL: start.URL, Task: start.Task, Model: start.Model, Personas: []string{},
		Steps: result.Steps, DurationMS: run.Last.AtMS, Findings: []Finding{},
	}
	if start.Persona != "" {
		entry.Personas = []string{start.Persona}
	}
	for _, finding := range result.Findings {
		entry.Findings = append(entry.Findings, Finding{ID: finding.ID, Severity: finding.Severity, Title: finding.Title})
	}
	switch {
	case err != nil && !errors.Is(err, errEnough):
		entry.Status, entry.Message = Damaged, strings.TrimPrefix(err.Error(), dir+string(filepath.Separator))
	case end == nil:
		entry.Status, entry.Message = Unfinished, "The run was killed, or is still going."
	default:
		entry.Status, entry.Message, entry.DurationMS = end.Status, end.Message, end.AtMS
		if result.Verdict != nil && *result.Verdict == string(journal.OutcomeFailed) {
			entry.Status, entry.Message = NotPassed, result.Reason
		}
	}
	return entry, start
}

// saved returns the run's result and its last record, if it ended and its
// journal has not changed since the result was written.
func saved(dir string) (result journal.Result, end *journal.End) {
	files := os.DirFS(dir)
	file, err := userfile.OpenIn(files, journal.FileName)
	if err != nil {
		return result, nil
	}
	defer func() { _ = file.Close() }()
	path := filepath.Join(dir, report.ResultFile)
	recorded, err := file.Stat()
	if written, resultErr := os.Stat(path); err != nil || resultErr != nil || written.ModTime().Before(recorded.ModTime()) {
		return result, nil
	}

	tail := make([]byte, min(recorded.Size(), tailSize))
	_, tailErr := file.(io.ReaderAt).ReadAt(tail, recorded.Size()-int64(len(tail)))
	tail = bytes.TrimSpace(tail)
	content, err := userfile.ReadIn(files, report.ResultFile)
	var last journal.Record
	if errors.Join(tailErr, err, json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &last), json.Unmarshal(content, &result)) != nil {
		return result, nil
	}
	return result, last.End
}
