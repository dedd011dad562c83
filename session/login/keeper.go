package login

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Options say whom to sign in, and where.
type Options struct {
	Profile Profile
	Browser *browser.Browser
	// Policy is the run's. The keeper sets its Stage.
	Policy   guard.Policy
	Redactor *redact.Redactor
	// Log, if set, is told why a request was held or passed.
	Log *slog.Logger
}

// Keeper holds a run's login. It is safe for concurrent use.
type Keeper struct {
	options Options
	current atomic.Pointer[browser.Login]
	// filledIn is the latest pass through the form.
	filledIn atomic.Pointer[journal.SignIn]
	// guard is that of the contexts in which the login is tried.
	guard *guard.Guard
	// start is where a run should begin. home is a page that tells a user from a
	// guest, and usual are the signs of being signed out that it shows to both.
	start, home string
	usual       []string
	// stale is why a login with no name did not work from the start, or "".
	stale string
	// isAsGuest is set if home shows a saved state just what it shows a guest.
	isAsGuest bool

	// renewing is held while the login is tried or made anew.
	renewing sync.Mutex
	failure  error
	// barren counts the renewals since a step was last taken signed in.
	barren atomic.Int32
	// harmless holds the refusals that were met while signed in.
	harmless sync.Map
}

// Open signs in and makes sure that the login works in a new context. A saved
// state without a Name may not be a login at all, so that is no error: see Stale.
func Open(ctx context.Context, options Options) (*Keeper, error) {
	k := &Keeper{options: options, start: options.Policy.Start.String(), home: options.Policy.Start.String()}
	var err error
	if k.guard, err = k.newGuard(guard.SignedIn); err != nil {
		return nil, err
	}
	defer k.guard.Opened()
	problem, err := k.begin(ctx)
	switch profile := &options.Profile; {
	case err != nil:
		return nil, err
	case problem == "":
	case profile.Form != nil:
		return nil, fmt.Errorf("%s did not sign in: after its form was sent, a new tab at %s %s; check the user name and the password, "+
			"and that the app keeps its login in a cookie or in storage", profile.title(), k.home, problem)
	case profile.StorageState != "" && profile.Name != "":
		return nil, fmt.Errorf("%s has expired: %s %s; %s", profile.title(), k.home, problem, k.advice())
	case profile.StorageState == "" && (problem == signRefused || profile.SignedIn != ""):
		return nil, fmt.Errorf("%s was not accepted: %s %s; %s", profile.title(), k.home, problem, k.advice())
	default:
		k.stale = problem
	}
	return k, nil
}

// begin makes the first login and chooses home. It says why the login does not work, or returns "".
func (k *Keeper) begin(ctx context.Context) (problem string, err error) {
	profile := &k.options.Profile
	// A saved login that still works spares the form, which may ask for a code.
	if profile.Form == nil || profile.StorageState != "" {
		if _, err = k.signIn(ctx, nil); err != nil {
			return "", err
		}
		if problem, err = k.learnHome(ctx); err != nil || profile.Form == nil {
			return problem, err
		}
		if works, err := k.tellsGuest(ctx); problem == "" && works || err != nil {
			return "", err
		}
	}
	landing, err := k.signIn(ctx, profile.Form)
	if err != nil {
		return "", err
	}
	if problem, err = k.learnHome(ctx); err != nil || landing == k.home {
		return problem, err
	}
	if problem == "" {
		if tells, err := k.tellsGuest(ctx); tells || err != nil {
			return "", err
		}
	}
	// The start page is the sign-in page, or is the same for everyone.
	k.home = landing
	if problem == signForm {
		k.start = landing
	}
	if atLanding, err := k.learnHome(ctx); atLanding != "" || problem == "" || err != nil {
		return atLanding, err
	}
	if tells, err := k.tellsGuest(ctx); tells || err != nil {
		return "", err
	}
	k.home = k.options.Policy.Start.String()
	return problem, nil
}

