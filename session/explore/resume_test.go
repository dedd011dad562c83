package explore_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func TestAResumedGraphCountsAllThatWasLeftOrShed(t *testing.T) {
	const pages, buttons = 300, 30
	untried := func(graph *explore.Graph) (n int) {
		for _, group := range graph.Unreached() {
			n += group.Count
		}
		return n
	}
	var memory explore.Memory
	first := explore.NewGraph(explore.Options{Record: func(record journal.Record) error {
		memory.Add(record)
		return nil
	}})
	e, b := first.Explorer(), &tab{site: func(path string) (controls []page.Control) {
		for n := range buttons {
			controls = append(controls, button(word(n)+strings.ReplaceAll(path, "/", " ")))
		}
		return controls
	}}
	for n := range pages {
		b.open(origin + "/" + word(n) + "/about-" + word(n))
		e.Watch(plan.Turn{Page: b.page, Last: journal.Step{Action: page.Action{Kind: page.Navigate}}})
	}
	b.step(t, e) // which records them
	e.Leave()
	if was, is := untried(first), untried(explore.NewGraph(explore.Options{Memory: &memory})); is != was || was <= first.Untried() {
		t.Errorf("%d were untried, of which %d waited, and now %d are", was, first.Untried(), is)
	}
}
