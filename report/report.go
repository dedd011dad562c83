// Package report turns a run's journal into result.json and reports in
// Markdown, HTML, JUnit, SARIF and CSV.
package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/peruse/peruse/internal/report/junit"
	"github.com/peruse/peruse/internal/report/sarif"
	"github.com/peruse/peruse/internal/report/sheet"
	"github.com/peruse/peruse/internal/report/web"
	"github.com/peruse/peruse/session/journal"
)

// The files of a run's folder, apart from the Markdown, which is named by its kind.
const (
	ResultFile = "result.json"
	HTMLFile   = "report.html"
	JUnitFile  = "junit.xml"
	SARIFFile  = "report.sarif"
)

// The formats of a report.
const (
	Markdown = "md"
	HTML     = "html"
	JSON     = "json"
	JUnit    = "junit"
	SARIF    = "sarif"
)

// Formats lists the formats that Write can make.
func Formats() []string { return []string{Markdown, HTML, JSON, JUnit, SARIF} }

// Options says which reports to write.
type Options struct {
	// Kinds are names from Kinds. They choose the Markdown files, and the sections of the HTML.
	Kinds []string
	// Formats are names from Formats, and Markdown if there are none. The result is always written.
	Formats []string
	// MaxScreenshots limits the pictures shown in one Markdown report; 0 is no limit.
	MaxScreenshots int
	// FailOn is the mildest severity that fails a JUnit case, and Minor if it is no severity.
	FailOn journal.Severity
	// Version is that of peruse, for SARIF.
	Version string
}

// Document is a report that was written.
type Document struct {
	Title string
	Path  string
	// Markdown is empty for a report in another format.
	Markdown string
	// Persona is set for the report of one member of a focus group.
	Persona string
	// Files stands in for the folder of Path if it is set, as for a report in a zip.
	Files fs.FS
}

// kind is a report, which is saved under its name with ".md".
type kind struct {
	name, title string
	compose     func(*markdown, *journal.Run)
}

func kinds() []kind {
	return []kind{
		{name: journal.BugsReport, title: "Bug report", compose: composeBugs},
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

// Write reads the journal in dir and writes its reports.
func Write(dir string, options Options) ([]Document, error) {
	source, err := Read(dir)
	if err != nil {
		return nil, err
	}
	return source.Write(options)
}

// Write saves the result and the chosen reports beside the journal, replacing
// earlier ones. A focus group gets Markdown for each member and for all of
// them, and one joint file of each other format.
func (s *Source) Write(options Options) ([]Document, error) {
	if err := known("report", options.Kinds, Kinds()); err != nil {
		return nil, err
	}
	if err := known("format", options.Formats, Formats()); err != nil {
		return nil, err
	}
	if len(options.Formats) == 0 {
		options.Formats = []string{Markdown}
	}
	documents, err := s.writeMarkdown(s.Run, options)
	if err != nil {
		return documents, err
	}
	for _, format := range []struct {
		name, title, file string
		encode            func(io.Writer) error
	}{
		{HTML, "HTML report", HTMLFile, func(w io.Writer) error { return web.Encode(w, s.Run, &s.graph, s.logs, options.Kinds) }},
		{JUnit, "JUnit", JUnitFile, func(w io.Writer) error { return junit.Encode(w, s.Run, options.FailOn) }},
		{SARIF, "SARIF", SARIFFile, func(w io.Writer) error { return sarif.Encode(w, s.Run, options.Version) }},
		{JSON, "Result", ResultFile, nil},
	} {
		if !slices.Contains(options.Formats, format.name) {
			continue
		}
		document := Document{Title: format.title, Path: filepath.Join(s.Dir, format.file)}
		if format.encode != nil {
			if err := saveEncoded(document.Path, format.encode); err != nil {
				return documents, err
			}
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func known(noun string, names, choices []string) error {
	for _, name := range names {
		if !slices.Contains(choices, name) {
			return fmt.Errorf("there is no %s called %q; choose from %s", noun, name, strings.Join(choices, ", "))
		}
	}
	return nil
}

// writeMarkdown also saves what goes with every format: the result and the tables.
func (s *Source) writeMarkdown(run *journal.Run, options Options) ([]Document, error) {
	if err := saveJSON(filepath.Join(run.Dir, ResultFile), run.Result()); err != nil {
		return nil, err
	}
	if run.IsSuite() {
		if err := writeFiles(run, options); err != nil {
			return nil, err
		}
	} else if len(run.Members) > 0 {
		return s.writeGroup(run, options)
	}
	if slices.Contains(options.Kinds, journal.InsightsReport) {
		if err := saveTables(run); err != nil {
			return nil, err
		}
	}
	chosen := slices.DeleteFunc(kinds(), func(k kind) bool {
		return !slices.Contains(options.Kinds, k.name) || !slices.Contains(options.Formats, Markdown)
	})
	documents := make([]Document, len(chosen))
	var writers errgroup.Group // each spends its time on pictures
	for i, k := range chosen {
		writers.Go(func() error {
			p := s.newPage(run.Dir, k.title, options)
			k.compose(p, run)
			documents[i] = Document{Title: k.title, Path: filepath.Join(run.Dir, k.name+".md"), Markdown: p.String()}
			return save(documents[i].Path, []byte(documents[i].Markdown))
		})
	}
	return documents, writers.Wait()
}

func saveTables(run *journal.Run) error {
	for _, reading := range run.Review.Readings {
		for n, dataset := range reading.Datasets {
			if len(dataset.Rows) == 0 {
				continue
			}
			if err := saveIn(run.Dir, filepath.Join(sheet.Folder, sheet.Name(reading.Screen.Step, n, dataset)),
				verbatim(sheet.CSV(dataset))); err != nil {
				return err
			}
		}
	}
	return nil
}

func saveJSON[T journal.Result | Audit](path string, value T) error {
	return saveEncoded(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

func saveEncoded(path string, encode func(io.Writer) error) error {
	return saveIn(filepath.Dir(path), filepath.Base(path), encode)
}

func save(path string, content []byte) error { return saveEncoded(path, verbatim(content)) }

func verbatim(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// saveIn follows no link out of dir, which may have come from someone else.
func saveIn(dir, name string, encode func(io.Writer) error) error {
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer func() { _ = root.Close() }() // the file has been closed by then
		err = root.MkdirAll(filepath.Dir(name), 0o750)
	}
	if err == nil {
		err = replace(root, name, encode)
	}
	if err != nil {
		return fmt.Errorf("cannot save the report in %s (%w); check the folder's permissions and free space", dir, err)
	}
	return nil
}

// replace leaves the old file, or none, when the disk fills or the process is killed midway.
func replace(root *os.Root, name string, encode func(io.Writer) error) error {
	draft := fmt.Sprintf("%s.%d.part", name, os.Getpid())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		out := bufio.NewWriter(file)
		err = cmp.Or(encode(out), out.Flush(), file.Close())
	}
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // it may never have been made
	}
	return err
}