// tellsGuest reports whether home would show that a login is lost.
func (k *Keeper) tellsGuest(ctx context.Context) (bool, error) {
	problem, err := k.try(ctx, k.guest(), nil)
	return problem != "", err
}

// guest is nobody's login. It passes a gate in front of the app, unless that gate is all the login there is.
func (k *Keeper) guest() *browser.Login {
	gate := k.options.Profile
	if gate.Form == nil && gate.StorageState == "" {
		return nil
	}
	gate.StorageState = ""
	state, headers, _ := gate.given(k.options.Policy.Start) // signIn has read them
	return browser.NewLogin(state, headers, nil)
}

// Login is what a new context should share.
func (k *Keeper) Login() *browser.Login { return k.current.Load() }

// Start is where a run should begin: the start page or, if that is the sign-in page, where signing in leads.
func (k *Keeper) Start() string { return k.start }

// Home is Start or, if that is the same for everyone, where signing in leads.
func (k *Keeper) Home() string { return k.home }

// Stale reports that the app takes the login for a guest's, and has from the start.
func (k *Keeper) Stale() bool { return k.stale != "" }

// digits are what a clock or a counter changes between two looks.
var digits = lazyregexp.New(`\d+`)

// IsInDoubt reports whether nothing has shown yet that a saved state signs in.
func (k *Keeper) IsInDoubt() bool {
	return k.options.Profile.StorageState != "" && k.options.Profile.Form == nil && (k.Stale() || k.isAsGuest)
}

// Dead words the failure of a login that IsInDoubt, if the page is a further sign of it.
func (k *Keeper) Dead(page *page.Page) string {
	where, problem := k.home, k.stale
	if problem == "" {
		if !IsWall(page) && page.Status != http.StatusUnauthorized {
			return ""
		}
		where, problem = bare(page.URL), "asks to sign in"
	}
	return fmt.Sprintf("The saved login does not work, so what lies behind it was not tested: %s %s; %s.", where, problem, k.advice())
}

func (k *Keeper) advice() string {
	switch profile := k.options.Profile; {
	case profile.Kept:
		return fmt.Sprintf("sign in again with `peruse login %s --session-profile %s`", k.options.Policy.Start, profile.Name)
	case profile.StorageState != "":
		return "save " + profile.StorageState + " again, or use a profile with a username and password, which can renew itself"
	}
	return "check its headers and basic auth"
}

func (k *Keeper) newGuard(stage guard.Stage) (*guard.Guard, error) {
	policy := k.options.Policy
	// What the user allows a run to write, nobody has asked of its login.
	policy.Stage, policy.AllowWrites, policy.AllowSignOut = stage, false, false
	return guard.New(policy)
}

// signIn makes the current login, and returns the page to which the form, if there is one, has led.
func (k *Keeper) signIn(ctx context.Context, form *Form) (landing string, err error) {
	profile := &k.options.Profile
	state, headers, err := profile.given(k.options.Policy.Start)
	if err != nil {
		return "", err
	}
	if form != nil {
		if state, landing, err = k.fillIn(ctx, *form, browser.NewLogin(state, headers, nil)); err != nil {
			return "", fmt.Errorf("%s failed: %w", profile.title(), err)
		}
	}
	k.current.Store(browser.NewLogin(state, headers, k.options.Redactor))
	return landing, nil
}

func (k *Keeper) fillIn(ctx context.Context, form Form, given *browser.Login) (state browser.StorageState, landing string, err error) {
	policy := k.options.Policy
	trusted, err := guard.New(guard.Policy{Start: policy.Start, AllowHosts: form.Hosts})
	if err != nil {
		return state, "", errors.New(strings.Replace(err.Error(), "--allow-host", "--login-host", 1))
	}
	door, err := k.newGuard(guard.SigningIn)
	if err != nil {
		return state, "", err
	}
	door.Opened() // a sign-in page has no leave to send what it likes on load
	secrets := map[string]string{passwordName: form.Password}
	v, err := openVisit(ctx, k.options.Browser, browser.ContextOptions{Guard: door, Login: given, Secrets: secrets, Log: k.options.Log})
	if err != nil {
		return state, "", err
	}
	defer v.close()
	a := attempt{visit: v, form: form, marker: k.options.Profile.SignedIn, start: policy.Start, trusted: trusted}
	if err := a.run(ctx); err != nil {
		return state, "", err
	}
	k.filledIn.Store(&journal.SignIn{Steps: a.trail[:a.sent], Onward: a.trail[a.sent:]})
	state, err = v.context.State(ctx)
	// The address may still hold a code that works once.
	landing = bare(v.page.URL)
	if _, route, isRoute := strings.Cut(v.page.URL, "#/"); isRoute {
		landing += "#/" + route
	}
	return state, landing, err
}

