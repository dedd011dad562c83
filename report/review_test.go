package report_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

func reviews(t *testing.T, records []journal.Record) string {
	t.Helper()
	documents, err := report.Write(saveRun(t, records), report.Options{Kinds: []string{"insights", "ux"}})
	if err != nil {
		t.Fatal(err)
	}
	return documents[0].Markdown + "\n" + documents[1].Markdown
}

func TestFlawsAreGroupedByCauseWorstFirst(t *testing.T) {
	measure := func(path string, flaws ...page.Flaw) journal.Record {
		return journal.Record{Measurement: &journal.Measurement{Screen: journal.Screen{URL: app + path, Screenshot: "shots/1.jpg"}, Design: page.Design{Flaws: flaws}}}
	}
	grey := page.Flaw{Rule: "contrast", Cause: "grey", Element: "p.grey", Count: 2, Harm: -4.4}
	pictured := grey
	pictured.Screenshot = "shots/3.jpg"
	got := reviews(t, []journal.Record{
		start("run", "", ""),
		measure("/", grey, page.Flaw{Rule: "fonts", Count: 1}),
		measure("/a", pictured, page.Flaw{Rule: "contrast", Cause: "pink", Element: "p.pink", Count: 1, Harm: -3.1}),
		measure("/b", grey, page.Flaw{Rule: "no-name", Element: "button", Count: 1}),
	})
	wantInOrder(t, got, "3 problems (1 major, 1 minor, 1 info)", "### 1. Controls have no name", "### 2. Text has too little contrast",
		"1. `p.pink`. On `/a`. [The page](shots/1.jpg)", "2. `p.grey`. 2 times on `/a`, and on 2 other pages. [Screenshot](shots/3.jpg)", "### 3. A page uses many fonts")
}

func TestAFindingIsNotRepeatedAsAFlaw(t *testing.T) {
	measure := func(path, cause string) journal.Record {
		flaws := []page.Flaw{{Rule: "no-name", Cause: cause, Element: "button." + cause, Count: 1}}
		return journal.Record{Measurement: &journal.Measurement{Screen: journal.Screen{URL: app + path}, Design: page.Design{Flaws: flaws}}}
	}
	finding := journal.Finding{ID: "a11y-1", Kind: "a11y", Rule: "button-name", Severity: journal.Minor, URL: app + "/", Places: []string{app + "/"}}
	got := reviews(t, []journal.Record{start("run", "", ""), {Finding: &finding}, measure("/a", "star"), measure("/", "star"), measure("/b", "moon")})
	if strings.Contains(got, "button.star") || !strings.Contains(got, "button.moon") || !strings.Contains(got, "Left to the bug report: 1 accessibility flaw.") {
		t.Errorf("want only the moon, and a word on the star:\n%s", got)
	}
}

// reviewSaying puts the same text in each field that comes from a page or a model.
func reviewSaying(s string) []journal.Record {
	screen, styles := journal.Screen{URL: s, Title: s}, map[string]int{s: 1}
	unread := page.Dataset{Title: s, Source: page.FromPicture}
	estimate := unread
	estimate.Rows = [][]string{{s, s}}
	return []journal.Record{
		{Start: &journal.Start{URL: s, Persona: s, Model: s}},
		{Reading: &journal.Reading{Screen: screen, After: s, Data: page.Data{
			Figures: []page.Figure{{Group: s, Label: s, Value: s, Beside: s}, {Label: s, Value: "5"}},
			Datasets: []page.Dataset{
				unread,
				{Title: s, Source: page.FromTable, Columns: []string{s, s}, Rows: [][]string{{s, s}}, Footer: [][]string{{s, s}}},
				{Title: s, Source: s, Form: s, Columns: []string{s, s}, Rows: [][]string{{s, "1"}, {s, "2"}}},
				{Title: s, Source: s, Columns: []string{"", s, s}, Rows: [][]string{{"May", "1", "1"}, {"June", "2", "3"}}},
			},
		}}},
		{Measurement: &journal.Measurement{Screen: screen, Design: page.Design{
			Fonts: styles, Sizes: styles, Buttons: styles, Flaws: []page.Flaw{{Rule: "contrast", Cause: s, Element: s, Measured: s}, {Rule: "no-zoom", Measured: s}},
		}}},
		{Comment: &journal.Comment{Report: journal.InsightsReport, Screen: screen, Remarks: []string{s, s}, Estimate: &estimate, Problem: s}},
		{Comment: &journal.Comment{Report: journal.UXReport, Screen: screen, Remarks: []string{s, s}}},
	}
}

