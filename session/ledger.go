package session

import (
	"fmt"
	"slices"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/urlshape"
)

// Limits that keep the journal of a large app in proportion.
const (
	maxPlaces = 200
	maxSkips  = 500
)

// ledger remembers what has been recorded, so that each cause is one finding,
// and the trail of actions that leads to the current page.
type ledger struct {
	places map[string]map[string]bool
	// sites holds the places in the code that have raised each id.
	sites   map[string][]string
	skipped map[string]bool
	// inspected holds the states in which barriers have been looked for.
	inspected map[string]bool
	trail     []browser.Action
}

func newLedger() ledger {
	return ledger{places: map[string]map[string]bool{}, sites: map[string][]string{}, skipped: map[string]bool{}, inspected: map[string]bool{}}
}

// sort splits a step's suspicions into new findings and new places of known ones.
func (l *ledger) sort(suspicions []check.Suspicion, done outcome, step int) (findings []journal.Finding, sightings []journal.Sighting) {
	for _, suspicion := range suspicions {
		finding := suspicion.Finding
		finding.ID = l.idOf(suspicion)
		place := urlshape.Page(finding.URL)
		switch places := l.places[finding.ID]; {
		case places == nil:
			l.places[finding.ID] = map[string]bool{place: true}
			finding.URL, finding.Places, finding.Step, finding.Steps = place, []string{place}, step, l.stepsTo(suspicion, done)
			findings = append(findings, finding)
		case !places[place] && len(places) < maxPlaces:
			places[place] = true
			sightings = append(sightings, journal.Sighting{Finding: finding.ID, URL: place})
		}
	}
	return findings, sightings
}

// idOf numbers the second and later places in the code that raise the same error.
func (l *ledger) idOf(suspicion check.Suspicion) string {
	id := suspicion.ID
	if !slices.Contains(l.sites[id], suspicion.Site) {
		l.sites[id] = append(l.sites[id], suspicion.Site)
	}
	if n := slices.Index(l.sites[id], suspicion.Site); n > 0 {
		return fmt.Sprintf("%s-%d", id, n+1)
	}
	return id
}

func (l *ledger) stepsTo(suspicion check.Suspicion, done outcome) []string {
	if suspicion.OnLoad && l.startsAfresh(done) {
		return []string{goTo(done.page).String()}
	}
	actions := append(slices.Clip(l.trail), done.action)
	if done.action.Kind == browser.Navigate {
		// Either the address itself failed, or the page before it was still at work.
		if actions = []browser.Action{done.action}; !suspicion.OfAddress && len(l.trail) > 0 {
			actions = append(slices.Clip(l.trail), browser.Action{Kind: browser.Wait})
		}
	}
	steps := make([]string, len(actions))
	for i, action := range actions {
		steps[i] = action.String()
	}
	return steps
}

// startsAfresh reports whether the outcome's page can be had again by its address alone.
func (l *ledger) startsAfresh(done outcome) bool {
	if done.action.Kind == browser.Navigate || done.before == nil {
		return true
	}
	followed, _ := controlOf(done.action, done.before)
	// Later pages may depend on what was typed in.
	typed := slices.ContainsFunc(l.trail, func(action browser.Action) bool { return action.Kind == browser.Type })
	return done.before.Document != done.page.Document && followed.Href == done.page.URL && !typed
}

func (l *ledger) advance(done outcome, changed bool) {
	switch {
	case done.failed && !changed:
	case l.startsAfresh(done):
		l.trail = []browser.Action{goTo(done.page)}
	case changed || done.action.Kind != browser.Scroll:
		l.trail = append(l.trail, done.action)
	}
}

func goTo(page *browser.Page) browser.Action {
	return browser.Action{Kind: browser.Navigate, Text: page.URL}
}

// newSkips lists the page's forbidden controls that have not been listed yet.
func (l *ledger) newSkips(page *browser.Page) []journal.Skip {
	var skips []journal.Skip
	for _, control := range page.Controls {
		if control.Forbidden == "" || len(l.skipped) == maxSkips {
			continue
		}
		name := browser.Locator{Role: control.Role, Name: control.Name, Icon: control.Icon}.String()
		if key := name + control.Forbidden; !l.skipped[key] {
			l.skipped[key] = true
			skips = append(skips, journal.Skip{Control: name, Reason: control.Forbidden, URL: urlshape.Page(page.URL)})
		}
	}
	return skips
}
