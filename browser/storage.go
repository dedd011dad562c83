package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// StorageState is a login as Playwright's storageState() saves it: cookies and
// local storage.
type StorageState struct {
	Cookies []StoredCookie `json:"cookies"`
	Origins []StoredOrigin `json:"origins"`
}

// StoredCookie is one cookie. Expires is in Unix seconds, or -1 for a session cookie.
type StoredCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
}

// StoredOrigin is one origin's local storage.
type StoredOrigin struct {
	Origin       string       `json:"origin"`
	LocalStorage []StoredItem `json:"localStorage"`
}

// StoredItem is one entry of local storage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

const maxStorageState = 64 << 20

// ReadStorageState reads a file saved by Playwright. Its errors never quote the
// file, which holds secrets.
func ReadStorageState(path string) (*StorageState, error) {
	const advice = "save one with `npx playwright codegen --save-storage=FILE URL`"
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read --storage-state (%w); check the path, or %s", err, advice)
	}
	defer func() { _ = file.Close() }()
	var state StorageState
	text := transform.NewReader(io.LimitReader(file, maxStorageState), unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(text).Decode(&state); err != nil {
		return nil, fmt.Errorf("%s is not a Playwright storage state, a JSON object with cookies and origins; %s", path, advice)
	}
	if len(state.Cookies)+len(state.Origins) == 0 {
		return nil, fmt.Errorf("%s holds no cookies and no local storage; sign in and %s", path, advice)
	}
	return &state, nil
}

// Covers reports whether the state holds anything for the host.
func (s *StorageState) Covers(host string) bool {
	for _, cookie := range s.Cookies {
		if domain := strings.TrimPrefix(cookie.Domain, "."); strings.HasSuffix("."+host, "."+domain) || strings.HasSuffix(domain, "."+host) {
			return true
		}
	}
	for _, stored := range s.Origins {
		if u, err := parseSentURL(stored.Origin); err == nil && strings.TrimPrefix(u.Hostname(), "www.") == strings.TrimPrefix(host, "www.") {
			return true
		}
	}
	return false
}

func (c *Context) restore(ctx context.Context, state *StorageState) error {
	cookies := make([]*proto.NetworkCookieParam, len(state.Cookies))
	for i, cookie := range state.Cookies {
		cookies[i] = &proto.NetworkCookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, HTTPOnly: cookie.HTTPOnly,
			Secure: cookie.Secure, SameSite: proto.NetworkCookieSameSite(cookie.SameSite), Expires: proto.TimeSinceEpoch(max(0, cookie.Expires)),
		}
	}
	if err := c.browser.root.do(ctx, proto.StorageSetCookies{Cookies: cookies, BrowserContextID: c.id}); isGone(err) {
		return errors.New("the browser refused a cookie of --storage-state; each needs a name, a value, a domain and a path, so save the file again")
	} else if err != nil {
		return err
	}

	// Local storage can only be written from its own origin, which the guard fakes.
	c.locked(func() { c.stubbed = true })
	defer c.locked(func() { c.stubbed = false })
	for _, stored := range state.Origins {
		if err := c.restoreOrigin(ctx, stored); err != nil {
			return fmt.Errorf("cannot restore the local storage of %s (%w); save --storage-state again", stored.Origin, err)
		}
	}
	return nil
}

func (c *Context) restoreOrigin(ctx context.Context, stored StoredOrigin) error {
	if u, err := parseSentURL(stored.Origin); err != nil || !strings.HasPrefix(u.Scheme, "http") || len(stored.LocalStorage) == 0 {
		return err
	}
	active, err := c.currentTab(ctx)
	if err != nil {
		return err
	}
	if err := (&actor{Context: c, tab: active}).load(ctx, proto.PageNavigate{URL: stored.Origin}); err != nil {
		return err
	}
	if err := c.settle(ctx, nil); err != nil {
		return err
	}
	var top probe
	c.locked(func() { top = active.top.probe })
	_, err = run[struct{}](ctx, top, "storeItems", stored.LocalStorage)
	// The stand-in page must not be left in the history.
	c.locked(func() { c.closeTab(active) })
	return err
}
