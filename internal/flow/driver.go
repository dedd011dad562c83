package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// driver takes a flow's steps. After an error it does nothing more, and its page is blank.
type driver struct {
	writer plan.Writer
	err    error
	// page and content are what shows now.
	page    *page.Page
	content *page.Content
	// actions are those of the experiment so far, and raised what the checks have made of them.
	actions []page.Action
	raised  []journal.Finding
	// film has a picture after each of the actions, if filmAs begins their names.
	film   []string
	filmAs string
	// afresh has the next address opened in a new context.
	afresh bool
}

func newDriver(d plan.Driver) *driver {
	return &driver{writer: d.(plan.Writer), page: &page.Page{}, content: &page.Content{}}
}

// do makes a step that writes nothing, and waits for what that has started. It reports whether it could be done.
func (d *driver) do(action page.Action) bool {
	look := &guard.Permit{}
	step := d.step(action, look)
	isAtWork := d.page.Pending && action.Kind != page.Type && (action.Kind != page.Click || step.Before.Text == d.page.Text)
	if !step.Failed && isAtWork {
		d.step(page.Action{Kind: page.Wait}, look)
	}
	return !step.Failed
}

func (d *driver) step(action page.Action, permit *guard.Permit) page.Step {
	choice := plan.Choice{Action: action, Permit: permit, Passing: action.Kind == page.Type}
	if action.Kind == page.Navigate {
		choice.Afresh, d.afresh = d.afresh, false
	}
	var step page.Step
	if d.err == nil {
		step, d.err = d.writer.Choose(choice)
	}
	if d.err == nil {
		d.page = step.Page
		d.content, d.err = d.writer.Content()
	}
	if d.err != nil {
		d.page, d.content = &page.Page{}, &page.Content{}
		return page.Step{Failed: true, Before: d.page, Page: d.page}
	}
	if !step.Failed {
		d.actions = append(d.actions, d.writer.Turn().Last.Action)
		d.takeFrame()
	}
	for _, raised := range d.writer.Turn().Raised {
		d.giveSteps(&raised)
		d.raised = append(d.raised, raised)
	}
	return step
}

func (d *driver) takeFrame() {
	n := len(d.actions)
	d.film = d.film[:min(len(d.film), n-1)]
	if d.filmAs == "" || len(d.film) < n-1 {
		return
	}
	if picture := d.writer.Picture(fmt.Sprintf("%s-%d.jpg", d.filmAs, d.writer.Turn().Last.N)); picture != "" {
		d.film = append(d.film, picture)
	}
}

// giveSteps gives a finding the actions so far, with their pictures if each has one.
func (d *driver) giveSteps(finding *journal.Finding) {
	finding.SetActions(slices.Clone(d.actions))
	if len(d.film) == len(d.actions) {
		finding.Film = slices.Clone(d.film)
	}
}

// press is what came of an action that may write.
type press struct {
	// before is the page that it was done on.
	before *page.Page
	sent   []guard.Request
	// held says why a write was held, and status is that of one which the app refused.
	held   string
	status int
	// failure says why the action could not be done.
	failure string
	// news are the lines that it has brought up, if only for a moment.
	news, notices    []string
	asked, hasStored bool
	// hasStoredMore tells a record that is kept from a draft that is thrown away.
	hasStoredMore bool
}

// press keeps the permit until the page's timers have run out, since an app may wait for Undo before it writes. isOver spares that.
func (d *driver) press(action page.Action, permit *guard.Permit, isOver func(press) bool) (p press) {
	const mostWaits = 2
	p.before = d.page
	for _, control := range d.page.Controls {
		permit.Seen += control.Href + " "
	}
	permit.Seen += d.page.URL + strings.Join(slices.Collect(maps.Values(d.writer.Replies())), " ")
	for waits := 0; waits == 0 || d.page.Pending && waits <= mostWaits && (len(p.sent) == 0 || waits == 1) && !isOver(p); waits++ {
		step := d.step(action, permit)
		p.sent, p.held = permit.Outcome()
		p.note(step)
		action = page.Action{Kind: page.Wait}
	}
	if len(p.sent) > 0 && p.held == "" && d.page.Text == p.before.Text && d.page.Document == p.before.Document { // it may be slow
		p.note(d.step(action, permit))
	}
	p.hasStored = d.page.Traces.Stored != p.before.Traces.Stored
	p.hasStoredMore = d.page.Traces.StoredSize > p.before.Traces.StoredSize
	return p
}

func (p *press) note(step page.Step) {
	if step.Failed {
		p.failure = step.Result
	}
	for _, line := range slices.Concat(step.Page.Notices, strings.Split(step.Page.Text, "\n")) {
		if !strings.Contains(p.before.Text, line) && !slices.Contains(p.news, line) {
			p.news = append(p.news, line)
		}
	}
	p.news, p.notices = append(p.news, step.Page.Notices...), append(p.notices, step.Page.Notices...)
	for _, event := range step.Events {
		switch {
		case event.IsHeld() && p.held == "":
			p.held = "nothing says that it makes a record, so " + event.Text + " was held"
		case event.Kind == page.HTTPError && slices.ContainsFunc(p.sent, func(r guard.Request) bool {
			return r.Method == event.Method && strings.Contains(event.URL, r.URL.Path)
		}):
			p.status = event.Status
		case event.Kind == page.Dialog:
			p.asked, p.news = true, append(p.news, event.Text)
		}
	}
}

func (d *driver) showsDialog() bool {
	return slices.ContainsFunc(d.page.Controls, func(c page.Control) bool { return strings.Contains(c.Container, "dialog") })
}

func (d *driver) isAt(address string) bool {
	return urlshape.Screen(d.page.URL) == urlshape.Screen(address)
}

// closeDialog leaves a dialog or a menu without saving.
func (d *driver) closeDialog() {
	if !d.showsDialog() {
		return
	}
	if cancel, found := first(d.page.Controls, isCancel); found {
		d.do(click(cancel))
	} else {
		d.do(page.Action{Kind: page.Key, Text: "Escape"})
	}
}

// walkTo goes to an address without loading it, which would lose what an app keeps in its page.
func (d *driver) walkTo(address string) bool {
	const mostBack = 3
	d.closeDialog()
	for back := 0; !d.isAt(address) && back <= mostBack && d.err == nil; back++ {
		link, found := first(d.page.Controls, func(c page.Control) bool {
			return c.Href != "" && c.Forbidden == "" && urlshape.Screen(c.Href) == urlshape.Screen(address)
		})
		if found && d.do(click(link)) && d.isAt(address) {
			break
		}
		if !d.do(page.Action{Kind: page.Back}) || !strings.HasPrefix(d.page.URL, "http") {
			break
		}
	}
	return d.isAt(address)
}

// follow does the actions of a way whose controls show, until it has arrived.
func (d *driver) follow(actions []page.Action, hasArrived func() bool) bool {
	for _, action := range actions {
		if hasArrived() {
			break
		}
		if _, shows := d.page.TargetOf(action); shows || action.On.Locator == nil {
			d.do(action)
		}
	}
	return hasArrived()
}

// brought lists the controls that were not on an earlier page.
func (d *driver) brought(before *page.Page) []page.Control {
	return page.Where(d.page.Controls, func(c page.Control) bool {
		return before.Document != d.page.Document || !slices.ContainsFunc(before.Controls, func(old page.Control) bool {
			return old.Locator == c.Locator && old.Row == c.Row
		})
	})
}
