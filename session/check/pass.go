package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Pass is one check's look at one step. It is all that the check may touch.
type Pass struct {
	Step

	ctx       context.Context
	check     *Check
	inspector *Inspector
	// tab is nil in Try.
	tab *browser.Context
	// found is what the step's checks have raised so far.
	found []Suspicion
	// seen is the examination that the built-in checks of a page share.
	seen browser.Examination
	// isUnsound is set once the page has turned out blank or an error page.
	isUnsound bool
}

// Report is a fault as a check words it.
type Report struct {
	// Cause makes the finding's id. It must be equal wherever and whenever the same fault shows, so it holds no data.
	Cause           []string
	Title, Evidence string
	// URL is the page with the fault, if the step has left that.
	URL string
	// Severity is journal.Minor when empty.
	Severity journal.Severity
	// Symptom, if set, is what an exported test asserts to be gone, and Box what the picture marks.
	Symptom *journal.Symptom
	Box     *page.Box

	// call is the request that brought a list, if any.
	call string
}

// Report suspects a fault. It becomes a finding only if every replay raises it again.
func (p *Pass) Report(r Report) {
	suspicion := p.guess(journal.Finding{
		ID: journal.IDOf(p.check.Kind, r.Cause...), Kind: p.check.Kind, Severity: cmp.Or(r.Severity, journal.Minor),
		Title: r.Title, Evidence: r.Evidence, Symptom: r.Symptom, Box: r.Box, Cause: journal.Cause{Call: r.call},
	})
	suspicion.URL = cmp.Or(r.URL, suspicion.URL)
	suspicion.Compares = p.check.Remembers
	p.add(suspicion)
}

// isSought reports whether the step is that of a replay which looks for this finding.
func (p *Pass) isSought(id string) bool {
	return slices.ContainsFunc(p.Seeking, func(sought journal.Finding) bool { return sought.ID == id })
}

// Uphold says that the app has kept its word about something, which the report counts once however often that is said.
func (p *Pass) Uphold(what ...string) {
	i := p.inspector
	if p.Seeking == nil && i.once(p.Step, "upheld "+journal.IDOf(p.check.Kind, what...)) {
		i.mu.Lock()
		defer i.mu.Unlock()
		i.upheld[p.check.Kind]++
	}
}

// Drop tells the debug log why something that looks like a fault is none.
func (p *Pass) Drop(what, why string) { p.drop(what, why) }

// Content reads what the step's page shows, once for all checks. It must not be changed.
func (p *Pass) Content() (*page.Content, error) {
	if read := p.Shown(); read != nil || p.tab == nil {
		return cmp.Or(read, &page.Content{}), nil
	}
	return p.Read(p.ctx, p.tab)
}

func (p *Pass) add(suspicions ...Suspicion) { p.addEffects(0, suspicions...) }

// addEffects is add for what an earlier suspicion may explain, if that costs a page the same.
func (p *Pass) addEffects(lost loss, effects ...Suspicion) {
	for i := range effects {
		effects[i].patience = cmp.Or(effects[i].patience, p.check.Patience)
	}
	p.found = p.fold(p.found, lost, effects...)
}

// addUnsound is add for a blank or error page, which is the last that is said of the step's page.
func (p *Pass) addUnsound(suspicions []Suspicion) {
	if len(suspicions) == 0 {
		return
	}
	p.isUnsound = true
	if p.Seeking == nil && p.inspector.wasUnsoundBefore(p.Step) {
		p.drop(suspicions[0].Title, "it was blamed on the step that brought it")
		return
	}
	p.addEffects(lostCode|lostData, suspicions[0])
}
