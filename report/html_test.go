package report_test

import (
	"fmt"
	"image/color"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// htmlOf is the report of scan with a film, a chart, a UX problem and any more records.
func htmlOf(t *testing.T, more ...journal.Record) string {
	t.Helper()
	screen := journal.Screen{URL: app + "/cart", Title: "Cart"}
	const far = app + "/far/"
	everywhere := journal.Finding{ID: "f6", Kind: "http", Severity: journal.Minor, Title: "A font is missing", URL: far + "1", Animation: "shots/steps.gif",
		Cause: journal.Cause{Source: &journal.Source{File: "src/font.js", Line: 7, First: 7, Code: []string{"load(font)"}}}}
	for n := 1; n <= 12; n++ {
		everywhere.Places = append(everywhere.Places, fmt.Sprint(far, n))
	}
	everywhere.Places = append(everywhere.Places, app+"/search?q=thirteenth")
	barrier := func(id string) journal.Record {
		return journal.Record{Finding: &journal.Finding{ID: id, Kind: journal.Accessibility, Severity: journal.Minor, Rule: "label",
			Title: "Fields need a label: the coupon", Subject: "the coupon", URL: app + "/", Places: []string{app + "/"}, Evidence: "It has only a placeholder."}}
	}
	dir := saveRun(t, slices.Concat(scan(), []journal.Record{
		{Finding: &everywhere}, barrier("a11y-1"), barrier("a11y-2"),
		{Trial: &journal.Trial{
			Finding: "b2", Proof: journal.Reproduced, Film: []string{"shots/1.jpg", "shots/3.jpg"},
			Actions: []page.Action{{Kind: page.Navigate, Text: app + "/"}, {Kind: page.Back}},
		}},
		{Reading: &journal.Reading{Screen: screen, Data: page.Data{Datasets: []page.Dataset{
			{Title: "Sales", Source: page.FromTable, Columns: []string{"Month", "Sales"}, Rows: [][]string{{"Jan", "10"}, {"Feb", "30"}, {"Mar", "25"}}},
		}}}},
		{Measurement: &journal.Measurement{Screen: screen, Design: page.Design{Flaws: []page.Flaw{{Rule: "no-name", Element: "button.icon"}}}}},
	}, more))
	for name, shade := range map[string]uint8{"1.jpg": 40, "3.jpg": 200, "steps.gif": 90} {
		if err := imaging.Save(imaging.New(320, 200, color.Gray{Y: shade}), filepath.Join(dir, "shots", name)); err != nil {
			t.Fatal(err)
		}
	}
	return writeAll(t, dir, "")[report.HTMLFile]
}

// serve is a site with the page as it is. Pages would put a doctype before it.
func serve(t *testing.T, page string) *sitetest.Site {
	site := sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	return site
}

// planted is a picture that a test adds to the report, for its policy to block.
const planted = "/planted"

// reader is someone with the report open in a browser.
type reader struct {
	*testing.T
	context *browser.Context
	page    *page.Page
}

func read(t *testing.T, site *sitetest.Site, viewport page.Size) *reader {
	t.Helper()
	r := &reader{T: t}
	b, err := browser.Launch(t.Context(), browser.Options{})
	r.must(err)
	t.Cleanup(func() { _ = b.Close() })
	address, _ := url.Parse(site.URL + "/")
	g, err := guard.New(guard.Policy{Start: address})
	r.must(err)
	r.context, err = b.NewContext(t.Context(), browser.ContextOptions{Guard: g, Viewport: viewport})
	r.must(err)
	r.act(page.Action{Kind: page.Navigate, Text: address.String()})
	return r
}

func (r *reader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reader) act(action page.Action) {
	r.Helper()
	_, err := r.context.Act(r.Context(), action)
	r.must(err)
	r.page, err = r.context.Observe(r.Context())
	r.must(err)
	for _, event := range r.context.Events() {
		if !strings.HasSuffix(event.URL, planted) {
			r.Errorf("after %s: %+v", action, event)
		}
	}
}

// use acts on the first control whose name begins with name.
func (r *reader) use(kind page.ActionKind, name, text string) {
	r.Helper()
	i := slices.IndexFunc(r.page.Controls, func(c page.Control) bool { return strings.HasPrefix(c.Name, name) })
	if i < 0 {
		r.Fatalf("there is no control %q in:\n%s", name, r.page.Text)
	}
	r.act(page.Action{Kind: kind, On: r.page.Controls[i].Target(), Text: text})
}

// sees wants each text on the page or, with a leading "-", not on it.
func (r *reader) sees(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "-"); strings.Contains(r.page.Text, text) == unwanted {
			r.Fatalf("want %q shown = %v in:\n%s", text, !unwanted, r.page.Text)
		}
	}
}

