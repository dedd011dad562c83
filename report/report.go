// Package report turns a run's journal into result.json and Markdown reports.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// ResultFile is the name of the machine-readable result in a run's folder.
const ResultFile = "result.json"

// Options says which reports to write.
type Options struct {
	// Kinds are names from Kinds. With none, only the result is written.
	Kinds []string
	// MaxScreenshots limits the pictures shown in one report; 0 is no limit.
	MaxScreenshots int
}

// Document is a report that was written.
type Document struct {
	Title    string
	Path     string
	Markdown string
}

// kind is a report, which is saved under its name with ".md".
type kind struct {
	name, title string
	compose     func(*page, *journal.Run)
}

func kinds() []kind {
	return []kind{
		{name: "bugs", title: "Bug report", compose: composeBugs},
		{name: journal.InsightsReport, title: "Data insights", compose: composeInsights},
		{name: journal.UXReport, title: "UX review", compose: composeUX},
	}
}

// Kinds lists the names of the reports that Write can make.
func Kinds() []string {
	var names []string
	for _, k := range kinds() {
		names = append(names, k.name)
	}
	return names
}

// Write reads the journal in dir and saves the result and the chosen reports
// beside it, replacing earlier ones. The run need not have ended.
func Write(dir string, options Options) ([]Document, error) {
	for _, name := range options.Kinds {
		if !slices.Contains(Kinds(), name) {
			return nil, fmt.Errorf("there is no report called %q; choose from %s", name, strings.Join(Kinds(), ", "))
		}
	}
	run, err := journal.Load(dir)
	if err != nil {
		return nil, err
	}
	if err := writeResult(run); err != nil {
		return nil, err
	}

	var documents []Document
	for _, k := range kinds() {
		if !slices.Contains(options.Kinds, k.name) {
			continue
		}
		p := &page{dir: dir, maxScreenshots: options.MaxScreenshots}
		p.heading(1, k.title)
		k.compose(p, run)
		document := Document{Title: k.title, Path: filepath.Join(dir, k.name+".md"), Markdown: p.String()}
		if err := save(document.Path, []byte(document.Markdown)); err != nil {
			return documents, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func writeResult(run *journal.Run) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(run.Result()); err != nil {
		return err
	}
	return save(filepath.Join(run.Dir, ResultFile), out.Bytes())
}

func save(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return fmt.Errorf("cannot save the report (%w); check the folder's permissions and free space", err)
	}
	return nil
}
