package login_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
)

func TestFindsAndFillsInTheForm(t *testing.T) {
	t.Parallel()
	const send = `fetch("/check", {method: "POST", body: new URLSearchParams({u: u.value, p: p.value})})`
	for name, c := range map[string]struct {
		start string
		pages sitetest.Pages
		form  login.Form
	}{
		"from the sign-in page itself": {start: "/login"},
		"by a link, past a sign-up form": {start: "/welcome", pages: sitetest.Pages{"/welcome": `<form method=post action=/join><input type=email aria-label=Email>
			<input type=password aria-label=Password><button>Create account</button></form><a href=/login id=in>Log in</a>
			<script>fetch("/").then((r) => r.redirected || location.replace("/"))</script>`}},
		"in two steps with no form element": {pages: sitetest.Pages{"/login": `<input id=u aria-label=Username><input id=p type=password aria-label=Password hidden>
			<button onclick="fetch('/social', {method: 'POST'})">Continue with Google</button><button id=b>Next</button><script>fetch("/visits", {method: "POST"})
			b.onclick = () => p.hidden ? (u.hidden = true, p.hidden = false) : ` + send + `.then(() => location = "/")</script>`}},
		"with a button that waits for a field to be left": {pages: sitetest.Pages{"/login": `<form method=post action=/check>
			<input name=u aria-label=Username><input name=p type=password aria-label=Password onblur="b.disabled = !value">
			<button id=b disabled>Sign in</button></form>`}},
		"with fields that are read-only at first": {pages: sitetest.Pages{"/login": `<form method=post action=/check>
			<input name=u aria-label=Username readonly><input name=p type=password aria-label=Password readonly><button>Sign in</button></form>
			<script>addEventListener("focusin", ({target}) => target.readOnly = false)</script>`}},
		"by selectors": {form: login.Form{Path: "/door", UserField: "#u", PasswordField: "#p", Submit: ".knock"},
			pages: sitetest.Pages{"/door": `<input id=u aria-label=A><input aria-label=B><input id=p aria-label=C><button>D</button>
			<button class=knock onclick='` + send + `.then(() => location = "/")'>E</button>`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, profile := newApp(t, 1, c.pages), byForm()
			c.form.Credentials = profile.Form.Credentials
			profile.Form = &c.form
			wantRooms(t, run(t, session.Options{URL: a.URL + c.start, Login: profile, MaxSteps: 2}), a.URL, 1)
			if got := a.Writes(); !slices.Equal(got, []string{"POST /check"}) {
				t.Errorf("writes = %q, want the form's alone", got)
			}
		})
	}
}

func TestAWrongPasswordIsSentOnce(t *testing.T) {
	t.Parallel()
	a, profile := newApp(t, 1, nil), byForm()
	profile.Form.Password = "not-it-123"
	_, err := try(t, session.Options{URL: a.URL, Login: profile})
	wantError(t, err, `the login "ann" failed`, `"Wrong user name or password"`, "check the user name and the password")
	if a.signIns() != 1 {
		t.Errorf("the form was sent %d times", a.signIns())
	}
}

func TestThePasswordStaysOnTheAppsSite(t *testing.T) {
	t.Parallel()
	a := newApp(t, 1, sitetest.Pages{"/login": strings.Replace(plainForm, "/check", "https://elsewhere.invalid/check", 1)})
	_, err := try(t, session.Options{URL: a.URL, Login: byForm()})
	wantError(t, err, "nothing was typed", "--login-host elsewhere.invalid")
}

func TestASignedInRunLeavesTheFormAlone(t *testing.T) {
	t.Parallel()
	a := newApp(t, 0, sitetest.Pages{"/login": strings.Replace(plainForm, "console.error", "console.log", 1)})
	a.private("/", `<a href=/login>Switch user</a><a href=/logout>Sign out</a>`)
	result := run(t, session.Options{URL: a.URL, Login: byForm(), AllowWrites: true, MaxSteps: 30})
	if !slices.Contains(result.URLs, a.URL+"/terms") || a.signIns() != 1 || slices.Contains(a.Received(), "GET /logout") {
		t.Errorf("pages %q, requests %q", result.URLs, a.Received())
	}
}

func TestALostLoginIsRenewedOnce(t *testing.T) {
	t.Parallel()
	a := newApp(t, 8, nil)
	a.private("/roomh", `<a href=/>Home</a><script>broken()</script>`)
	pages := 0
	a.served = func(http.ResponseWriter, *http.Request) {
		if pages++; pages == 6 {
			clear(a.sessions)
		}
	}
	result := run(t, session.Options{URL: a.URL, Login: byForm(), Workers: 2, MaxSteps: 60})
	wantRooms(t, result, a.URL, 8)
	proved := slices.ContainsFunc(result.Findings, func(f journal.Finding) bool { return f.Kind == "exception" && f.Proof == journal.Reproduced })
	if a.signIns() != 2 || !proved || slices.Contains(result.URLs, a.URL+"/login") {
		t.Errorf("%d sign-ins, pages %q, findings %+v", a.signIns(), result.URLs, result.Findings)
	}
}

func TestALossIsNoticedBehindAPublicStartPage(t *testing.T) {
	t.Parallel()
	a := newApp(t, 3, sitetest.Pages{"/welcome": roomLinks(3)})
	a.served = func(_ http.ResponseWriter, r *http.Request) {
		if a.tries == 1 && r.URL.Path != "/" {
			clear(a.sessions)
		}
	}
	wantRooms(t, run(t, session.Options{URL: a.URL + "/welcome", Login: byForm(), Workers: 1, MaxSteps: 10}), a.URL, 3)
	if a.signIns() != 2 {
		t.Errorf("%d sign-ins", a.signIns())
	}
}