func TestTheHTMLReportInABrowser(t *testing.T) {
	t.Parallel()
	const markup = `</pre></script><img src="/leak"><script>fetch("/leak")</script>`
	more := []journal.Record{{Finding: &journal.Finding{ID: "e5", Kind: "console", Severity: journal.Minor, Title: markup, Evidence: markup, URL: markup}}}
	for n := range 25 {
		more = append(more, journal.Record{Finding: &journal.Finding{ID: fmt.Sprint("n", n), Kind: "console", Severity: journal.Info, Title: fmt.Sprintf("Note %d.", n)}})
	}
	// The policy must stop even markup that did get in.
	site := serve(t, strings.Replace(htmlOf(t, more...), "</main>", `<img alt="" src="`+planted+`"><script>document.title = "ran"</script></main>`, 1))
	r := read(t, site, page.Size{Width: 1280, Height: 2400})
	r.sees("33 findings and notes, with 2 under Accessibility", markup, "at total (cart.js:12:7)", "-GET /logo.png 404", "-Note 24.")
	r.use(page.Click, "Show 6 more", "")
	r.sees("Note 24.", "label · 1 component on 1 page")

	r.use(page.Select, "Route", "on /search")
	r.sees("2 of 33 findings", "-Note 1.", "-Fields need a label")
	r.use(page.Select, "Severity", "minor (2)")
	r.use(page.Type, "Search", "thirteenth")
	r.sees("1 of 33 findings", "-GET /logo.png 404")
	r.use(page.Key, "Expand all", "Enter")
	r.sees("src/font.js:7", "load(font)", "Save the GIF for a ticket", "Collapse all", "-GET /logo.png 404")

	r.act(page.Action{Kind: page.Navigate, Text: "#a11y-2"})
	r.sees("It has only a placeholder.", "-of 33 findings")
	r.use(page.Click, "2 findings on /search", "")
	r.sees("2 of 33 findings")
	r.use(page.Click, "/cart", "")
	r.sees("1 of 33 findings and notes, seen on /cart", "at total (cart.js:12:7)", "-src/font.js:7")

	r.use(page.Key, "Enlarge: After step 1", "Enter")
	r.sees("2 of 3 · After step 1: go to")
	r.act(page.Action{Kind: page.Key, Text: "ArrowRight"})
	r.sees("3 of 3 · After step 2: go back")
	r.act(page.Action{Kind: page.Key, Text: "Escape"})
	r.use(page.Click, "Clear filters", "")
	r.use(page.Click, "Dark theme", "")
	r.sees("-of 33 findings", "Light theme", "-3 of 3")

	if got := slices.Compact(site.Received()); !slices.Equal(got, []string{"GET /"}) || r.page.Title == "ran" {
		t.Errorf("the page asked for %q, and its title is %q", got, r.page.Title)
	}
}

func TestTheHTMLReportOnAPhone(t *testing.T) {
	t.Parallel()
	phone := page.Size{Width: 360, Height: 560}
	var ann []journal.Record
	for n := range 4 {
		ann = append(ann, journal.Record{Finding: &journal.Finding{ID: fmt.Sprint("x", n), Severity: journal.Major,
			Title: fmt.Sprint("Bug ", n, strings.Repeat(" and so on", 20)), URL: app + "/", Places: []string{app + "/"}}})
	}
	_, dir := jointReport(t, append(ann, step(1, "/")), []journal.Record{step(1, "/")})
	content, err := os.ReadFile(filepath.Join(dir, report.HTMLFile))
	if err != nil {
		t.Fatal(err)
	}
	r := read(t, serve(t, string(content)), phone)
	wantInOrder(t, r.page.Text, "4 findings (4 major)", "Bug 2", "Covered", "To test more", "A note on the tool")
	for n := range 3 {
		if !slices.ContainsFunc(r.page.Controls, func(c page.Control) bool {
			return strings.HasSuffix(c.Href, fmt.Sprint("#x", n)) && c.InView && c.Box.Y+c.Box.Height <= float64(phone.Height)
		}) {
			t.Errorf("bug %d is not on the first screen", n)
		}
	}
	// A row of the personas' table has the whole width for its title.
	if row := r.page.Controls[slices.IndexFunc(r.page.Controls, func(c page.Control) bool { return strings.HasSuffix(c.Href, "#x3") && strings.HasPrefix(c.Name, "Bug") })]; row.Box.Width < 290 {
		t.Errorf("%s is %v px wide", row.Locator, row.Box.Width)
	}
}

func TestTheHTMLReportPassesAScan(t *testing.T) {
	t.Parallel()
	axe, err := install.Axe()
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.Open(t.Context(), session.Options{Command: session.Scan, URL: serve(t, htmlOf(t)).URL, OutputDir: t.TempDir(), MaxSteps: 30, Axe: axe})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	result, err := s.Run(t.Context())
	if err != nil || result.Steps < 15 || len(result.Findings) > 0 {
		t.Errorf("got %v after %d steps, with %+v", err, result.Steps, result.Findings)
	}
}
