package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func deadControlCheck() *Check {
	return &Check{
		Kind: "dead-control", Page: judgePress, stage: beforeLooking,
		Doc: "A click does nothing. Major for a button without a handler; minor for a link, or a handler that has no effect.",
	}
}

var (
	// mayBeDone matches the name of a control that has nothing to do when things already are as it would make them.
	mayBeDone = lazyregexp.New(`(?i)\b(clear|reset|restore|revert|discard|cancel|close|dismiss|` +
		`stop|pause|mute|undo|redo|refresh|reload|retry|sync|update|apply|save|filter|sort|search|` +
		`prev(ious)?|next|back|forward|first|last|newer|older|top|bottom|up|down|left|right|` +
		`zoom|fit|cent(er|re)|today|now|home|all|none|default|selected|mark|collapse|expand|` +
		`(de|in)crease|(de|in)crement|minus|plus|remove|delete|shuffle|random|` +
		`bold|italic|(in|out)dent|paste|cut|share|upload)\b|^[^\pL]*$|^.{1,2}$`)
	// takesInput matches the name of a control that uses what a field holds.
	takesInput = lazyregexp.New(`(?i)\b(add|go|ok|send|submit|post|create|find|look|join|subscribe|` +
		`comment|reply|check|calculate|convert|continue|sign|log|invite|ask|run|copy|upload|set)\b`)
	// commands matches the name of a control that does something each time, and so is not one of several choices.
	commands = lazyregexp.New(`(?i)^\W*(export|print|share|download|copy|add|new|create|open|` +
		`show|view|compare|calculate|generate|submit|send|load|toggle|edit|start|play|import|` +
		`upload|subscribe|book|buy|check|get|learn|read|preview|continue|join|invite|contact|run)\b`)
	toTop           = lazyregexp.New(`(?i)\btop\b|^(go |scroll |back |arrow |chevron )?up$|^[↑⬆▲^]`)
	placeholderLink = lazyregexp.New(`(?i)^\s*(#[!0]?|javascript:.*)?\s*$`)
)

// pressedInVain returns the control that the step clicked, if the page shows no sign of it.
func (s Step) pressedInVain() (page.Control, bool) {
	control := s.Operated
	isPress := slices.Contains([]string{"button", "link", "tab", "menuitem", "switch"}, control.Role)
	if !isPress || s.Loaded || len(s.Events) > 0 || len(s.Page.Notices) > 0 || len(s.Page.Tabs) != len(s.Before.Tabs) {
		return control, false
	}
	// An assignment such as localStorage.cart = 1 calls nothing that the page could watch.
	if s.Page.Traces.Stored != s.Before.Traces.Stored {
		return control, false
	}
	// A link to the page itself has arrived, and one to mail or a phone is not the page's to handle.
	if link := control.Href; link != "" && !strings.HasPrefix(link, "javascript:") {
		if !strings.HasPrefix(link, "http") || link == urlshape.Page(s.Page.URL) {
			return control, false
		}
	}
	if len(s.Page.Controls) != len(s.Before.Controls) || withoutDigits(s.Page.Text) != withoutDigits(s.Before.Text) {
		return control, false
	}
	return s.Page.Find(control.Locator)
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}

// controlID is the same for a control on every page and in every row.
func controlID(control page.Control, element browser.Suspect) string {
	name := withoutDigits(control.Name + control.Icon)
	if element.Repeats && !element.Shared {
		name, _, _ = strings.Cut(name, " ") // the rest names the row
	}
	return journal.IDOf("dead-control", control.Role, name, element.Signature)
}

// deadControl judges a control whose press nothing followed.
func deadControl(step Step, control page.Control, still browser.Stillness) []Suspicion {
	if still.MissingTarget != "" && !still.Hooked && !still.Handled && !still.Ticked && !still.Current {
		suspicion := strayAnchor(step, browser.Reference{Suspect: still.Suspect, Target: still.MissingTarget})
		if still.Delegated {
			suspicion.Severity = journal.Info // a script may know the place by another name
		}
		return []Suspicion{suspicion}
	}
	severity, why := deadness(control, still)
	if severity == "" {
		step.drop("dead control "+control.String(), why)
		return nil
	}
	name := step.nameOf(still.Suspect)
	finding := journal.Finding{
		ID: controlID(control, still.Suspect), Kind: "dead-control", Severity: severity, Title: deadControlLead + name,
		Evidence: "A click on " + still.Element + " changes nothing on the page, sends no request and stores nothing. " + why,
		Symptom:  &journal.Symptom{Kind: journal.DoesNothing},
	}
	if why == isDummy {
		finding.ID, finding.Title = journal.IDOf("dead-control", "placeholders"), "Placeholder controls that do nothing, such as "+name
	}
	return []Suspicion{step.guessAbout(still.Suspect, finding)}
}

