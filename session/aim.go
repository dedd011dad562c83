package session

import (
	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/journal"
)

// recentPictures bounds the memory that they take.
const recentPictures = 64

// pictures remembers the latest pages of which there is a picture, so that a
// step's target can be shown without taking another.
type pictures []pictured

type pictured struct {
	page                   *browser.Page
	url, state, screenshot string
}

func (a *pictures) add(step journal.Step, page *browser.Page) {
	if step.Screenshot != "" {
		*a = append((*a)[max(len(*a)-recentPictures+1, 0):], pictured{page: page, url: step.URL, state: step.State, screenshot: step.Screenshot})
	}
}

// aim finds the action's target in the latest picture of the page that the
// previous step ended on. It is nil if no picture shows the target.
func (a *pictures) aim(action browser.Action, previous journal.Step) *journal.Aim {
	for i := len(*a) - 1; i >= 0; i-- {
		p := (*a)[i]
		if p.url != previous.URL || p.state != previous.State {
			continue
		}
		if control, found := controlOf(action, p.page); found && control.InView {
			return &journal.Aim{Screenshot: p.screenshot, Box: control.Box}
		}
	}
	return nil
}
