// Package web writes a run as one HTML file that needs nothing else.
package web

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/report/statemap"
	"github.com/peruse/peruse/session/journal"
)

// These bound the file, whatever the run. The page says what they left out.
const (
	maxFindings = 400
	maxListed   = 200
	maxText     = 600
	maxProse    = 8000
)

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/parts.css
	partsStyle string
	//go:embed assets/report.js
	script string
)

var templates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		// The template escapes markup. These two see to length, control characters and direction marks.
		"line":   func(text string) string { return inert.Line(inert.Cut(text, maxText)) },
		"lines":  func(text string) string { return strings.Join(inert.Lines(inert.Cut(text, maxProse)), "\n") },
		"count":  journal.Count,
		"flags":  digest.WithFlags,
		"starts": strings.HasPrefix,
		"split":  strings.Split,
		"join":   strings.Join,
		"plus":   func(a, b int) int { return a + b },
		"odd":    func(n int) bool { return n%2 == 1 },
	}).ParseFS(templateFiles, "assets/*.html")
})

// document is what the templates show.
type document struct {
	Run    *journal.Run
	Policy string
	Style  template.CSS
	Script template.JS

	Site, Took string
	// Tone is "good", "bad", "mixed" or "none", for the colour of the Verdict.
	Tone, Verdict, Covered, Ending, Shortfall, Unfinished, Halt, Answer string
	Verification, Recheck                                               bool
	Tallies                                                             []tally

	Worst          []journal.Finding
	Checks         []check
	Requirements   []requirement
	Findings       findingList
	Questions      []question
	Changes        listed[change]
	Earlier        listed[digest.Earlier]
	Map, NarrowMap statemap.Map
	Group          *group
	Data           *data
	Design         *design
	Coverage       coverage
	Album          *album
}

type tally struct {
	Severity journal.Severity
	Count    int
}

type check struct {
	journal.Check
	Word    string
	Picture *picture
}

type requirement struct {
	journal.Requirement
	Outcome journal.Outcome
	Picture *picture
}

type question struct {
	journal.Question
	Picture *picture
}

type change struct {
	journal.Change
	OldPicture, NewPicture *picture
}

// Split is where the slider starts, in percent: beside the mark, so that it shows whole.
func (c change) Split() int {
	const margin, middle = 2, 50
	switch old, now := c.OldPicture, c.NewPicture; {
	case !now.Mark.Empty():
		return max(0, now.Mark.Min.X*100/now.Whole.Dx()-margin)
	case !old.Mark.Empty():
		return min(100, old.Mark.Max.X*100/old.Whole.Dx()+margin)
	}
	return middle
}

// listed is the start of a list, and how many more there are.
type listed[T any] struct {
	Items []T
	More  int
}

func firstOf[T any](items []T, limit int) listed[T] {
	shown := min(len(items), limit)
	return listed[T]{items[:shown], len(items) - shown}
}