func TestAScanGoesWhereSigningInLeads(t *testing.T) {
	t.Parallel()
	a := newApp(t, 3, sitetest.Pages{"/welcome": `<h1>Welcome</h1><p>Nothing here links to the rooms.</p>`})
	wantRooms(t, run(t, session.Options{URL: a.URL + "/welcome", Login: byForm(), Workers: 1, MaxSteps: 10}), a.URL, 3)
}

func TestPersonasShareACookieThatChanges(t *testing.T) {
	t.Parallel()
	a := newApp(t, 3, nil)
	// Each of two visits ends the cookie before last, as a server with a grace period does.
	var issued []string
	a.served = func(w http.ResponseWriter, r *http.Request) {
		if cookie, _ := r.Cookie("sid"); r.URL.Path != "/" && !slices.Contains(issued, cookie.Value) {
			if issued = append(issued, cookie.Value); len(issued) > 2 {
				delete(a.sessions, issued[len(issued)-3])
			}
			a.begin(w)
		}
	}
	group, err := session.OpenGroup(t.Context(), session.GroupOptions{
		Options: session.Options{URL: a.URL, Login: byForm(), MaxSteps: 10, OutputDir: t.TempDir()}, Personas: []string{"mobile", "keyboard"},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = group.Close() }()
	result, err := group.Run(t.Context())
	if err != nil || a.signIns() != 1 {
		t.Errorf("%d sign-ins, error %v", a.signIns(), err)
	}
	for _, persona := range result.Personas {
		wantRooms(t, persona, a.URL, 3)
	}
}

func TestASavedLoginThatIsLostEndsTheRun(t *testing.T) {
	t.Parallel()
	a := newApp(t, 3, nil)
	a.sessions["saved"] = true
	a.served = func(_ http.ResponseWriter, r *http.Request) { a.sessions["saved"] = r.URL.Path == "/" }
	profile := &login.Profile{Name: "sso", StorageState: filepath.Join(t.TempDir(), "sso.json"), Kept: true}
	state := browser.StorageState{Cookies: []browser.StoredCookie{{Name: "sid", Value: "saved", Domain: "127.0.0.1", Path: "/"}}}
	if err := login.Save(profile.StorageState, state); err != nil {
		t.Fatal(err)
	}
	result, err := try(t, session.Options{URL: a.URL, Login: profile, Workers: 1})
	wantError(t, err, `the login "sso" was lost during the run`, "peruse login")
	wantRooms(t, result, a.URL, 0)
	_, err = try(t, session.Options{URL: a.URL, Login: profile})
	wantError(t, err, `the login "sso" has expired`)

	// With a form as well, the first run renews the file and the second needs no form.
	a.served, profile.Form = nil, byForm().Form
	for range 2 {
		run(t, session.Options{URL: a.URL, Login: profile, MaxSteps: 1})
	}
	if a.signIns() != 1 {
		t.Errorf("%d sign-ins", a.signIns())
	}
}

func TestHeadersGoToTheAppsOriginAlone(t *testing.T) {
	t.Parallel()
	var leaks atomic.Int32
	other := sitetest.New(t, nil)
	for _, at := range []string{"/direct", "/redirected"} {
		other.Handle(at, func(_ http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization")+r.Header.Get("X-Api-Key") != "" {
				leaks.Add(1)
			}
		})
	}
	site := sitetest.New(t, nil)
	site.Handle("/away", http.RedirectHandler(other.URL+"/redirected", http.StatusFound).ServeHTTP)
	site.Handle("/", http.RedirectHandler("/home", http.StatusFound).ServeHTTP)
	site.Handle("/home", func(w http.ResponseWriter, r *http.Request) {
		cookie, _ := r.Cookie("team")
		if _, given, _ := r.BasicAuth(); given != password || r.Header.Get("X-Api-Key") != "k" || cookie.String() != "team=7" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		writePage(w, `<a href=/home>Home</a><script src=/away></script><script src=`+other.URL+`/direct></script>`)
	})
	profile := &login.Profile{Name: "api", Headers: map[string]string{"x-api-key": "k", "cookie": "team=7"}, BasicAuth: &login.Credentials{User: user, Password: password}}
	run(t, session.Options{URL: site.URL, Login: profile, AllowHosts: []string{other.URL}, MaxSteps: 1})
	if got := other.Received(); leaks.Load() > 0 || !slices.Contains(got, "GET /redirected") || !slices.Contains(got, "GET /direct") {
		t.Errorf("%d of %q had the headers", leaks.Load(), got)
	}
	profile.BasicAuth.Password = "not-it-123"
	_, err := try(t, session.Options{URL: site.URL, Login: profile})
	wantError(t, err, `the login "api" was not accepted`)
}

func TestAScanOfOnlyTheSignInPageSaysSoFirst(t *testing.T) {
	t.Parallel()
	a := newApp(t, 1, nil)
	result := run(t, session.Options{URL: a.URL, MaxSteps: 6})
	if !result.OnlySignIn || !strings.HasPrefix(result.Summary, "Only the sign-in page was met") || a.signIns() > 0 {
		t.Errorf("%d sign-ins, summary %q, pages %q", a.signIns(), result.Summary, result.URLs)
	}
	open := newApp(t, 1, sitetest.Pages{"/login": plainForm + `<a href=/shop>Shop</a>`, "/shop": `<button onclick="this.append('ed')">Sort</button>`})
	if result := run(t, session.Options{URL: open.URL, MaxSteps: 12}); result.OnlySignIn {
		t.Errorf("summary %q, pages %q", result.Summary, result.URLs)
	}
}
