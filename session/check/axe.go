package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const contrastRule = "color-contrast"

var (
	// rulesOfSight matter to people who look at the page; the others are about its structure.
	rulesOfSight = []string{contrastRule, "link-in-text-block", "meta-viewport",
		"meta-viewport-large", "avoid-inline-spacing", "blink", "marquee"}
	// rulesOfNames leave a screen reader with a control that it cannot announce.
	rulesOfNames = []string{
		"button-name", "link-name", "label", "select-name", "input-button-name", "input-image-alt", "summary-name",
		"aria-command-name", "aria-input-field-name", "aria-toggle-field-name", "aria-tab-name",
	}
	// rulesForReview can only ever ask a person to look, so running them is wasted.
	rulesForReview = []string{
		"bypass", "frame-tested", "frame-title-unique", "duplicate-id-aria", "form-field-multiple-labels",
		"th-has-data-cells", "video-caption", "no-autoplay-audio", "server-side-image-map",
	}
)

// auditor runs axe-core once on each template, and then on what is new in it.
type auditor struct {
	options Options
	began   time.Time

	mu sync.Mutex
	// done holds the templates and the kinds of control that have been checked.
	done map[string]bool
	// parts holds what is wrong in each shared part that has been checked.
	parts map[string][]browser.Violation
	// owed holds a page of each template that had to wait, and tooLarge of each that was given up.
	owed, tooLarge map[string]string
	// earlier holds a page of each template that a resumed scan met before, and is not known to have checked.
	earlier map[string]string
	// audited holds the shapes of the pages that have been checked whole.
	audited   map[string]bool
	audits    int
	spent     time.Duration
	atLeisure bool
}

func newAuditor(options Options) *auditor {
	return &auditor{
		options: options, began: time.Now(), atLeisure: options.AtLeisure,
		audited: map[string]bool{}, done: map[string]bool{}, parts: map[string][]browser.Violation{},
		owed: map[string]string{}, tooLarge: map[string]string{}, earlier: map[string]string{},
	}
}

func (a *auditor) audit(ctx context.Context, tab *browser.Context, step Step) []Suspicion {
	audit, due := a.claim(step)
	if !due {
		return nil
	}
	began := time.Now()
	audited, err := tab.Reader.Audit(ctx, audit)
	step.noteError(ctx, axeChecks, err)

	a.mu.Lock()
	defer a.mu.Unlock()
	a.spent += time.Since(began)
	switch {
	case audit.Around != nil, errors.As(err, new(*browser.ScriptError)): // another visit would not mend that
	case err != nil:
		a.done[step.Template], a.owed[step.Template] = false, step.Page.URL
	case audited.TooLarge:
		a.tooLarge[step.Template] = step.Page.URL
	default:
		a.audited[urlshape.Of(step.Page.URL)] = true
	}
	violations := audited.Violations
	for _, part := range audited.Parts {
		if slices.Contains(audit.Known, part) {
			violations = append(violations, a.parts[part]...)
		} else {
			a.parts[part] = violationsIn(part, audited.Violations)
		}
	}
	return a.suspicions(step, violations)
}

func violationsIn(part string, violations []browser.Violation) []browser.Violation {
	var own []browser.Violation
	for _, violation := range violations {
		if violation.Part == part {
			violation.Place = page.Place{} // on another page it may stand elsewhere
			own = append(own, violation)
		}
	}
	return own
}

// claim decides what of the step's page is to be checked now, and marks that as done.
func (a *auditor) claim(step Step) (audit browser.Audit, due bool) {
	audit, due = a.rules()
	if !due {
		return audit, false
	}
	isRushed := a.options.IsRushed != nil && a.options.IsRushed()
	a.mu.Lock()
	defer a.mu.Unlock()
	controls := step.Page.Controls
	isBehindDialog := len(controls) > 0 && !slices.ContainsFunc(controls, func(c page.Control) bool { return !isInDialog(c) })
	if a.done[step.Template] || isBehindDialog {
		for _, control := range controls {
			if !a.done[makeOf(control)] {
				audit.Around = append(audit.Around, control)
			}
		}
		// Templates and dialogs come first.
		if len(audit.Around) == 0 || !slices.ContainsFunc(audit.Around, isInDialog) && (len(a.owed) > 0 || !a.canAfford(isRushed)) {
			return audit, false
		}
	} else {
		if !a.canAfford(isRushed) {
			a.owed[step.Template] = step.Page.URL
			return audit, false
		}
		delete(a.owed, step.Template)
		a.done[step.Template], audit.Known = true, slices.Collect(maps.Keys(a.parts))
	}
	for _, control := range controls {
		a.done[makeOf(control)] = true
	}
	a.audits++
	return audit, true
}

