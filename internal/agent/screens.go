package agent

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/plan"
)

// A few screens are a help to a small model, and many a distraction.
const maxScreens, maxScreenFields = 5, 4

// atlas offers the model the mapped screens that its task speaks of. They are
// numbered on from the page's controls, so that going to one is a click like any other.
type atlas struct {
	// known holds those screens, the likeliest first.
	known []explore.MappedScreen
	// offered are those of the latest prompt, and firstID is the number of the first.
	offered []explore.MappedScreen
	firstID int
	// sought is the address of the one that the latest action goes to.
	sought string
	// holdsInput is set while a load would lose what the model has entered.
	holdsInput bool
}

func newAtlas(screens []explore.MappedScreen, task string) atlas {
	screens = slices.DeleteFunc(slices.Clone(screens), func(s explore.MappedScreen) bool { return isOfAnotherRecord(s, task) })
	texts := make([]string, len(screens))
	for i, s := range screens {
		texts[i] = s.Title + " " + path(s.URL) + " " + strings.Join(s.Fields, " ")
	}
	worth := map[string]float64{}
	for i, match := range relevance(task, texts) {
		worth[screens[i].URL] = match
	}
	screens = slices.DeleteFunc(screens, func(s explore.MappedScreen) bool { return worth[s.URL] == 0 })
	slices.SortStableFunc(screens, func(a, b explore.MappedScreen) int { return cmp.Compare(worth[b.URL], worth[a.URL]) })
	return atlas{known: screens}
}

// isOfAnotherRecord reports whether the address has a part that varies, and that the
// task does not name. The map has whichever record came first, and the task must not edit that.
func isOfAnotherRecord(s explore.MappedScreen, task string) bool {
	fixed := page.Words(s.Template)
	return slices.ContainsFunc(page.Words(path(s.URL)), func(word string) bool {
		return !slices.Contains(fixed, word) && !mentions(task, word)
	})
}

// offer words the likeliest screens but this one. One that a listed link leads to has
// that link's number, and is worth a line only for its fields, of which a link says nothing.
func (a *atlas) offer(current *page.Page, listed []page.Control) (lines []string) {
	a.offered, a.firstID = nil, len(current.Controls)+1
	for _, s := range a.known[:min(len(a.known), maxScreens)] {
		id, link := a.firstID+len(a.offered), slices.IndexFunc(listed, leadsTo(s))
		switch {
		case a.holdsInput || s.URL == urlshape.Page(current.URL) || link >= 0 && len(s.Fields) == 0:
			continue
		case link >= 0:
			id = listed[link].ID
		default:
			a.offered = append(a.offered, s)
		}
		line := fmt.Sprintf("[%d] %s at %s", id, quote(s.Title, maxName/2), path(s.URL))
		if len(s.Fields) > 0 {
			line += " with fields " + plain(strings.Join(s.Fields[:min(len(s.Fields), maxScreenFields)], ", "), maxName)
		}
		lines = append(lines, line)
	}
	return lines
}

func leadsTo(s explore.MappedScreen) func(page.Control) bool {
	return func(c page.Control) bool { return c.Href != "" && urlshape.Page(c.Href) == s.URL }
}

func (a *atlas) ids() (ids []int) {
	for i := range a.offered {
		ids = append(ids, a.firstID+i)
	}
	return ids
}

// choose gives the way to the screen that an action names by its number or its address, if it names one.
func (a *atlas) choose(asked reply.Action) (plan.Choice, bool) {
	for i, s := range a.offered {
		isAimedAt := asked.On.ID == a.firstID+i && (asked.Verb == reply.Click || asked.Verb == reply.Navigate || asked.Verb == reply.Select)
		if isAimedAt || asked.Verb == reply.Navigate && asked.Text == path(s.URL) {
			// The app may have dropped the screen since, which is then no finding.
			return plan.Choice{Action: page.Action{Kind: page.Navigate, Text: s.URL}, Remembered: true, State: s.State}, true
		}
	}
	return plan.Choice{}, false
}

// observe takes in a step from before. It reports whether that went to a screen which the app no longer has.
func (a *atlas) observe(step outcome, before *page.Page) (isGone bool) {
	sought, current := a.sought, step.page
	a.sought = ""
	if before == nil || before.Document != current.Document || before.Traces != current.Traces {
		a.holdsInput = false
	} else if field, found := step.target(); found && reply.Verb(step.Action.Kind).Fills() && !form.IsSearch(field) {
		a.holdsInput = true
	}
	forbidden := page.Where(current.Controls, func(c page.Control) bool { return c.Forbidden != "" })
	isGone = sought != "" && (step.Failed || current.Status >= http.StatusBadRequest)
	hasMoved := isGone || urlshape.Page(current.URL) != sought
	a.known = slices.DeleteFunc(a.known, func(s explore.MappedScreen) bool {
		return hasMoved && s.URL == sought || slices.ContainsFunc(forbidden, leadsTo(s))
	})
	return isGone
}
