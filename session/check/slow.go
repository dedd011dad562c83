package check

import (
	"fmt"
	"net/http"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func slowCheck() *Check {
	return &Check{
		Kind: "slow", stage: onAnyPage,
		Doc: "The server takes over 3 s to begin a page. Minor; info for an API call.",
		Page: func(p *Pass) error {
			p.add(p.inspector.slowAnswers(p.Step, p.seen.Slow)...)
			return nil
		},
	}
}

// heldOpen matches the address of a request that a server keeps until it has news.
var heldOpen = lazyregexp.New(`(?i)poll|wait|watch|stream|events|subscri|listen|socket|sse\b|updates|notif|timeout|sync|hmr`)

const serverQueues = "the server queues"

// ServerQueues says that a Queued answer was quick when it was asked for alone. Others like it are then not suspected.
func (i *Inspector) ServerQueues() { i.remember(serverQueues) }

// IsServerQueueing reports whether ServerQueues has been called.
func (i *Inspector) IsServerQueueing() bool { return i.hasSeen(serverQueues) }

// slowAnswers suspects what the server took long over. A first compile is quick in the replay, and so comes to nothing.
func (i *Inspector) slowAnswers(step Step, answers []browser.SlowAnswer) []Suspicion {
	var suspicions []Suspicion
	for _, answer := range answers {
		// Routers fetch a page's content from its own address.
		isPage := answer.IsPage || step.Loaded && pathOf(answer.URL) == pathOf(step.Page.URL)
		if answer.Method != http.MethodGet || !isPage && heldOpen.MatchString(answer.URL) {
			continue
		}
		if step.has(func(e page.Event) bool { return e.Kind == page.Download && (e.URL == answer.URL || !isPage) }) {
			step.drop("slow answer to "+answer.URL, "it is a download")
			continue
		}
		if answer.Queued && step.Seeking == nil && i.hasSeen(serverQueues) {
			step.drop("slow answer to "+answer.URL, "it waited behind peruse's other requests")
			continue
		}
		finding := journal.Finding{
			ID: journal.IDOf("slow", endpointOf(answer.URL)), Kind: "slow", Severity: journal.Minor, Title: "Slow page: " + pathOf(answer.URL),
			Evidence: fmt.Sprintf("The server took %.1f s to begin its answer to GET %s.", answer.Took.Seconds(), answer.URL),
			Symptom:  &journal.Symptom{Kind: journal.AnswersSlowly, Method: answer.Method, URL: answer.URL, LimitMS: answer.Limit.Milliseconds()},
		}
		if !isPage {
			finding.Severity, finding.Title = journal.Info, "Slow API call: GET "+pathOf(answer.URL)
		}
		suspicion := step.guess(finding)
		suspicion.Queued = answer.Queued
		suspicions = append(suspicions, suspicion)
	}
	return suspicions
}
