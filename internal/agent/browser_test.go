package agent_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const signUpPage = `<!doctype html><title>Sign up</title><nav><a href="/">Home</a></nav>
<form method="post"><label>Name <input name="name"></label>
<label>Country <select name="country"><option>Chile<option>Norway</select></label>
<label><input type="checkbox" name="terms"> Terms</label><button>Join</button></form>`

// numberOf reads a control's number from a prompt, as a model would.
func numberOf(call modeltest.Call, name string) int {
	match := regexp.MustCompile(`\[(\d+)\] \w+ "` + name + `"`).FindStringSubmatch(call.Last())
	if match == nil {
		return 0
	}
	id, _ := strconv.Atoi(match[1])
	return id
}

// signUp has a scripted model fill in and send a form in Chromium, then claim success.
func signUp(t *testing.T, allowWrites bool) (result journal.Result, posted string, calls []modeltest.Call) {
	t.Helper()
	var form atomic.Value
	form.Store("")
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := signUpPage
		if r.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body)
			form.Store(string(body))
			page = "<!doctype html><title>Joined</title><p>Welcome aboard"
		}
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(app.Close)
	model := modeltest.New(t, func(call modeltest.Call) string {
		if call.Index > 0 {
			return say("done", 0, "Joined")
		}
		return say("type", numberOf(call, "Name"), "Ada",
			say("type", numberOf(call, "Country"), "Norway"), say("check", numberOf(call, "Terms"), ""), say("click", 0, "Join"))
	})
	s, err := session.Open(t.Context(), session.Options{
		URL: app.URL, Task: "Join as Ada from Norway", Model: model.Client(t), OutputDir: t.TempDir(), AllowWrites: allowWrites,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	if result, err = s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	posted, _ = form.Load().(string)
	return result, posted, model.Calls()
}

func TestAFormIsSentInOneReply(t *testing.T) {
	result, posted, calls := signUp(t, true)
	if result.Status != journal.Completed || posted != "name=Ada&country=Norway&terms=on" || len(calls) != 2 {
		t.Fatalf("%s after %d calls, and the app got %q", result.Status, len(calls), posted)
	}
	wantText(t, calls[1].Text, `typed "Ada"`, `selected "Norway"`, "checked", `clicked button "Join"`, "Welcome aboard")
	if calls[1].Images != 1 {
		t.Errorf("the second prompt has %d pictures, want only the current one", calls[1].Images)
	}
}

func TestAFormThatTheGuardHeldIsNotCompleted(t *testing.T) {
	result, posted, _ := signUp(t, false)
	if result.Status != journal.Stuck || posted != "" {
		t.Fatalf("%s, and the app got %q", result.Status, posted)
	}
	wantText(t, result.Summary, "POST /", "--allow-writes")
}

// The scan learns where the form is, and what it wants of a field that the task leaves open.
func TestATaskGoesByTheMapOfAnEarlierScan(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/":       `<title>Club</title><a href="/people">People</a>`,
		"/people": `<title>People</title><a href="/join">Sign up</a>`,
		"/join": `<title>Sign up</title><form method="post" action="/members"><label>Name <input name="name"></label>
			<label>Code <input name="code" required></label><p id="why"></p><button>Join</button></form>
			<script>onsubmit = ({ target }) => !(why.textContent = target.code.value.length < 9 ? "Code must be at least 9 characters" : "")</script>`,
	})
	var posted atomic.Value
	site.Handle("/members", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted.Store(string(body))
		_, _ = io.WriteString(w, "<!doctype html><h1>Members</h1><table><tr><th>Name<th>Country<tr><td>Ada<td>Norway<tr><td>Bea<td>Chile</table>")
	})
	model := modeltest.New(t, modeltest.Replies(say("click", 2, ""), say("fill_form", 0, ""),
		`{"name":"Ada","code":"","press":"Join"}`, say("done", 0, "Joined")))
	dir := t.TempDir()
	var result journal.Result
	for _, options := range []session.Options{
		{Command: session.Scan, MaxSteps: 8, Workers: 1},
		{Task: "Join as Ada", Model: model.Client(t), AllowWrites: true, TextOnly: true},
	} {
		options.URL, options.OutputDir = site.URL, dir
		s, err := session.Open(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if result, err = s.Run(t.Context()); errors.Join(err, s.Close()) != nil {
			t.Fatal(err)
		}
	}
	calls := model.Calls()
	if result.Status != journal.Completed || posted.Load() != "name=Ada&code=Samplexxx" || len(calls) != 4 {
		t.Fatalf("got %s, with %q posted, after %d calls", result.Status, posted.Load(), len(calls))
	}
	wantText(t, calls[3].Last(), "# Members\nName|Country\nAda|Norway\n")
}
