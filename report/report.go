// Package report turns a run's journal into result.json and Markdown reports.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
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
	// Persona is set for the report of one member of a focus group.
	Persona string
	// Files stands in for the folder of Path if it is set, as for a report in a zip.
	Files fs.FS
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
// beside it, replacing earlier ones. The run need not have ended. For a focus
// group it saves those of each member, and the joint report.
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
	return writeRun(run, options)
}

func writeRun(run *journal.Run, options Options) ([]Document, error) {
	if err := saveJSON(filepath.Join(run.Dir, ResultFile), run.Result()); err != nil {
		return nil, err
	}
	if len(run.Members) > 0 {
		return writeGroup(run, options)
	}
	var documents []Document
	for _, k := range kinds() {
		if !slices.Contains(options.Kinds, k.name) {
			continue
		}
		p := &page{dir: run.Dir, maxScreenshots: options.MaxScreenshots}
		p.heading(1, k.title)
		k.compose(p, run)
		document := Document{Title: k.title, Path: filepath.Join(run.Dir, k.name+".md"), Markdown: p.String()}
		if err := save(document.Path, []byte(document.Markdown)); err != nil {
			return documents, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func saveJSON[T journal.Result | Audit](path string, value T) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return save(path, out.Bytes())
}

func save(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return fmt.Errorf("cannot save the report (%w); check the folder's permissions and free space", err)
	}
	return nil
}
