// Package cloud rents a browser from Browser Use Cloud. Its calls are those of
// the Browsers resource in version 3 of the service's API.
package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/guard"
)

const (
	// KeyVariable is where the service's own SDK finds the key.
	KeyVariable = "BROWSER_USE_API_KEY"
	// NoProxy is the Country that has the browser reach the app directly.
	NoProxy = "none"
	// MaxCap is the longest that the service keeps a browser.
	MaxCap = 4 * time.Hour

	usualURL = "https://api.browser-use.com/api/v3"
	usualCap = time.Hour
)

// Options describe the browser. Only Key is required.
type Options struct {
	Key string
	// BaseURL stands in for the service's own API.
	BaseURL string
	// Profile is the id of a cloud profile, whose cookies each context starts with.
	Profile string
	// Country is the two letters of the proxy's country, or NoProxy. The service takes empty for "us".
	Country string
	// Cap is when the service stops the browser by itself. It is an hour when 0.
	Cap time.Duration
}

// Check refuses options that cannot work, without calling the service.
func (o Options) Check() error {
	base, err := o.base()
	switch {
	case o.Key == "":
		return errors.New("--cloud needs a key; set " + KeyVariable + " in the environment (a .env file is not read for it)")
	case err != nil || base.Scheme != "https" && (base.Scheme != "http" || !guard.IsLoopback(base)):
		return errors.New("the cloud's key is sent only over https, or to this machine; correct PERUSE_CLOUD_URL, or unset it")
	case o.Cap > MaxCap:
		return fmt.Errorf("the cloud keeps a browser for 4h at most, not %s; lower --cloud-timeout", o.Cap)
	}
	return nil
}

// Reaches refuses an app on this machine, unless the service is here too.
func (o Options) Reaches(app *url.URL) error {
	if base, err := o.base(); !guard.IsLoopback(app) || err == nil && guard.IsLoopback(base) {
		return nil
	}
	return fmt.Errorf("a cloud browser cannot reach %s, which is this machine; "+
		"give the app's public address, such as a preview or a tunnel, or leave out --cloud", app.Host)
}

func (o Options) base() (*url.URL, error) { return url.Parse(cmp.Or(o.BaseURL, usualURL)) }

// Rental is a running browser, which is paid for until it is stopped.
type Rental struct {
	// Remote is for browser.Options.Rent. Its Release stops the browser, however often it is called.
	browser.Remote
	// LiveURL, unless empty, is a page that shows the browser. Whoever has it can operate the browser.
	LiveURL string
}

// order is the API's CreateBrowserSessionRequest.
type order struct {
	Profile string `json:"profileId,omitempty"`
	// Country is left out for the usual proxy, and null for none.
	Country **string `json:"proxyCountryCode,omitempty"`
	Minutes int      `json:"timeout"`
}

// Start rents a browser. If ctx ends meanwhile, it still waits for the answer, in order to stop that browser.
func Start(ctx context.Context, o Options) (*Rental, error) {
	if err := cmp.Or(o.Check(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	wanted := order{Profile: o.Profile, Minutes: int(math.Ceil(cmp.Or(o.Cap, usualCap).Minutes()))}
	switch o.Country {
	case "":
	case NoProxy:
		wanted.Country = new(*string)
	case "gb":
		wanted.Country = new(new("uk")) // the service's name for it
	default:
		wanted.Country = new(&o.Country)
	}
	// After any other failure there may be a browser already.
	started, err := send(ctx, o, http.MethodPost, "browsers", wanted, func(status int) bool { return status == http.StatusTooManyRequests })
	if err == nil && started.ID == "" {
		err = errors.New("its answer names no browser; try again later")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot rent a browser from Browser Use Cloud: %w", err)
	}
	limit := time.Duration(wanted.Minutes) * time.Minute
	rental := &Rental{Remote: browser.Remote{
		CDPURL: started.CDPURL, Name: "the cloud browser", LendsCookies: o.Profile != "",
		Advice:  fmt.Sprintf("run again, and raise --cloud-timeout if its %s had passed", limit),
		Release: sync.OnceValue(func() error { return stop(context.WithoutCancel(ctx), o, started.ID, limit) }),
	}}
	if live, err := url.Parse(started.LiveURL); err == nil && (live.Scheme == "https" || live.Scheme == "http") {
		rental.LiveURL = live.String()
	}
	if err = context.Cause(ctx); err == nil && started.CDPURL == "" {
		err = errors.New("the browser from Browser Use Cloud came without an address; try again later")
	}
	if err != nil {
		return nil, errors.Join(err, rental.Release())
	}
	return rental, nil
}

type update struct {
	Action string `json:"action"`
}

func stop(ctx context.Context, o Options, id string, limit time.Duration) error {
	_, err := send(ctx, o, http.MethodPatch, "browsers/"+url.PathEscape(id), update{"stop"}, func(status int) bool {
		return status == unanswered || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	})
	if failure := new(refusal); err == nil || errors.As(err, &failure) && failure.status == http.StatusNotFound {
		return nil
	}
	return fmt.Errorf("the cloud browser may still be running (%w); stop it in the service's dashboard, or it ends by itself within %s",
		err, limit)
}