const isDummy = "It has no handler, like others on its page, so it may be a placeholder."

// isAmongDummies reports whether a control without a handler looks like one of
// a template's many, and not like the one that an app has lost.
func isAmongDummies(isLink bool, still browser.Stillness) bool {
	const several, many = 3, 8
	if isLink {
		return still.IdleLinks >= several && !still.Named || still.Wired == 0
	}
	return !still.Named && (still.Idle >= several && still.Idle > still.Wired || still.IdleLinks >= many)
}

// deadness gives the severity of a still control with the reason. There is none if it may have had nothing to do.
func deadness(control page.Control, still browser.Stillness) (journal.Severity, string) {
	isLink := control.Role == "link"
	if still.Current || control.Checked && control.Role != "switch" || control.Type == "reset" ||
		isLink && strings.HasPrefix(still.Href, "#") && !placeholderLink.MatchString(still.Href) && !still.Hooked {
		return "", "it is the current choice, a reset, or a link within the page"
	}
	name := strings.TrimSpace(control.Name + " " + strings.ReplaceAll(control.Icon, "-", " "))
	if still.Href == "#" && toTop.MatchString(name) {
		return "", "the browser goes to the top by itself"
	}
	isCommand := commands.MatchString(name)
	isChoice := still.Peers > 0 && !isCommand
	unwired := !still.Handled && !still.Hooked
	// Where nothing listens, or the other controls have handlers of their own, this one's is missing.
	missing := unwired && (!still.Delegated || still.Wired >= still.Idle)
	awaitsInput := still.EmptyField == "beside" || still.EmptyField != "" && (takesInput.MatchString(name) || control.Type == "submit")

	isTemplate := unwired && isAmongDummies(isLink, still)
	switch {
	case isChoice && still.StandsOut && (!unwired || still.Wired > 0):
		return "", "it stands out from its peers, as the current choice does"
	case !missing && still.Headed && (still.Entry || !isCommand):
		return "", "what it opens is on show already"
	case !missing && (still.Ticked || still.Held || awaitsInput || mayBeDone.MatchString(name) && !isTemplate):
		return "", "its handler may have had nothing to do"
	case isTemplate && placeholderLink.MatchString(still.Href):
		return journal.Info, isDummy
	case still.Threw:
		return journal.Info, "A script failed as the page started, which may be the cause."
	case missing && !isLink:
		return journal.Major, "It has no click handler."
	case missing:
		return journal.Minor, "It has no click handler."
	case isLink && !placeholderLink.MatchString(still.Href) && !still.Hooked:
		return journal.Minor, "A script keeps the link from being followed."
	case isChoice || !isCommand && (isLink || still.Entry || control.Type == "submit"):
		return journal.Info, "It may be a choice that is in force already."
	}
	return journal.Minor, "Its handler is missing or has no effect."
}

// judgePress looks for a reaction to a click that the page shows no sign of.
func judgePress(p *Pass) error {
	i, step := p.inspector, p.Step
	isWanted := step.Seeking == nil ||
		slices.ContainsFunc(step.Seeking, func(sought journal.Finding) bool { return sought.Kind == "dead-control" })
	if step.Action.Kind != page.Click || step.Failed || step.Before == nil || !isWanted {
		return nil
	}
	var still *browser.Stillness
	control, inVain := step.pressedInVain()
	if inVain {
		var patience time.Duration
		if step.Seeking != nil {
			patience = reactionPatience
		}
		var err error
		if still, err = p.tab.Reader.Stillness(p.ctx, control, patience); err != nil {
			return err
		}
	}
	// A handler that has worked at another time, or has led here from another page, has nothing to do now.
	// A toggle may swap its icon, so its handler says more.
	leads := "works " + step.Operated.Shape + step.Operated.Role + " " + step.Operated.Name + cmp.Or(step.Operated.Code, step.Operated.Icon)
	works := leads + " on " + endpointOf(step.Before.URL)
	switch {
	case still == nil && step.Loaded:
		i.remember(leads + " on " + endpointOf(step.Page.URL))
	case still == nil:
		i.remember(works)
	case !i.hasSeen(works) || !still.Handled && !still.Hooked && !still.Delegated:
		p.add(deadControl(step, control, *still)...)
	default:
		step.drop("dead control "+control.String(), "its handler has worked at another time")
	}
	return nil
}