// look opens home in a context of its own, which the caller must close.
func (k *Keeper) look(ctx context.Context, login *browser.Login, state *browser.StorageState) (*visit, error) {
	v, err := openVisit(ctx, k.options.Browser, browser.ContextOptions{Guard: k.guard, Login: login, Storage: state, Log: k.options.Log})
	if err != nil {
		return nil, err
	}
	if err = v.open(ctx, k.home); err == nil && v.page.Pending {
		err = v.wait(ctx)
	}
	if err != nil {
		v.close()
		return nil, err
	}
	return v, nil
}

// signs is signsOfSignOut, and knows a tab that a provider has kept.
func (k *Keeper) signs(page *page.Page, events []page.Event) []string {
	signs := signsOfSignOut(page, events)
	if k.isAway(page) {
		signs = append(signs, "stays at "+bare(page.URL))
	}
	return signs
}

func (k *Keeper) isAway(page *page.Page) bool {
	u, err := url.Parse(page.URL)
	return err == nil && strings.HasPrefix(u.Scheme, "http") && len(page.Controls) > 0 && !k.guard.InScope(u)
}

// missingMarker words a marker that the page does not show, after giving it a moment.
func (k *Keeper) missingMarker(ctx context.Context, v *visit) (problem string, err error) {
	const mostWaits = 2
	marker := k.options.Profile.SignedIn
	for waits := 0; err == nil; waits++ {
		if shown, err := v.shows(ctx, marker); shown || err != nil {
			return "", err
		}
		if asksToSignIn(v.page) {
			return signForm, nil
		}
		if waits == mostWaits {
			return fmt.Sprintf("does not show %q", marker), nil
		}
		err = v.wait(ctx)
	}
	return "", err
}

// learnHome says why home seems to be served to a guest, and otherwise notes what it usually shows.
func (k *Keeper) learnHome(ctx context.Context) (problem string, err error) {
	v, err := k.look(ctx, k.Login(), nil)
	if err != nil {
		return "", err
	}
	defer v.close()
	k.usual = k.signs(v.page, v.events)
	switch {
	case k.options.Profile.SignedIn != "":
		return k.missingMarker(ctx, v)
	case OffersSignOut(v.page) || len(k.usual) == 0 && (k.options.Profile.StorageState == "" || k.options.Profile.Form != nil):
		return "", nil
	case len(k.usual) == 0:
	case slices.Contains(k.usual, signRefused):
		return signRefused, nil
	case IsWall(v.page) || k.isAway(v.page) || len(v.page.Controls) == 0:
		return k.usual[0], nil
	}
	// Some pages offer everyone to sign in. Only a guest's view can tell.
	guest, err := k.look(ctx, k.guest(), nil)
	if err != nil {
		return "", err
	}
	defer guest.close()
	sameControl := func(a, b page.Control) bool { return a.Locator == b.Locator }
	k.isAsGuest = slices.EqualFunc(guest.page.Controls, v.page.Controls, sameControl) &&
		slices.Equal(k.signs(guest.page, guest.events), k.usual) &&
		digits.ReplaceAllString(guest.page.Text, "") == digits.ReplaceAllString(v.page.Text, "")
	if k.isAsGuest && len(k.usual) > 0 && guest.page.Text == v.page.Text {
		return k.usual[0], nil
	}
	return "", nil
}
