package check

import (
	"context"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const accessKind = "a11y"

// barrier words one of the rules that package browser measures for a persona.
type barrier struct {
	// need is what a persona must have for the rule to be checked.
	need     page.Needs
	severity journal.Severity
	// title has %s where the element goes.
	title, advice string
}

func barrierRules() map[string]barrier {
	major, minor, info := journal.Major, journal.Minor, journal.Info
	keys, speech, sight := page.Needs{Keyboard: true}, page.Needs{Names: true}, page.Needs{Legibility: true}
	return map[string]barrier{
		trapRule: {page.Needs{}, major, "The keyboard is trapped at %s",
			"Neither Tab, Shift+Tab, Escape nor a button within reach gets the focus out (WCAG 2.1.2)."},
		"no-keyboard": {keys, major, "The keyboard cannot reach %s", "Make it a <button> or a link (WCAG 2.1.1)."},
		"no-key-action": {keys, major, "The keyboard cannot operate %s",
			"It takes the focus and listens for clicks, but Enter and Space do nothing. Make it a <button> (WCAG 2.1.1)."},
		"hover-only": {keys, minor, "Only a pointer can reveal %s",
			"A :hover rule shows it, and the focus does not. Add :focus-within, or a button that opens it (WCAG 2.1.1)."},
		"no-focus-ring": {keys, minor, "The focus does not show on %s",
			"The window looks the same with the focus on it as without. Give :focus-visible an outline (WCAG 2.4.7)."},
		"dialog-focus": {keys, minor, "The focus stays behind when %s opens",
			"Nor does Tab lead into it. Move the focus there, as a <dialog>'s showModal() does (WCAG 2.4.3)."},
		"dialog-leak": {keys, info, "Tab leaves the modal %s",
			"The focus goes on to the page behind it. Make that inert while the dialog is open."},
		"dialog-escape": {keys, info, "Escape does not close %s", "People expect it to."},
		"no-space-key": {keys, info, "Space does not press %s",
			`It is announced as a button, but works as a link. Drop role="button", or make it a <button>.`},
		"focus-order": {keys, info, "Tab moves backwards to %s", "Put the markup in the order in which it is shown (WCAG 2.4.3)."},
		leavingRule: {keys, info, "Choosing from %s leaves the page",
			"An arrow key can set it off before the wanted option is reached. Add a button (WCAG 3.2.2)."},

		"no-name": {speech, major, "A screen reader has no name for %s", "Give it text or an aria-label (WCAG 4.1.2)."},
		"no-label": {speech, major, "A screen reader has no label for %s",
			"Tie a <label> to it, or give it an aria-label (WCAG 4.1.2)."},
		"no-table-headers": {speech, minor, "A screen reader finds no headers in %s", "It has a caption or a head, but no <th> (WCAG 1.3.1)."},
		"placeholder-only": {speech, info, "Only a placeholder names %s", "The hint is gone once something is typed. Add a <label>."},
		"vague-link": {speech, info, "A link does not say where it leads: %s",
			"Screen readers list links without the text around them (WCAG 2.4.9)."},
		"file-link":     {speech, info, "A link does not say that it opens a file: %s", "Name the format in its text."},
		"repeated-link": {speech, info, "The same link is read out twice: %s", "Join it with the one before it."},
		"ungrouped-choices": {speech, info, "Nothing ties a question to the choices of %s",
			"Put them in a <fieldset> with a <legend> (WCAG 1.3.1)."},
		"no-legend":      {speech, info, "A group of fields has no name: %s", "Give it a <legend>."},
		"repeated-label": {speech, info, "Two fields sound the same: %s", "Reword a label, or put each in a named group (WCAG 2.4.6)."},
		"nested-table":   {speech, info, "A table lies inside another: %s", "A screen reader loses track of the headers. Split them."},
		"file-name-alt":  {speech, info, "An image is described by a file name: %s", "Say what it shows (WCAG 1.1.1)."},
		"fake-list": {speech, info, "A list is made of line breaks in %s",
			"Use <ul> or <ol>, so that it is announced as one (WCAG 1.3.1)."},
		"fake-heading": {speech, info, "What looks like a heading is none: %s",
			"Screen readers cannot jump to it. Use <h2> or the like (WCAG 1.3.1)."},
		"wrong-direction": {speech, info, "Text runs in the wrong direction in %s", `Set dir="auto" on it.`},

		"overflow":       {page.Needs{Reflow: true}, minor, "The page scrolls sideways because of %s", "Let it wrap or shrink (WCAG 1.4.10)."},
		"cut-text":       {sight, info, "Text is cut off in %s", "Let the box grow with its text (WCAG 1.4.4)."},
		"wide-prose":     {sight, info, "Each line needs scrolling sideways in %s", "Let the text wrap (WCAG 1.4.10)."},
		"small-text":     {sight, info, "Text is very small in %s", "Text below 11 px is hard to read."},
		"tight-lines":    {sight, info, "Lines run into each other in %s", "A line height of 1.5 is easier to follow (WCAG 1.4.8)."},
		"justified-text": {sight, info, "A passage is justified: %s", "Uneven gaps between words are hard to read when enlarged (WCAG 1.4.8)."},
		"long-capitals":  {sight, info, "A whole passage is in capitals: %s", "Words lose the shapes that they are known by."},
		"long-italics":   {sight, info, "A whole passage is in italics: %s", "Slanted letters are harder to tell apart."},
		"unmarked-link":  {sight, info, "A link looks like the text around it: %s", "Underline it."},
		"distant-label": {sight, info, "A label is far from its field: %s",
			"With a magnifier the two are not seen together. Put the label above it."},
	}
}

// Barriers turns what stands in a persona's way on the step's page into suspicions.
func Barriers(step Step, flaws []page.Flaw) []Suspicion {
	var suspicions []Suspicion
	rules := barrierRules()
	for _, flaw := range flaws {
		rule, known := rules[flaw.Rule]
		if !known {
			continue
		}
		suspicion := aboutFlaw(step, flaw, rule.severity)
		if flaw.Rule == "overflow" {
			suspicion.Kind, suspicion.ID = "layout", journal.IDOf("layout", flaw.Rule, flaw.Cause)
		}
		suspicion.Title = headline(strings.Replace(rule.title, "%s", flaw.Element, 1))
		suspicion.Evidence = strings.TrimSuffix(flaw.Element+": "+flaw.Measured, ": ") + "\n" + rule.advice
		suspicions = append(suspicions, suspicion)
	}
	return suspicions
}

// aboutFlaw is a suspicion that lacks only its words.
func aboutFlaw(step Step, flaw page.Flaw, severity journal.Severity) Suspicion {
	finding := journal.Finding{
		ID: journal.IDOf(accessKind, flaw.Rule, flaw.Cause), Kind: accessKind, Rule: flaw.Rule, Severity: severity,
		URL: step.Page.URL, Proof: journal.Unproven, Element: flaw.Element, Style: flaw.Style,
	}
	if kind := symptomOfRule(flaw.Rule); kind != "" && flaw.Selector != "" {
		finding.Symptom = &journal.Symptom{Kind: kind, Selector: flaw.Selector}
	}
	box, window := flaw.Box, step.Page.Viewport
	if box.Width > 0 && box.X >= 0 && box.Y >= 0 && box.X < float64(window.Width) && box.Y < float64(window.Height) {
		finding.Box = &box
	}
	return Suspicion{Finding: finding, OnLoad: step.Loaded, NeedsProof: flaw.Suspected, Disturbs: flaw.Suspected, selector: flaw.Selector}
}

func symptomOfRule(rule string) journal.SymptomKind {
	switch {
	case rule == "no-name" || rule == "no-label" ||
		slices.Contains([]string{"button-name", "link-name", "input-button-name", "select-name"}, rule):
		return journal.Unnamed
	case rule == "no-keyboard":
		return journal.Unfocusable
	case rule == "overflow":
		return journal.ScrollsAcross
	}
	return ""
}

// barriers looks once at each state of each page for what stands in the persona's way.
func (i *Inspector) barriers(ctx context.Context, tab *browser.Context, step Step) []Suspicion {
	needs := i.options.Needs
	if needs == (page.Needs{}) || !i.once(step, "barriers "+step.Page.URL+" "+step.State) {
		return nil
	}
	flaws, err := tab.Reader.Barriers(ctx, needs, step.opened()...)
	step.noteError(ctx, barrierChecks, err)
	if i.options.Axe != "" && step.Seeking == nil {
		flaws = slices.DeleteFunc(flaws, func(flaw page.Flaw) bool { return flaw.Rule == "no-name" || flaw.Rule == "no-label" }) // axe-core's
	}
	return Barriers(step, flaws)
}
