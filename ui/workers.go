package ui

import (
	"cmp"
	"fmt"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// crew follows the workers of a run, whose steps interleave.
type crew struct {
	workers map[int]*worker
	// watched is the one in the preview, which would flicker if it showed each step's page.
	watched *worker
}

type worker struct {
	url          string
	atMS, tookMS int64
	// shot is the picture of its page, and aim the one with its latest step's target.
	shot, aim shot
	log       *pageLog
}

// isIdleAt allows for a slow app, in which every worker takes long over a step.
func (w *worker) isIdleAt(step *journal.Step) bool {
	const leastMS, steps = 2000, 4
	return step.AtMS-w.atMS > max(leastMS, steps*step.TookMS, steps*w.tookMS)
}

// add moves the step's worker, and returns it. known is an earlier picture of its new page, if any.
func (c *crew) add(step *journal.Step, known shot, log *pageLog) *worker {
	if c.workers == nil {
		c.workers = map[int]*worker{}
	}
	w := c.workers[step.Worker]
	if w == nil {
		w = &worker{}
		c.workers[step.Worker] = w
	}
	w.aim, w.shot = aimOf(step, w.url), cmp.Or(known, w.shot)
	if step.Screenshot != "" {
		w.shot = shotOf(step)
	} else if step.URL == w.url {
		w.shot = cmp.Or(w.aim, w.shot) // no picture is nearer to the page now
	}
	w.url, w.atMS, w.tookMS, w.log = step.URL, step.AtMS, step.TookMS, log
	if c.watched == nil || c.watched.isIdleAt(step) && w.shot.path != "" {
		c.watched = w
	}
	return w
}

// inView is the watched worker, or a blank one before the first step.
func (c *crew) inView() worker { return *cmp.Or(c.watched, &worker{}) }

// places holds the pages on which a worker is busy.
func (c *crew) places(latest *journal.Step) map[string]bool {
	places := map[string]bool{}
	for _, w := range c.workers {
		if !w.isIdleAt(latest) {
			places[w.url] = true
		}
	}
	return places
}

// lane names the worker of a step, from 1, once there are several. It is 0 until then.
func (c *crew) lane(step *journal.Step) int {
	if len(c.workers) < 2 {
		return 0
	}
	return step.Worker + 1
}

// laneTag gives each worker a colour, so that the eye can follow it down the steps.
func laneTag(theme themes.Theme, lane int) string {
	if lane < 1 {
		return ""
	}
	colours := []themes.Colour{theme.Accent, theme.Link, theme.Good, theme.Thought}
	return " " + colours[(lane-1)%len(colours)].Paint(fmt.Sprintf("w%d", lane))
}
