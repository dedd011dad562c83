package ui

import (
	"cmp"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// shot is a screenshot, or the words of a page that has none, and the step at which it was taken.
type shot struct {
	step   int
	url    string
	path   string
	target page.Box
	// before is set for the page as it was before that step.
	before bool
	// log is that of the step that the shot is shown for, which may be a later one.
	log *pageLog
}

func shotOf(step *journal.Step) shot {
	at := shot{step: step.N, url: step.URL, path: step.Screenshot}
	if step.Box != nil {
		at.target = *step.Box
	}
	return at
}

// aimOf gives an earlier picture with the step's target, unless its own has it.
func aimOf(step *journal.Step, from string) shot {
	if step.Aim == nil || step.Box != nil {
		return shot{}
	}
	return shot{step: step.N, before: true, url: from, path: step.Aim.Screenshot, target: step.Aim.Box}
}

// album holds the latest shot of each address, and of each of its states, for the steps that have none.
type album map[albumKey]shot

type albumKey struct {
	url, state string
	// isPicture stands in place of a state, for the address's latest screenshot.
	isPicture bool
}

func (a album) add(step *journal.Step) {
	taken := shot{step: step.N, url: step.URL, path: cmp.Or(step.Screenshot, step.Words)}
	if taken.path != "" {
		a[albumKey{url: step.URL, state: step.State}] = taken
	}
	if step.Screenshot != "" {
		a[albumKey{url: step.URL, isPicture: true}] = taken
	}
}

func (a album) pictureOf(url string) shot { return a[albumKey{url: url, isPicture: true}] }

// pageOf gives what comes nearest to the page after the step, and never another page.
func (a album) pageOf(step *journal.Step) shot {
	if step.Screenshot != "" {
		return shotOf(step)
	}
	return cmp.Or(a[albumKey{url: step.URL, state: step.State}], a.pictureOf(step.URL), shot{step: step.N, url: step.URL})
}
