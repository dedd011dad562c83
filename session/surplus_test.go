package session

import (
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func TestASurplusWorkerStopsForAServerThatQueuesAndLosesNoWork(t *testing.T) {
	t.Parallel()
	linkTo := func(from, to string) plan.Turn {
		link := page.Control{ID: 1, Locator: page.Locator{Role: "link", Name: to}, Href: "http://app.test/" + to}
		return plan.Turn{Page: &page.Page{URL: "http://app.test/" + from, Status: 200, Document: from, Controls: []page.Control{link}}}
	}
	graph := explore.NewGraph(explore.Options{})
	extra := surplus{graph.Explorer(), check.NewInspector(check.Options{})}
	if choice, err := extra.Next(t.Context(), linkTo("", "orders")); err != nil || choice.Action.Kind != page.Click {
		t.Fatalf("before the server queues it chose %+v, %v", choice, err)
	}
	extra.inspector.ServerQueues()
	if choice, err := extra.Next(t.Context(), linkTo("orders", "invoices")); err != nil || choice.Stop != journal.Completed {
		t.Fatalf("then it chose %+v, %v", choice, err)
	}
	if graph.Untried() == 0 {
		t.Error("the link on its last page was not left to the others")
	}
}
