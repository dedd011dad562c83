package statemap_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/internal/report/statemap"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func step(worker int, kind page.ActionKind, path string) journal.Record {
	return journal.Record{Step: &journal.Step{Worker: worker, Action: page.Action{Kind: kind}, URL: "http://app.test" + path, State: path}}
}

func TestEdgesFollowEachWorker(t *testing.T) {
	var g statemap.Graph
	inMenu := step(1, page.Click, "/account")
	inMenu.Step.Action.On.Locator = &page.Locator{Container: `navigation "Main"`}
	for _, record := range []journal.Record{
		step(0, page.Navigate, "/"), step(1, page.Navigate, "/docs"), step(0, page.Click, "/shop"), step(1, page.Click, "/faq"),
		step(0, page.Click, "/"), step(1, page.Navigate, "/shop/tea"), step(1, page.Back, "/faq"), inMenu,
		step(0, page.Navigate, "/shop/tea"), step(0, page.Click, "/shop/mug"),
	} {
		g.Add("", record)
	}
	m, _ := g.Draw(nil)
	var got []string
	for _, edge := range m.Edges {
		got = append(got, fmt.Sprint(m.Nodes[edge.From].Label, " ", edge.Kind, " ", m.Nodes[edge.To].Label))
	}
	slices.Sort(got)
	if want := []string{
		"/ branch /shop", "/ jump /account", "/ jump /docs", "/docs branch /faq", "/faq cross /account",
		"/shop cross /", "/shop jump /shop/mug", "/shop jump /shop/tea", "/shop/tea cross /shop/mug",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyGraphStaysReadableAndLosesNothing(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		var g statemap.Graph
		states, stride := rapid.SampledFrom([]int{1, 5, 24, 25, 90, 2000}).Draw(t, "states"), rapid.IntRange(1, 60).Draw(t, "stride")
		kind := rapid.SampledFrom([]page.ActionKind{page.Click, page.Navigate}).Draw(t, "kind")
		path := func(n int) string { return fmt.Sprintf("/%s/p%dx", strings.Repeat("日", n%stride), n) }
		for n := range states {
			if stride > 1 { // else it is one long chain
				g.Add("", step(n%3, page.Navigate, path(n/stride)))
			}
			g.Add("", step(n%min(stride, 3), kind, path(n)))
		}
		faulty := path(rapid.IntRange(0, states-1).Draw(t, "faulty"))
		m, narrow := g.Draw([]journal.Finding{{ID: "crash", Severity: journal.Critical, Places: []string{"http://app.test" + faulty, "http://app.test" + faulty}}})
		widest := 1130
		if rapid.Bool().Draw(t, "on a phone") {
			m, widest = narrow, 344
		}

		var boxes []image.Rectangle
		shown, marked := 0, 0
		for _, node := range m.Nodes {
			box := image.Rect(0, 0, m.NodeWidth, m.NodeHeight).Add(image.Pt(node.X, node.Y))
			if !box.In(image.Rect(0, 0, m.Width, m.Height)) || slices.ContainsFunc(boxes, box.Overlaps) || len([]rune(node.Label))+strings.Count(node.Label, "日") > 22 {
				t.Fatalf("%+v does not fit", node)
			}
			if boxes, shown = append(boxes, box), shown+node.States; node.Worst == journal.Critical {
				marked += len(node.Findings)
			}
		}
		if shown != states || marked != 1 || len(m.Nodes) > 80 || m.Width > widest {
			t.Fatalf("%d nodes in %d px hold %d of %d states, and %d have the finding", len(m.Nodes), m.Width, shown, states, marked)
		}
	})
}

func TestAFindingIsOnTheBoxOfItsOwnPage(t *testing.T) {
	const app = "http://app.test"
	var g statemap.Graph
	dialog := step(0, page.Click, "/help")
	dialog.Step.State = "with its dialog"
	for n, record := range []journal.Record{step(0, page.Navigate, "/"), step(0, page.Click, "/help"), dialog, step(0, page.Click, "/gone")} {
		record.Step.N = n
		g.Add("", record)
	}
	link, shortened := journal.Finding{ID: "link", URL: app + "/help", Step: 3}, journal.Finding{ID: "shortened", URL: app + "/gone", Step: 3}
	g.Add("", journal.Record{Finding: &link})
	g.Add("", journal.Record{Finding: &shortened})
	shortened.URL = app + "/" // as its replays show
	link.Places, shortened.Places = []string{link.URL}, []string{shortened.URL}
	m, _ := g.Draw([]journal.Finding{link, shortened})
	var got []string
	for _, node := range m.Nodes {
		got = append(got, fmt.Sprint(node.Label, node.Findings))
	}
	if want := []string{"/[shortened]", "/help[]", "/help[link]", "/gone[]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
