package check

import (
	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/urlshape"
)

func crash(event browser.Event) journal.Finding {
	return journal.Finding{
		ID: identify("crash", event.Text, urlshape.Of(event.Page)), Kind: "crash", Severity: journal.Critical,
		Title: event.Text, Evidence: event.Text + " on " + event.Page,
	}
}