func TestOutsideTextCannotChangeTheStructureOfAReview(t *testing.T) {
	want := structure(reviews(t, reviewSaying("word")))
	inerttest.Check(t, func(rt *rapid.T) {
		markdown := reviews(t, reviewSaying(inerttest.Text().Draw(rt, "before")+"x"+inerttest.Text().Draw(rt, "after")))
		if got := structure(markdown); !reflect.DeepEqual(got, want) || strings.ContainsAny(markdown, "\x1b\u009b\x00\r") {
			rt.Fatalf("got %v, want %v, in:\n%s", got, want, markdown)
		}
	})
}

func TestAUXReviewTellsHowTheVisitWent(t *testing.T) {
	byModel := func(record journal.Record, waitedMS int64) journal.Record {
		record.Step.Planner, record.Step.WaitedMS = "model", waitedMS
		return record
	}
	idle, back, denied := press(1, "Search", "/", ""), step(3, "/"), press(5, "Export", "/orders/7", "")
	idle.Step.Changed, back.Step.Action.Kind = false, page.Back
	denied.Step.Events = []page.Event{{Kind: page.HTTPError, Status: 403, Resource: "Fetch"}}
	answered := end(journal.Completed, "Found it.")
	answered.End.Model = &journal.ModelCall{}
	got := reviews(t, []journal.Record{
		start("run", "Find the order", "tiny"), step(0, "/"), {Measurement: &journal.Measurement{Screen: journal.Screen{URL: app + "/"}}},
		byModel(idle, 100), byModel(press(2, "Help", "/help", ""), 200), byModel(back, 300), byModel(press(4, "Orders", "/orders/7", ""), 4200),
		byModel(denied, 400), byModel(press(6, "Print", "/orders/7", `there is no button "Print" on the page`), 0),
		{Comment: &journal.Comment{Report: journal.UXReport, Remarks: []string{"Let Search answer."}}}, answered,
	})
	wantInOrder(t, got, "Finished the task, by its own account, in 6 steps, of which 4 led nowhere. It met 2 dead ends, 1 refusal, 1 long wait.",
		"was 0.3 s, and the longest 4.2 s.", "/ → /help → / → /orders/:id",
		`click button "Search": nothing changed.`, `click button "Help": it went straight back.`,
		"On `/orders/7`, click button \"Export\": the server answered Forbidden.", `click button "Orders": it took 4.2 s to settle.`,
		"> - Let Search answer.", "## About this run")
	if strings.Contains(got, "Print") {
		t.Errorf("the model's own mistake is put down to the app:\n%s", got)
	}
}

func TestChartsHaveTitlesOfTheirOwn(t *testing.T) {
	chart := func(last string) page.Dataset {
		return page.Dataset{Title: "Revenue", Source: page.FromSVG, Columns: []string{"", ""}, Rows: [][]string{{"Jan", "1"}, {"Feb", "2"}, {"Mar", last}}}
	}
	screen := journal.Screen{URL: app + "/"}
	files := writeAll(t, saveRun(t, []journal.Record{
		start("scan", "", ""), step(1, "/"),
		{Reading: &journal.Reading{Screen: screen, Data: page.Data{Datasets: []page.Dataset{chart("3"), chart("4")}}}},
		{Reading: &journal.Reading{Screen: screen, After: "click Year", Data: page.Data{Datasets: []page.Dataset{chart("5")}}}},
	}), "")
	files.want(t, "insights.md", "| Revenue, after click Year | ", "| Revenue (2) | ", "### Revenue\n", "### Revenue (2)\n")
	files.want(t, report.HTMLFile, ">Revenue</h3>", ">Revenue (2)</h3>", ">Revenue, after click Year</h3>")
}

func TestFlawsLeftToTheBugReportAreNoCleanBill(t *testing.T) {
	files := writeAll(t, saveRun(t, []journal.Record{
		start("scan", "", ""), step(1, "/"),
		{Finding: &journal.Finding{ID: "a11y-1", Kind: "a11y", Rule: "button-name", Severity: journal.Minor, URL: app + "/", Places: []string{app + "/"}}},
		{Measurement: &journal.Measurement{Screen: journal.Screen{URL: app + "/"}, Design: page.Design{Flaws: []page.Flaw{{Rule: "no-name"}}}}},
	}), "")
	for _, name := range []string{"ux.md", report.HTMLFile} {
		if files.want(t, name, "Left to the bug report: 1 accessibility flaw."); strings.Contains(files[name], "No problem") {
			t.Errorf("%s says that there is no problem", name)
		}
	}
}
