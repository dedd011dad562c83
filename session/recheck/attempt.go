package recheck

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/play"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// attempt is one replay of a finding's steps.
type attempt struct {
	finding *journal.Finding
	player  *play.Player
	// visited is set once the finding's page has shown.
	visited bool
	// obstacle says what kept the replay from being a fair test.
	obstacle string
	halted   bool
}

// learn takes in the last step, and reports whether it raised the finding.
func (a *attempt) learn(turn plan.Turn, known map[string]bool) bool {
	finding, last := a.finding, turn.Last
	for _, raised := range turn.Raised {
		// A rebuild can give the function that throws another name.
		if raised.ID == finding.ID || !known[raised.ID] && raised.Kind == finding.Kind && raised.Title == finding.Words() {
			return true
		}
		if !known[raised.ID] && raised.Severity.Rank() <= journal.Major.Rank() {
			a.obstacle = cmp.Or(a.obstacle, "another error came up on the way: "+raised.Title)
		}
	}
	if turn.Restarted && (a.player.Given() > 1 || last.Failed || turn.Setback != plan.LoginLost) {
		a.halt(fmt.Sprintf("%s on the way", turn.Setback))
	}
	a.visited = a.visited || urlshape.Of(last.URL) == urlshape.Of(finding.URL)
	if last.Failed {
		a.player.Failed(last.Action, last.Result)
		a.obstacle = cmp.Or(a.obstacle, a.player.Obstacle())
	}
	for _, event := range last.Events {
		switch {
		case event.Kind == page.WriteHeld && !event.Telemetry && finding.Writes:
			a.halt(fmt.Sprintf("its steps send %s, which was held; add --allow-writes or --allow-request", event.Text))
		case event.Induced && finding.Symptom != nil && resembles(event, *finding.Symptom):
			a.obstacle = cmp.Or(a.obstacle, "the same error showed, but after a request that was held or blocked")
		case event.Kind == page.HTTPError && !event.Induced && !event.ThirdParty &&
			isTurnedAway(event.Status) && finding.Symptom != nil && isFor(event, *finding.Symptom):
			a.obstacle = cmp.Or(a.obstacle, fmt.Sprintf("%s %s now answers %d", event.Method, event.URL, event.Status))
		case event.Kind == page.RequestFailed && !event.Induced && !event.ThirdParty:
			a.obstacle = cmp.Or(a.obstacle, fmt.Sprintf("%s %s got no answer (%s)", event.Method, event.URL, event.Text))
		}
	}
	return false
}

func resembles(event page.Event, symptom journal.Symptom) bool {
	return symptom.Text != "" && strings.Contains(event.Text, symptom.Text) ||
		event.Status == symptom.Status && isFor(event, symptom)
}

// isFor reports whether the event is about the request that the symptom is about.
func isFor(event page.Event, symptom journal.Symptom) bool {
	return symptom.URL != "" && urlshape.Of(event.URL) == urlshape.Of(symptom.URL)
}

// isTurnedAway is for the answers that come before the app's own work. To refuse bad input, by contrast, may be the fix.
func isTurnedAway(status int) bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, status)
}

func (a *attempt) halt(obstacle string) { a.obstacle, a.halted = cmp.Or(a.obstacle, obstacle), true }

// next gives the next action, or false when the replay is over.
func (a *attempt) next(current *page.Page) (plan.Choice, bool) {
	move, more := a.player.Next(current)
	a.obstacle = cmp.Or(a.obstacle, a.player.Obstacle())
	choice := plan.Choice{Action: move.Action, By: plan.ByScript, Afresh: move.IsFirst,
		Passing: !move.IsLast, Thought: "rechecking: " + a.finding.Title}
	if move.WaitsFor.Locator != nil {
		choice.Thought = "for " + move.WaitsFor.String()
	}
	if move.IsLast {
		choice.Seeking = a.finding
	}
	return choice, more && !a.halted
}

// doubt says why the finding may still be there although the replay did not raise it, or gives "".
func (a *attempt) doubt(page *page.Page) string {
	switch {
	case a.obstacle != "":
		return a.obstacle
	case page.Status == 0:
		return page.URL + " did not load"
	case page.Status >= http.StatusBadRequest:
		return fmt.Sprintf("%s answers %d", page.URL, page.Status)
	case page.AsksForPassword() && !a.finding.AtPassword:
		return page.URL + " asks for a login; pass the one that the run had"
	case !a.visited:
		return fmt.Sprintf("its steps lead to %s, not to %s", page.URL, a.finding.URL)
	case page.Text == "" && len(page.Controls) == 0:
		return page.URL + " is blank"
	}
	return ""
}
