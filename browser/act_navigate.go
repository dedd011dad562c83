package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/browser/guard"
)

const waitPatience = 2 * time.Second

// navigate loads an address as if it were typed in, in a window with no other tabs.
func (a *actor) navigate(ctx context.Context, address string) error {
	u, err := a.resolve(address)
	if err != nil {
		return err
	}
	var current string
	a.locked(func() {
		current = a.tab.top.url
		for _, other := range slices.Clone(a.tabs) {
			if other != a.tab {
				a.closeTab(other)
			}
		}
	})
	if err := a.load(ctx, proto.PageNavigate{URL: u.String()}); err != nil {
		return err
	}
	// Only the fragment differs, so the browser has kept the old document.
	if before, _, _ := strings.Cut(current, "#"); strings.HasPrefix(u.String(), before+"#") {
		return a.reloadAt(ctx, u.String())
	}
	return nil
}

// reloadAt reloads once the tab has the address; any sooner would reload the old one.
func (a *actor) reloadAt(ctx context.Context, address string) error {
	deadline := time.Now().Add(waitPatience)
	err := a.await(ctx, func() time.Duration {
		if a.tab.top.url == address {
			return 0
		}
		return time.Until(deadline)
	})
	if err != nil {
		return err
	}
	a.locked(a.expectWork)
	return a.load(ctx, proto.PageReload{})
}

func (a *actor) resolve(address string) (*url.URL, error) {
	u, err := parseSentURL(strings.TrimSpace(address))
	if err != nil {
		return nil, &ActionError{Reason: fmt.Sprintf("%q is not a URL", address)}
	}
	if base, err := parseSentURL(a.view.page.URL); err == nil {
		u = base.ResolveReference(u)
	}
	if !a.guard.InScope(u) {
		return nil, &ActionError{Reason: "the address is outside the scope", Refused: true}
	}
	return u, nil
}

// load starts a navigation and waits for its answer, or for settling's time limit to end it.
func (a *actor) load(ctx context.Context, request proto.Request) error {
	limited, cancel := context.WithTimeoutCause(ctx, navigationTimeout+time.Second, errSlow)
	defer cancel()
	loaded, err := call[proto.PageNavigateResult](limited, a.tab.target.endpoint, request)
	switch {
	case errors.Is(err, errSlow):
		return &ActionError{Reason: fmt.Sprintf("there was no answer in %s", navigationTimeout)}
	case err != nil:
		return err
	case loaded.ErrorText != "" && loaded.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return &ActionError{Reason: "the page did not load (" + loaded.ErrorText + ")"}
	}
	return nil
}

var errSlow = errors.New("the server is slow")

func (a *actor) back(ctx context.Context) error {
	history, err := call[proto.PageGetNavigationHistoryResult](ctx, a.tab.target.endpoint, proto.PageGetNavigationHistory{})
	if err != nil {
		return err
	}
	if history.CurrentIndex > 0 {
		previous := history.Entries[history.CurrentIndex-1]
		if u, err := parseSentURL(previous.URL); err == nil && a.guard.Forbids(guard.Control{Method: http.MethodGet, URL: u}) == "" {
			a.locked(a.expectWork)
			return a.tab.target.do(ctx, proto.PageNavigateToHistoryEntry{EntryID: previous.ID})
		}
	}
	// Going back from a tab's first page returns to the tab that opened it.
	a.locked(func() {
		if len(a.tabs) > 1 {
			a.closeTab(a.tab)
		} else {
			err = &ActionError{Reason: "there is no earlier page"}
		}
	})
	return err
}

func (a *actor) switchTab(number string) (err error) {
	a.locked(func() {
		n, _ := strconv.Atoi(strings.TrimSpace(number))
		if n < 1 || n > len(a.tabs) {
			err = &ActionError{Reason: fmt.Sprintf("there is no tab %q; the tabs are 1 to %d", number, len(a.tabs))}
			return
		}
		a.activate(a.tabs[n-1])
	})
	return err
}
