package session

import (
	"context"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/compare"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/plan"
)

// worker is one browser context at work. A scan has several, and each replay
// has one of its own. One goroutine uses it at a time.
type worker struct {
	// printed is what the server printed during the latest step.
	printed string
	session *Session
	// number is 0 for the worker that opened the start page.
	number  int
	context *browser.Context
	last    journal.Step
	// lastBy chose that step, raised is what the checks made of it, and probes what they propose for its page.
	lastBy plan.Chooser
	raised []journal.Finding
	probes []plan.Probe
	// checked is the context's latest step, as the checks have it.
	checked check.Step
	// done is that step as it was made, and sight its sight once that has been taken.
	done  page.Step
	sight *compare.Sight
	// setback is as in plan.Turn.
	setback plan.Setback
	loads   int
	// isAside is set from a step that a comparison will not follow, until an address is opened.
	isAside bool
	// walked is the context of the walk's latest move. One that has only lost its page keeps what it has stored.
	walked *browser.Context
	// outages counts those that had ended when its page was loaded.
	outages int32
	// isDisturbed is set once it has met a crash, or what may have been an outage too short to confirm.
	isDisturbed bool

	// acting is the action under way, if any.
	acting      page.Action
	actingSince time.Time
	// isPictured is set if what it leads to is sure to be pictured.
	isPictured bool
	permit     *guard.Permit

	camera   camera
	pictures pictures
	trail    prove.Trail
	habits   persona.Habits
}

func (s *Session) newWorker(number int, context *browser.Context) *worker {
	w := &worker{session: s, number: number}
	if !s.mode.isScripted {
		w.habits.Traits = s.options.who.Traits
	}
	w.use(context)
	return w
}

func (w *worker) use(context *browser.Context) {
	w.context, w.trail, w.outages = context, prove.Trail{}, w.session.outage.ended.Load()
	w.checked = check.Step{}
	w.camera = camera{context: context, dir: w.session.dir}
}

// currentContext is for those who outlast a context, which a setback replaces.
func (w *worker) currentContext() *browser.Context { return w.context }

// startAfresh swaps the worker's context for a new one.
func (w *worker) startAfresh(ctx context.Context) error {
	fresh, err := w.session.newContext(ctx, w.session.guard)
	if err != nil {
		return err
	}
	used := w.context
	w.use(fresh)
	_ = used.Close() // the guard stays on a context that cannot be closed
	return nil
}

// perform guards, acts, settles and observes.
func (w *worker) perform(ctx context.Context, action page.Action) (page.Step, error) {
	done, err := w.do(ctx, action)
	if err == nil {
		err = w.loadAsForVisitor(ctx, &done)
	}
	if err == nil {
		w.session.guard.Saw(done.Page.Text)
	}
	return done, err
}

// mayPictureEarly is false where checks for a persona's needs move the focus and scroll, which a picture taken beside them would show.
func (w *worker) mayPictureEarly() bool {
	return w.session.options.who.Needs(w.context.Viewport()) == page.Needs{}
}

func (w *worker) do(ctx context.Context, action page.Action) (page.Step, error) {
	w.camera.forget()
	w.acting, w.actingSince = action, time.Now()
	do := w.context.Do
	if w.isPictured && w.mayPictureEarly() {
		do = w.context.DoAndPicture
	}
	done, err := do(ctx, action)
	if err == nil {
		w.acting = page.Action{}
	}
	return done, err
}

func (w *worker) look(ctx context.Context) (*page.Page, error) {
	w.camera.forget()
	w.checked = check.Step{}
	return w.context.Observe(ctx)
}

// content is what the latest step's page shows. The checks may have read it already.
func (w *worker) content(ctx context.Context) (*page.Content, error) {
	return w.checked.Read(ctx, w.context)
}

// forChecks takes the step as the context's latest, and gives it as the checks take it.
func (w *worker) forChecks(done page.Step) check.Step {
	w.checked, w.done, w.sight = w.checked.Then(done), done, nil
	w.checked.Template = w.session.templates.Of(done.Page)
	w.checked.State = explore.StateOf(done.Page, w.checked.Template)
	return w.checked
}

func (w *worker) savePicture(ctx context.Context, name string) string {
	saved, _ := w.camera.saveAs(ctx, name) // a full disk ends the run at its next record
	return saved
}

func (w *worker) replies(ctx context.Context) map[string]string {
	bodies := map[string]string{}
	replies, _ := w.context.Replies(ctx) // a page that has gone has none
	for _, reply := range replies {
		bodies[reply.URL] = reply.Body
	}
	return bodies
}
