package check

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Explain adds to a suspicion of the tab's latest step its subject, its stakes and what leads to its cause. That takes
// further readings, so it is for a suspicion that is new. printed is what the server printed during the step.
// What cannot be read is left out.
func (i *Inspector) Explain(ctx context.Context, tab *browser.Context, step Step, s *Suspicion, printed string) {
	p := &Pass{Step: step, ctx: ctx, inspector: i, tab: tab}
	s.Subject = p.subjectOf(s)
	if s.Kind == journal.Accessibility {
		return
	}
	switch {
	case s.stack != "":
		s.Cause.Source = p.scriptSource(s.stack)
		if missingData.MatchString(s.Evidence) || strings.Contains(s.Evidence, " of null") {
			p.traceData(s)
		}
	case BlamesServer(s.Finding):
		s.Cause = p.serverCause(s, printed)
	case s.Symptom != nil && s.Symptom.Kind == journal.Shows && (s.Kind == "number" || s.Kind == "content"):
		p.traceValue(s)
	}
	if s.Cause.Call == "" && s.Compares && step.Loaded && len(p.Reads) == 0 && s.URL == step.Page.URL {
		s.Cause.Call = http.MethodGet + " " + callPath(step.Page.URL)
	}
	s.Stakes = p.stakesOf(s)
}

// BlamesServer reports whether the server may have printed something about the finding.
func BlamesServer(f journal.Finding) bool {
	return f.Symptom != nil && (f.Symptom.Status >= http.StatusInternalServerError || f.Symptom.Kind == journal.RequestFails ||
		f.Symptom.Kind == journal.AnswerHolds || strings.HasPrefix(f.Words(), errorPageLead))
}

// deed is the step of the latest action that is no wait.
func (s Step) deed() Step {
	for _, step := range slices.Backward(append(slices.Clone(s.Earlier), s)) {
		if step.Action.Kind != page.Wait {
			return step
		}
	}
	return s
}

func (p *Pass) subjectOf(s *Suspicion) string {
	selector := s.selector
	if s.Symptom != nil {
		selector = cmp.Or(selector, s.Symptom.Selector)
	}
	if s.Element != "" && selector != "" {
		if subject, _ := p.tab.Reader.Subject(p.ctx, selector); subject != "" {
			return subject
		}
	}
	if s.Element != "" { // it is in a frame, or has gone
		tag, text, _ := strings.Cut(s.Element, " ")
		tag, _, _ = strings.Cut(strings.ReplaceAll(tag, "#", "."), ".")
		return strings.TrimSpace("the " + tag + " element " + text)
	}
	deed := p.deed()
	if deed.Operated.ID == 0 || s.Kind == journal.Accessibility {
		return ""
	}
	if deed.Operated.Name == "" && !deed.Loaded { // the page knows what stands beside it
		if handle := p.tab.WithHandles(p.ctx, page.Action{On: deed.Operated.Target()}).On.Handle; handle != nil {
			subject, _ := p.tab.Reader.Subject(p.ctx, handle.Selector)
			return cmp.Or(subject, controlName(deed.Operated))
		}
	}
	return controlName(deed.Operated)
}

var saysPayment = lazyregexp.New(`(?i)\b(check ?out|cart|basket|pay(ments?)?|billing|buy|purchase|place (your |the )?order)\b`)

func (p *Pass) stakesOf(s *Suspicion) (stakes []journal.Stake) {
	deed := p.deed()
	control := deed.Operated
	if strings.HasPrefix(control.Container, "contentinfo") || strings.HasPrefix(control.Container, "complementary") && !control.InMenu {
		return []journal.Stake{journal.AtAside}
	}
	// A link's fault is that of where it leads, whichever page it is on.
	isPaying := saysPayment.MatchString(control.Name + " " + shownPath(cmp.Or(control.Href, s.URL)))
	if control.Href == "" {
		isPaying = isPaying || takesPayment(deed) || len(deed.Earlier) > 0 && takesPayment(deed.Earlier[len(deed.Earlier)-1])
	}
	if isPaying {
		stakes = append(stakes, journal.AtPayment)
	}
	if value := s.Cause.Value; value != nil && (hasCurrency(value.Text) || s.Kind == "content" && money.MatchString(value.Label)) {
		stakes = append(stakes, journal.AtMoney)
	}
	isEnter := deed.Action.Kind == page.Key && deed.Action.Text == "Enter"
	if control.Form != 0 && (control.Type == "submit" || isEnter) && !strings.HasPrefix(control.Submits, http.MethodGet) {
		stakes = append(stakes, journal.AtForm)
	}
	return stakes
}

// takesPayment reports whether the step's page asks for a card, or shows a subtotal.
func takesPayment(step Step) bool {
	isCard := func(c page.Control) bool { return strings.Contains(c.Facts.Autocomplete, "cc-") }
	isOwed := func(v page.Value) bool { return saysSubtotal.MatchString(v.Label) && hasCurrency(v.Text) }
	return slices.ContainsFunc(step.Page.Controls, isCard) || step.Shown() != nil && slices.ContainsFunc(valuesOf(step.Shown()), isOwed)
}

// Account is the suspicion as the replay of a finding has raised it. A replay
// stops there, so what was only seen beside the finding is taken over from that.
func (s Suspicion) Account(of journal.Finding) journal.Account {
	evidence := s.Evidence
	for line := range strings.SplitSeq(of.Evidence, "\n") {
		if (strings.HasPrefix(line, alsoLead) || strings.HasPrefix(line, seenWithLead)) && !strings.Contains(evidence, line) {
			evidence += "\n" + line
		}
	}
	return journal.Account{Message: s.Title, Evidence: evidence, Element: s.Element,
		Subject: s.Subject, Cause: s.Cause, Stakes: s.Stakes, Box: s.Box}
}