// Encode writes the report. kinds adds the sections of the insights and UX reports.
func Encode(w io.Writer, run *journal.Run, graph *statemap.Graph, logs journey.Logs, kinds []string) error {
	parsed, err := templates()
	if err != nil {
		return err
	}
	pictures, err := openAlbum(run.Dir)
	if err != nil {
		return err
	}
	defer pictures.close()

	p := headOf(run)
	bugs, notes := digest.Findings(run)
	findings := slices.Concat(bugs, notes)
	p.Tone, p.Album = toneOf(run, bugs), pictures
	p.Map, p.NarrowMap = graph.Draw(findings)
	counts := journal.BySeverity(findings)
	for _, severity := range journal.Severities() {
		p.Tallies = append(p.Tallies, tally{severity, counts[severity]})
	}
	// Pictures go to those who ask first.
	for _, r := range run.Spec.WorstFirst() {
		shown := requirement{Requirement: r, Outcome: r.Outcome()}
		if r.State == journal.Broken {
			shown.Picture = pictures.add(r.Screenshot, nil, fmt.Sprintf("The page at requirement %d", r.N))
		}
		p.Requirements = append(p.Requirements, shown)
	}
	for _, c := range run.Checks {
		p.Checks = append(p.Checks, check{c, digest.Outcome(c), pictures.add(c.Screenshot, nil, fmt.Sprintf("The page at check %d", c.N))})
	}
	changes := firstOf(run.Changes(), maxListed)
	for _, c := range changes.Items {
		p.Changes.Items = append(p.Changes.Items,
			change{c, pictures.add(c.Old.Screenshot, &c.Old.Box, "The old build"), pictures.add(c.New.Screenshot, &c.New.Box, "The new build")})
	}
	p.Changes.More = changes.More
	const forReview = maxEmbedded / 5 // or hundreds of findings would leave it none
	pictures.room -= forReview
	p.Findings = findingListOf(run, slices.Concat(findings, digest.Ignored(run)), pictures)
	pictures.room += forReview
	p.Group = groupOf(run, findings, logs, pictures)
	for _, q := range run.Questions() {
		p.Questions = append(p.Questions, question{q, pictures.add(q.Screenshot, nil, "The page that raised the question")})
	}
	if slices.Contains(kinds, journal.UXReport) {
		p.Design = designOf(run, logs, pictures)
	}
	if slices.Contains(kinds, journal.InsightsReport) {
		p.Data = dataOf(run, pictures)
	}
	p.Earlier = firstOf(digest.EarlierFindings(run), maxFindings)
	p.Coverage = coverageOf(run, logs)

	if err := parsed.Execute(w, p); err != nil {
		return err
	}
	// They come last, so that the text shows while they load.
	if err := pictures.write(w); err != nil {
		return err
	}
	_, err = io.WriteString(w, "</body>\n</html>\n")
	return err
}

func headOf(run *journal.Run) *document {
	// A browser hashes them with Unix line ends, whatever the checkout had.
	style, code := strings.ReplaceAll(pageStyle+partsStyle, "\r", ""), strings.ReplaceAll(script, "\r", "")
	p := &document{
		Run: run, Style: template.CSS(style), Script: template.JS(code),
		Policy: fmt.Sprintf("default-src 'none'; img-src data:; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'",
			hashOf(style), hashOf(code)),
		Site: cmp.Or(inert.Line(run.Start.URL), "Report"), Took: roughly(run.Elapsed()),
		Verdict: digest.Verdict(run), Covered: digest.Covered(run), Ending: digest.Ending(run), Shortfall: digest.Shortfall(run),
		Unfinished: digest.Unfinished(run), Answer: digest.Answer(run), Verification: digest.IsVerification(run), Recheck: digest.IsRecheck(run),
		Halt: digest.Halt(run), Worst: digest.Worst(run),
	}
	if start, err := url.Parse(run.Start.URL); err == nil && start.Host != "" {
		p.Site = start.Host + strings.TrimSuffix(start.Path, "/")
	}
	return p
}

// roughly keeps a duration to five characters or so.
func roughly(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d:%02d", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%.1fh", d.Hours())
}

func hashOf(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func toneOf(run *journal.Run, bugs []journal.Finding) string {
	switch {
	case run.Verdict != nil && run.Verdict.Outcome == journal.OutcomeFailed, len(run.Spec.In(journal.Broken)) > 0,
		slices.ContainsFunc(bugs, func(f journal.Finding) bool { return f.Fails(journal.Major) }):
		return "bad"
	case digest.Shortfall(run) != "":
		return "none"
	case len(bugs)+len(run.OpenChanges())+len(run.Spec.In(journal.Undecided)) > 0 ||
		slices.ContainsFunc(run.Rechecks(), func(r journal.Recheck) bool { return r.Fate == journal.StillThere }):
		return "mixed"
	}
	return "good"
}

// Short leaves out the origin that the heading gives.
func (p *document) Short(address string) string { return digest.ShortURL(p.Run.Start.URL, address) }
