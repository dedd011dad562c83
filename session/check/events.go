package check

import (
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func (p *Pass) checkEvents() {
	i, whole := p.inspector, p.Step
	defer func() { p.Step = whole }()
	p.First = p.First && (i.options.Start == "" || p.Action.Text == i.options.Start)
	p.Events = slices.DeleteFunc(slices.Clone(p.Events), func(e page.Event) bool { return i.wasAnswered(p.Step, e) })
	for _, event := range p.Events {
		if event.Induced {
			p.excuse(event, "induced: it may follow from a request that was held or could not be sent")
			continue
		}
		for _, c := range i.checks {
			if c.Event != nil {
				p.check = c
				c.Event(p, event)
			}
		}
	}
	p.found = i.capPerStack(p.Step, withFoldersGrouped(p.Step, p.found))
}

// doubtedEvents checks the errors that may follow from a held request, apart from the rest, which they must not explain away.
func (p *Pass) doubtedEvents() []Suspicion {
	apart := &Pass{Step: p.Step, ctx: p.ctx, inspector: p.inspector, tab: p.tab}
	apart.Events = slices.DeleteFunc(slices.Clone(p.Events), func(e page.Event) bool { return !e.Unjudged })
	for n := range apart.Events {
		apart.Events[n].Induced = false
	}
	apart.checkEvents()
	for n := range apart.found {
		apart.found[n].Doubted, apart.found[n].NeedsProof = true, true
	}
	return apart.found
}

// tracer follows an event's stack back to its sources.
type tracer func(page.Event) trace

// onEvent makes a Check.Event that words the events of one kind.
func onEvent(kind page.EventKind, judge func(Step, page.Event, tracer) journal.Finding) func(*Pass, page.Event) {
	return func(p *Pass, event page.Event) {
		if event.Kind == kind {
			p.addEvent(event, judge(p.Step, event, p.trace))
		}
	}
}

// addEvent takes what a check has made of the event, which is reported at once unless it has no id.
func (p *Pass) addEvent(event page.Event, finding journal.Finding) {
	if finding.ID == "" {
		return
	}
	finding.URL, finding.Proof = event.Page, journal.Unproven
	ofAddress := event.Resource == "Document"
	switch {
	case ofAddress && p.Action.Kind == page.Navigate:
		finding.URL = event.URL // no page links to it
	case !strings.HasPrefix(finding.URL, "http"):
		finding.URL = p.Page.URL
	}
	suspicion := Suspicion{
		Finding: finding, OfAddress: ofAddress, breaks: lossBy(event, finding), stack: event.Stack,
		OnLoad:      p.Loaded && urlshape.Page(event.Page) == urlshape.Page(p.Page.URL) && !ofAddress,
		NeedsRepeat: event.Kind == page.Crash || p.has(MayBeOutage), NeedsProof: p.weathers(event),
	}
	if missesAnswer(event) {
		p.addEffects(lostAnswer, suspicion)
	} else {
		p.add(suspicion)
	}
}

// wasAnswered reports whether an API's "not found" repeats one that the page has
// answered with a message, which is then still on show.
func (i *Inspector) wasAnswered(step Step, event page.Event) bool {
	if event.Status != http.StatusNotFound || nounFor(step.asPage(event)) != "API call" || step.Loaded {
		return false
	}
	key := "answered " + endpointOf(event.URL) + " " + step.Operated.Name
	if step.answered() {
		i.remember(key)
		return false
	}
	if !i.hasSeen(key) {
		return false
	}
	step.excuse(event, "the page has answered it with a message before")
	return true
}

// maxOfAStack is how many different messages one stack may raise in a run. A
// page that logs random text would otherwise add findings for as long as it is open.
const maxOfAStack = 25

// capPerStack drops the new findings of a stack that has raised its share. A replay keeps all.
func (i *Inspector) capPerStack(step Step, suspicions []Suspicion) []Suspicion {
	if step.Seeking != nil {
		return suspicions
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.DeleteFunc(suspicions, func(s Suspicion) bool {
		known := i.raisedBy[s.stack]
		if s.stack == "" || slices.Contains(known, s.ID) {
			return false
		}
		if len(known) < maxOfAStack {
			i.raisedBy[s.stack] = append(known, s.ID)
			return false
		}
		step.drop(s.Title, "its stack has raised too many different messages")
		return true
	})
}

func (p *Pass) trace(event page.Event) trace {
	if p.tab == nil {
		return trace{stack: event.Stack}
	}
	return p.inspector.sources.trace(p.ctx, &p.tab.Reader, event)
}
