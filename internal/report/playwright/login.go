package playwright

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// loginOptions are the parts of a login that Playwright takes as options.
func loginOptions(login *journal.SignIn) (options string) {
	switch {
	case login == nil:
		return ""
	case login.NeedsState:
		options = `, storageState: secret("STORAGE_STATE")`
	default:
		options = ", storageState: process.env.STORAGE_STATE"
	}
	if login.Password != "" {
		options += fmt.Sprintf(", httpCredentials: { origin: new URL(appURL).origin, username: %s, password: %s }",
			typed(login.User), typed(login.Password))
	}
	return options
}

// signIn has a test send the login's headers and fill in its form. Tests of one login share a function for that.
func (s *Spec) signIn(t *test) {
	login := t.device.Login
	if login == nil {
		return
	}
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(login.Headers)) {
		headers = append(headers, quote(http.CanonicalHeaderKey(name))+": "+typed(login.Headers[name]))
	}
	if headers != nil {
		t.line("await sendHeaders(page, appURL, { %s });", strings.Join(headers, ", "))
	}
	if len(login.Steps) == 0 {
		return
	}
	body := formOf(*login, s.Origin)
	if !slices.Contains(s.logins, body) {
		s.logins = append(s.logins, body)
	}
	t.line("await %s(page, seen);", signInName(slices.Index(s.logins, body)))
}

func signInName(index int) string {
	if index == 0 {
		return "signIn"
	}
	return fmt.Sprint("signIn", index+1)
}

func formOf(login journal.SignIn, origin string) string {
	form := test{origin: origin}
	form.line("if (process.env.STORAGE_STATE) return;")
	var password page.Target
	for _, step := range login.Steps {
		if form.act(step); step.Kind == page.Type && slices.ContainsFunc(redact.Split(step.Text), isSecret) {
			password = step.On
		}
	}
	// A test that went on as a guest would show no symptom, and pass.
	if field := form.locate(password); field != "" {
		form.line(`await expect(%s, "the sign-in form is gone").toBeHidden({ timeout: 20_000 });`, field)
		form.line(settle)
	}
	for _, step := range login.Onward {
		form.line("if (await %s.isVisible()) await %[1]s.click();", form.locate(step.On))
		form.line(settle)
	}
	form.line("seen.forget();")
	return strings.Join(slices.Compact(form.lines), "\n  ")
}

func isSecret(piece redact.Piece) bool { return piece.Secret != "" }
