package review_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

const dashboard = `<html lang=en><title>Shop</title><h1>Shop</h1><dl><dt>Orders<dd id=orders>150</dl>
	<button onclick="orders.textContent = '1,900'">Year</button> <button onclick="t.tBodies[0].append(t.rows[1])">Sort</button>
	<button onclick="t.deleteRow(1)">Filter</button>
	<table id=t><caption>Regions</caption><tr><th>Region<th>Revenue<tr><td>North<td>$300<tr><td>South<td>$100</table>
	<span role=button onclick="t.remove()">Export</span>
	<section style="margin-top: 2000px"><h2>Visits</h2><canvas id=chart></canvas><p style="color: #aaa">Small print</p></section>`

// clicks presses the named buttons, and then stops or, if endless, waits for the run to end.
type clicks struct {
	names   []string
	endless bool
}

func (*clicks) Name() string { return "script" }

func (c *clicks) Next(ctx context.Context, _ plan.Turn) (plan.Choice, error) {
	if len(c.names) > 0 {
		name := c.names[0]
		c.names = c.names[1:]
		return plan.Choice{Action: page.Action{Kind: page.Click, On: page.Target{Locator: &page.Locator{Role: "button", Name: name}}}}, nil
	}
	if c.endless {
		<-ctx.Done()
		return plan.Choice{}, ctx.Err()
	}
	return plan.Choice{Stop: journal.Completed}, nil
}

type outcome struct {
	*journal.Run
	insights, ux string
}

func review(t *testing.T, options session.Options) outcome {
	t.Helper()
	options.URL, options.OutputDir = sitetest.New(t, sitetest.Pages{"/": dashboard}).URL, t.TempDir()
	if options.Planner == nil {
		options.Planner = &clicks{}
	}
	if options.Reports == nil {
		options.Reports = report.Kinds()
	}
	s, err := session.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	if result, err := s.Run(t.Context()); err != nil || len(result.Findings) > 0 && options.Persona != "keyboard" {
		t.Fatalf("got %v and the findings %+v", err, result.Findings)
	}
	documents, err := report.Write(s.Dir(), report.Options{Kinds: []string{"insights", "ux"}})
	if err != nil {
		t.Fatal(err)
	}
	run, err := journal.Load(s.Dir())
	if err != nil {
		t.Fatal(err)
	}
	return outcome{run, documents[0].Markdown, documents[1].Markdown}
}

func wantIn(t *testing.T, document string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(document, text) {
			t.Errorf("want %q in:\n%s", text, document)
		}
	}
}

func (o outcome) wantMeasuredParts(t *testing.T) {
	t.Helper()
	wantIn(t, o.insights, "| Orders | **150** |", "add up to $400, of which the highest is 75%")
	wantIn(t, o.ux, "Text is very faint", "is 2.32:1", "![Close-ups](screenshots/ux-faint-text.png)")
}

func TestWithoutAModelNewDataIsReadOnce(t *testing.T) {
	t.Parallel()
	o := review(t, session.Options{Planner: &clicks{names: []string{"Sort", "Filter", "Year", "Year"}}})
	o.wantMeasuredParts(t)
	wantIn(t, o.insights, "None was in use", "no vision model estimated them", "Key figures, after click button \"Year\"", "**1,900**")
	if readings, measurements := len(o.Review.Readings), len(o.Review.Measurements); readings != 2 || measurements != 1 {
		t.Errorf("got %d readings and %d measurements, want 2 and 1", readings, measurements)
	}
}

func TestARunForBugsReadsNothing(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.Replies("{}"))
	o := review(t, session.Options{Reports: []string{"bugs"}, Model: model.Client(t)})
	if n := len(o.Review.Readings) + len(o.Review.Measurements) + len(model.Calls()); n > 0 {
		t.Errorf("got %+v and %d calls", o.Review, len(model.Calls()))
	}
	wantIn(t, o.insights, "Run again with `--reports insights`")
}

