package login

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

// passwordName is the placeholder by which an attempt types the password.
const passwordName = "PASSWORD"

// attempt is one pass through a sign-in form. It sends the password once at
// most, so that a wrong one cannot lock the account.
type attempt struct {
	*visit
	form   Form
	marker string
	start  *url.URL
	// trusted owns the hosts where the password may be typed.
	trusted  *guard.Guard
	sentUser bool
	// formPage is the page from which the form was last sent.
	formPage *page.Page
	// sent is how much of the trail it took to send the password.
	sent int
}

func (a *attempt) run(ctx context.Context) error {
	if err := a.find(ctx); err != nil {
		return err
	}
	f, err := a.fields(ctx)
	if err == nil && f.password.ID == 0 {
		f, err = a.sendUser(ctx, f)
	}
	if err == nil {
		err = a.send(ctx, f)
	}
	if err != nil {
		return err
	}
	a.sent = len(a.trail)
	return a.arrive(ctx)
}

// sendUser passes the first page of two, and returns the fields of the second.
func (a *attempt) sendUser(ctx context.Context, f fields) (fields, error) {
	const mostWaits = 4
	a.sentUser = true
	err := a.send(ctx, f)
	for waits := 0; err == nil; waits++ {
		if f, err = a.fields(ctx); f.password.ID != 0 || err != nil {
			break
		}
		if waits == mostWaits {
			return f, fmt.Errorf("%s did not ask for a password after the user name%s; check the name, or sign in by hand with `peruse login`",
				bare(a.page.URL), a.complaint())
		}
		err = a.wait(ctx)
	}
	return f, err
}

// send fills in the fields that there are, and submits them.
func (a *attempt) send(ctx context.Context, f fields) error {
	last := f.password
	if last.ID == 0 {
		last = f.user
	}
	_, address, _ := strings.Cut(last.Submits, " ")
	if err := a.checkTrust(a.page.URL, address); err != nil {
		return err
	}
	if f.user.ID != 0 && a.form.User == "" {
		return fmt.Errorf("%s asks for a user name; add `username` to the profile", bare(a.page.URL))
	}
	var script []page.Action
	if f.user.ID != 0 && f.user.Value != a.form.User {
		script = append(script, page.Action{Kind: page.Type, On: f.user.Target(), Text: a.form.User})
	}
	if f.password.ID != 0 {
		script = append(script, page.Action{Kind: page.Type, On: f.password.Target(), Text: redact.Placeholder(passwordName)})
	}
	for _, action := range script {
		// Typing a name may send the page on to another provider.
		if err := a.checkTrust(a.page.URL); err != nil {
			return err
		}
		if failure, err := a.do(ctx, action); err != nil {
			return err
		} else if failure != "" {
			return fmt.Errorf("%s could not be filled in: %s; name the fields with username-field and password-field", action.On, failure)
		}
	}
	if f.remember.ID != 0 {
		// The login works without it.
		if _, err := a.do(ctx, page.Action{Kind: page.Check, On: f.remember.Target()}); err != nil {
			return err
		}
	}
	action, _ := url.Parse(address) // checkTrust has parsed it
	return a.submit(ctx, f.submit, last, action)
}

func (a *attempt) submit(ctx context.Context, button, lastField page.Control, action *url.URL) (err error) {
	a.guard.Submitting(guard.Submission{Action: action, User: a.form.User, Password: a.form.Password})
	a.formPage, a.events = a.page, nil
	// Some forms check a field, and enable their button, only once it is left.
	if now, _ := a.page.Find(button.Locator); now.Disabled {
		if _, err := a.do(ctx, page.Action{Kind: page.Key, On: lastField.Target(), Text: "Tab"}); err != nil {
			return err
		}
	}
	failure := "there is no button"
	if button.ID != 0 {
		failure, err = a.do(ctx, page.Action{Kind: page.Click, On: button.Target()})
	}
	// A click that failed has sent nothing.
	if err == nil && failure != "" {
		failure, err = a.do(ctx, page.Action{Kind: page.Key, On: lastField.Target(), Text: "Enter"})
	}
	if err == nil && failure != "" {
		return fmt.Errorf("the form could not be sent: %s; name its button with `submit`", failure)
	}
	return err
}

func (a *attempt) checkTrust(addresses ...string) error {
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil {
			return errors.New("the form's address cannot be read; sign in by hand with `peruse login`")
		}
		if u.Host != "" && !a.trusted.Owns(u) {
			return fmt.Errorf("the form belongs to %s, which is not the app's own site, "+
				"so nothing was typed; if you trust it with the password, add --login-host %[1]s", u.Host)
		}
	}
	return nil
}