// canAfford keeps axe-core to a share of the workers' time, once the first audits are made.
func (a *auditor) canAfford(isRushed bool) bool {
	const headStart, share = 2, 16
	return a.atLeisure || !isRushed && (a.audits < headStart || a.spent < time.Since(a.began)*time.Duration(max(a.options.Workers, 1))/share)
}

// rules is an audit with this run's choice of rules, if there are any.
func (a *auditor) rules() (audit browser.Audit, wanted bool) {
	o := a.options
	audit = browser.Audit{Axe: o.Axe, Off: rulesForReview}
	if o.ContrastIsMeasured {
		audit.Off = append(slices.Clip(audit.Off), contrastRule)
	}
	if o.SkipSight {
		audit.Off = slices.Concat(audit.Off, rulesOfSight)
	}
	if o.SkipStructure {
		audit.Only = rulesOfSight
	}
	return audit, o.Axe != "" && (!o.SkipSight || !o.SkipStructure)
}

// seek makes one audit for all the rules, since most of its cost is reading the page.
func (a *auditor) seek(ctx context.Context, tab *browser.Context, step Step, rules []string) []Suspicion {
	if a.options.Axe == "" || len(rules) == 0 {
		return nil
	}
	audited, err := tab.Reader.Audit(ctx, browser.Audit{Axe: a.options.Axe, Only: rules})
	if audited.TooLarge {
		err = errors.New("the page is too large for them")
	}
	step.noteError(ctx, axeChecks, err)
	return a.suspicions(step, audited.Violations)
}

func (a *auditor) suspicions(step Step, violations []browser.Violation) []Suspicion {
	const faint = 3 // too little contrast even for large text
	var suspicions []Suspicion
	for _, v := range violations {
		severity := journal.Minor
		switch {
		case v.Advisory, v.Rule == contrastRule && v.Contrast >= faint:
			severity, v.Cause = journal.Info, ""
		case a.options.Needs.Names && slices.Contains(rulesOfNames, v.Rule):
			severity = journal.Major
		}
		suspicion := aboutFlaw(step, v.Flaw, severity)
		if slices.ContainsFunc(suspicions, func(s Suspicion) bool { return s.ID == suspicion.ID }) {
			continue
		}
		suspicion.Symptom = cmp.Or(suspicion.Symptom, &journal.Symptom{Kind: journal.BreaksRule, Text: v.Rule, Selector: v.Selector})
		suspicion.Title = headline(strings.TrimSuffix(v.Help+": "+v.Element, ": "))
		suspicion.Evidence = fmt.Sprintf("%s: %s\naxe-core rule %s, %s", cmp.Or(v.Element, "The page"), v.Measured, v.Rule, v.Link)
		suspicions = append(suspicions, suspicion)
	}
	return suspicions
}

// OwedPages lifts the limit on axe-core's time, and lists a page of each
// template that the limit has kept it from. Visiting them has them checked.
func (i *Inspector) OwedPages() []string {
	a := i.auditor
	a.mu.Lock()
	defer a.mu.Unlock()
	a.atLeisure = true
	a.oweEarlier()
	return slices.Sorted(maps.Values(a.owed))
}

// Audited lists the shapes of the pages that axe-core has checked. It is nil if axe-core is not in use.
func (i *Inspector) Audited() []string {
	a := i.auditor
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.options.Axe == "" {
		return nil
	}
	return append([]string{}, slices.Sorted(maps.Keys(a.audited))...)
}

// Unaudited lists the templates that axe-core has not checked.
func (i *Inspector) Unaudited() []journal.Unreached {
	a := i.auditor
	a.mu.Lock()
	defer a.mu.Unlock()
	a.oweEarlier()
	var groups []journal.Unreached
	add := func(templates map[string]string, reason string) {
		if pages := slices.Sorted(maps.Values(templates)); len(pages) > 0 {
			groups = append(groups,
				journal.Unreached{What: "templates that axe-core has not checked", URL: pages[0], Reason: reason, Count: len(pages)})
		}
	}
	add(a.owed, "its share of the time was used up")
	add(a.tooLarge, "they are too large")
	return groups
}

func isInDialog(c page.Control) bool { return strings.HasPrefix(c.Container, "dialog") }