func commentator(call modeltest.Call) string {
	switch {
	case strings.Contains(call.Text, "usability"):
		return `Sure! {"remarks": ["Shop", "The buttons say too little.", "The buttons say too little.", "And this was cut o`
	case call.Images > 0:
		return `{"points": [{"label": "Mon", "value": 41}, {"label": "Tue", "value": 87}]}`
	}
	return "```json\n" + `{"remarks": ["North brings 75% of revenue. That is $2.67 an order.", "Tuesday had 87 visits in all."]}` + "\n```"
}

func TestTheModelCommentsButBringsNoNumbers(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, commentator)
	o := review(t, session.Options{Model: model.Client(t), Persona: "a shopkeeper"})
	o.wantMeasuredParts(t)
	wantIn(t, o.insights, "(an opinion), as a shopkeeper", "> - North brings 75% of revenue.\n\n", "Left out: 2 sentences", "**Estimates.**", "| Tue | ≈ 87 |")
	wantIn(t, o.ux, "## The model's opinions", ">\n> - The buttons say too little.\n\n![What the model saw](screenshots/")
	calls := model.Calls()
	if len(calls) != 3 || o.ModelCalls != 3 || strings.Contains(o.insights, "2.67") || strings.Contains(o.insights, "Tuesday") {
		t.Fatalf("got %d calls, and:\n%s", len(calls), o.insights)
	}
	wantIn(t, calls[0].Text, "Your persona: a shopkeeper", "Orders: 150", "North | $300")
}

func TestAModelWithoutPicturesGivesNoOpinionsOfThem(t *testing.T) {
	t.Parallel()
	o := review(t, session.Options{Model: modeltest.New(t, commentator, modeltest.TextOnly()).Client(t)})
	wantIn(t, o.insights, "North brings 75%", "no vision model estimated them")
	wantIn(t, o.ux, "It was shown no pictures")
}

func TestAPersonasReviewRestsOnWhatItMet(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.Replies(`{"remarks": ["Make Export a real button.", "Consider a fresher colour scheme.", "Export fails for 40% of users."]}`),
		modeltest.TextOnly())
	o := review(t, session.Options{Model: model.Client(t), Persona: "keyboard", Reports: []string{"ux"}, Planner: &clicks{names: []string{"Year", "Export"}}})
	const fact = `click button "Export": the keyboard cannot reach it.`
	wantIn(t, o.ux, "Used 1 control on 1 page, in 2 steps.", "the usual wait", "### Refusals", fact,
		"as keyboard:\n>\n> - Make Export a real button.\n\n", "Left out: 2 sentences")
	wantIn(t, model.Calls()[0].Text, fact)
}

func TestAModelThatFailsLeavesTheMeasuredParts(t *testing.T) {
	t.Parallel()
	for want, model := range map[string]*modeltest.Server{
		"not in the form asked for": modeltest.New(t, modeltest.Replies("I cannot help with that.")),
		"the runner died": modeltest.New(t, commentator, modeltest.Intercept(func(_ modeltest.Call, w http.ResponseWriter) bool {
			modeltest.Fail(w, http.StatusInternalServerError, "the runner died")
			return true
		})),
	} {
		o := review(t, session.Options{Model: model.Client(t)})
		o.wantMeasuredParts(t)
		wantIn(t, o.insights, "left questions unanswered", want)
		wantIn(t, o.ux, "left questions unanswered", want)
		if o.End.Status != journal.Completed {
			t.Errorf("the run ended as %s", o.End.Status)
		}
	}
}

func TestTheStepsLeaveTimeForTheModel(t *testing.T) {
	t.Parallel()
	o := review(t, session.Options{Model: modeltest.New(t, commentator).Client(t), Planner: &clicks{endless: true}, Timeout: 20 * time.Second})
	wantIn(t, o.insights, "North brings 75%")
	wantIn(t, o.End.Message, "5s was kept")
}