var (
	secondFactor = lazyregexp.New(`(?i)one-time|\bt?otp\b|2fa|mfa|passcode|` +
		`authenticat\w+ (code|app)|(verification|security|\d.digit) code|captcha`)
	// letsOn matches the buttons of a provider's last questions: consent, "Stay signed in?", a passkey to set up.
	letsOn = lazyregexp.New(`(?i)^\W*(continue|yes|allow|accept|approve|authori[sz]e.*|grant( access)?|skip.*|not now)\W*$`)
)

// arrive waits until the form has given way to the app.
func (a *attempt) arrive(ctx context.Context) error {
	// A form that stays and says nothing gets less time than a page on its way.
	const formPatience, patience = 6 * time.Second, 20 * time.Second
	pressed := map[string]bool{}
	for began := time.Now(); ; {
		f, err := a.fields(ctx)
		if err != nil {
			return err
		}
		marked := false
		if a.marker != "" {
			if marked, err = a.shows(ctx, a.marker); err != nil {
				return err
			}
		}
		next := page.Action{Kind: page.Wait}
		onward := first(a.page.Controls, func(c page.Control) bool { return c.Role == "button" && letsOn.MatchString(c.Name) })
		switch formStays := f.password.ID != 0 && !slices.ContainsFunc(a.page.Controls, signsOut); {
		case marked && a.isOnApp():
			return nil
		case asksForCode(a.page):
			return errors.New("the app asks for a code as well; sign in by hand with `peruse login`")
		case formStays && (a.wasRefused() || time.Since(began) > formPatience),
			!formStays && a.page.Status >= http.StatusBadRequest && a.wasRefused():
			return a.refusal()
		case formStays:
		case a.isOnApp() && len(a.page.Controls) > 0 && !a.page.Pending:
			return nil
		case time.Since(began) > formPatience && a.isOnApp():
			return nil // whether it has worked is tried next
		case time.Since(began) > patience:
			return fmt.Errorf("it ended at %s, and not back in the app%s; sign in by hand with `peruse login`", bare(a.page.URL), a.complaint())
		case !a.isOnApp() && onward.ID != 0 && !pressed[bare(a.page.URL)]:
			pressed[bare(a.page.URL)], next = true, page.Action{Kind: page.Click, On: onward.Target()}
		}
		if _, err := a.do(ctx, next); err != nil {
			return err
		}
	}
}

func asksForCode(current *page.Page) bool {
	return len(current.Controls) <= smallPage && !slices.ContainsFunc(current.Controls, signsOut) &&
		slices.ContainsFunc(current.Controls, func(c page.Control) bool {
			return c.Editable() && secondFactor.MatchString(c.Name+" "+c.Field+" "+c.Facts.Autocomplete)
		})
}

var complains = lazyregexp.New(`(?i)incorrect|invalid|wrong|fail|error|denied|locked|disabled|` +
	`not (match|found|valid|recogni)|unable|try again|too many|required|fill|falsch|ungültig`)

// wasRefused reports whether the app has given an answer to the form, and not one of waiting.
func (a *attempt) wasRefused() bool {
	return a.message() != "" || slices.ContainsFunc(a.events, func(e page.Event) bool {
		return e.Kind == page.HTTPError && e.Method == http.MethodPost && !e.ThirdParty
	})
}

// message is what the page has said against the form since it was sent.
func (a *attempt) message() string {
	const longest = 160
	lines := slices.Concat(a.page.Notices, strings.Split(a.page.Text, "\n"))
	for _, event := range a.events {
		if event.Kind == page.Dialog {
			lines = append(lines, event.Text)
		}
	}
	for _, line := range lines {
		if len(line) <= longest && complains.MatchString(line) && !strings.Contains(a.formPage.Text, line) {
			return line
		}
	}
	return ""
}

func (a *attempt) complaint() string {
	if message := a.message(); message != "" {
		return fmt.Sprintf(" (it says %q)", message)
	}
	for _, event := range a.events {
		if event.Kind == page.HTTPError && event.Method == http.MethodPost {
			return fmt.Sprintf(" (HTTP %d)", event.Status)
		}
	}
	return a.status()
}

func (a *attempt) refusal() error {
	advice := "check the user name and the password, which was sent only once"
	if held := a.held(); held != "" && !a.wasRefused() {
		advice = fmt.Sprintf("if signing in needs the write that was held, add --allow-request '%s'", held)
	}
	return fmt.Errorf("%s did not accept it%s; %s", bare(a.formPage.URL), a.complaint(), advice)
}

func (a *attempt) held() string {
	for _, event := range a.events {
		if event.Kind == page.WriteHeld && !event.Telemetry {
			return event.Text
		}
	}
	return ""
}
