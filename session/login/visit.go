package login

import (
	"context"
	"net/url"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
)

// visit is a context of the login's own. Nothing that it sees is recorded.
type visit struct {
	context *browser.Context
	guard   *guard.Guard
	page    *page.Page
	// events are those since the caller last cleared them.
	events []page.Event
	// trail is what has been done since an address was last opened, without the waits.
	trail []page.Action
}

func openVisit(ctx context.Context, b *browser.Browser, options browser.ContextOptions) (*visit, error) {
	opened, err := b.NewContext(ctx, options)
	if err == nil {
		opened.KeepRealTime() // a sign-in form may time its visitor
	}
	return &visit{context: opened, guard: options.Guard}, err
}

func (v *visit) close() { _ = v.context.Close() } // the guard stays on a context that cannot be closed

// do acts and observes. failure is why the action could not be done, or "".
func (v *visit) do(ctx context.Context, action page.Action) (failure string, err error) {
	action = v.context.WithHandles(ctx, action)
	step, err := v.context.Do(ctx, action)
	if err != nil {
		return "", err
	}
	v.page, v.events = step.Page, append(v.events, step.Events...)
	if step.Failed {
		return step.Result, nil
	}
	if action.Kind != page.Wait {
		v.trail = append(v.trail, action)
	}
	return "", nil
}

// Unreachable is the error for a page that did not load at all.
type Unreachable struct{ URL, Reason string }

func (u *Unreachable) Error() string { return "cannot open " + u.URL + ": " + u.Reason }

func (v *visit) open(ctx context.Context, address string) error {
	v.events, v.trail = nil, nil
	failure, err := v.do(ctx, page.Action{Kind: page.Navigate, Text: address})
	// A refused or stopped navigation is an answer.
	if failure != "" && len(signsOfSignOut(v.page, v.events)) == 0 {
		return &Unreachable{address, failure}
	}
	return err
}

func (v *visit) wait(ctx context.Context) error {
	_, err := v.do(ctx, page.Action{Kind: page.Wait})
	return err
}

func (v *visit) isOnApp() bool {
	u, err := url.Parse(v.page.URL)
	return err == nil && v.guard.IsApp(u)
}

// shows reports whether the page has the text, or an element that it selects.
func (v *visit) shows(ctx context.Context, marker string) (bool, error) {
	if strings.Contains(strings.ToLower(v.page.Text), strings.ToLower(marker)) {
		return true, nil
	}
	for _, control := range v.page.Controls {
		if strings.EqualFold(control.Name, marker) {
			return true, nil
		}
	}
	_, visible, err := v.context.Reader.Matching(ctx, marker)
	return visible, err
}

// bare is an address without its query and fragment.
func bare(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}
