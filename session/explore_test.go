package session_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// reports lets a page tell its server what the explorer has got to, which costs no replay as a finding would.
const reports = `<p id=out></p><script>const reach = (what) => fetch("/reached.json?" + what), say = (text) => out.textContent = text</script>`

// exploreSite scans until nothing is left, and returns the site, the run and its steps.
func exploreSite(t *testing.T, pages sitetest.Pages, options session.Options) (*sitetest.Site, *journal.Run, []journal.Step) {
	t.Helper()
	pages["/reached.json"] = "{}"
	site := sitetest.New(t, pages)
	var steps []journal.Step
	options.Command, options.URL, options.MaxSteps, options.Workers = session.Scan, site.URL, 600, 1
	options.OnRecord = func(r journal.Record) {
		if r.Step != nil {
			steps = append(steps, *r.Step)
		}
	}
	result := run(t, options)
	saved, err := journal.Load(result.Dir)
	if err != nil || result.Status != journal.Completed {
		t.Fatalf("the scan ended as %s (%v): %s", result.Status, err, result.Summary)
	}
	return site, saved, steps
}

func wantReached(t *testing.T, site *sitetest.Site, steps []journal.Step, places ...string) {
	t.Helper()
	for _, place := range places {
		if !slices.Contains(site.Received(), "GET /reached.json?"+place) {
			t.Errorf("%q was not reached", place)
		}
	}
	for _, step := range steps {
		if t.Failed() {
			t.Log(step.Action, step.Result, "/", step.Thought)
		}
	}
}

func TestExplorerReaches(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pages sitetest.Pages
		want  []string
	}{
		"the end of a form in steps": {sitetest.Pages{"/": `
			<form id=a><label>Code <input id=code></label><label>Ticket <input pattern="[A-Z]{2}-\d{3}" required></label><button>Next</button></form>
			<div id=b hidden><label>Password <input id=one type=password autocomplete=new-password></label><label>Repeat it <input id=two type=password></label>
				<div role=combobox aria-label=Plan id=plan onclick="list.hidden = false">Choose</div>
				<div id=list hidden><div role=option onclick="plan.textContent = 'Pro'; list.hidden = true">Pro</div></div>
				<label><input type=checkbox id=box> I have read it</label><button id=join>Join</button></div>` + reports + `<script>
			a.onsubmit = () => { /^INV-\d{4}$/.test(code.value) ? (a.hidden = true, b.hidden = false, say("")) : say("Code must be in the format INV-####."); return false }
			join.onclick = () => one.value.length < 20 ? say("Password must be at least 20 characters") :
				one.value != two.value || plan.textContent != "Pro" || !box.checked ? say("Something is missing") : (b.hidden = true, say("Welcome"), reach("joined"))
			</script>`}, []string{"joined"}},
		"edge values": {sitetest.Pages{"/": `<form id=f><input id=n aria-label=Name><input id=q type=number max=50 value=1 aria-label=Quantity><button>Save</button></form>` + reports + `<script>
			f.onsubmit = () => { say(n.value + q.value); for (const [what, is] of Object.entries({
				blank: n.value && !n.value.trim(), long: n.value.length > 300, emoji: /🙂/.test(n.value), percent: n.value.includes("%"),
				zero: q.value == "0", negative: q.value < 0, most: q.value == 50})) is && reach(what); return false }</script>`},
			[]string{"blank", "long", "emoji", "percent", "zero", "negative", "most"}},
		"actions together": {sitetest.Pages{"/": `<button onclick="note('a')">Open</button><button onclick="note('b')">Undo</button>
			<select aria-label=Sort onchange="note(value)"><option>x<option>y</select>` + reports + `<script>let past = ""
			function note(what) { say(past += what); for (const wanted of ["aba", "yb", "bbb"]) past.endsWith(wanted) && reach(wanted) }</script>`},
			[]string{"aba", "yb", "bbb"}},
		"what hover, time and repetition show": {sitetest.Pages{"/": `<style>li button{display:none} li:hover button{display:inline}</style>
			<ul><li>Milk <button onclick="reach('hover')">Edit</button></ul><p ondblclick="reach('double')">Title</p>
			<button onclick="setTimeout(() => late.hidden = false, 900)">Start</button><p><button id=late hidden onclick="reach('late')">Result</button></p>
			<button onclick="say(++month); month == 12 && reach('december')">Next month</button><script>let month = 1</script>` + reports},
			[]string{"hover", "double", "late", "december"}},
		"a page that another has changed": {sitetest.Pages{
			"/": `<nav><a href=/cart id=link></a></nav><button onclick="localStorage.items = 1; show()">Add</button>
				<script>const show = () => link.textContent = "Cart (" + (localStorage.items ?? 0) + ")"; show()</script>`,
			"/cart": `<a href=/>Shop</a><button id=b onclick="reach('checkout')">Check out</button><script>b.hidden = !localStorage.items</script>` + reports,
		}, []string{"checkout"}},
		"each answer to what is asked only once": {sitetest.Pages{"/": `<a href=/>Home</a><div id=banner onclick="hidden = localStorage.asked = true">
			<button onclick="reach('yes')">Accept</button><button onclick="reach('no')">Decline</button></div><script>banner.hidden = localStorage.asked</script>` + reports},
			[]string{"yes", "no"}},
		"pages that one page opens only in its tabs": {sitetest.Pages{
			"/":     `<nav><a href=/tabs>Tabs</a></nav>`,
			"/tabs": `<nav onclick="say(event.target.href); return false"><a href=/one>One</a> <a href=/two>Two</a></nav>` + reports,
			"/one":  reports + `<script>reach("one")</script>One`, "/two": reports + `<script>reach("two")</script>Two`,
		}, []string{"one", "two"}},
		"history": {sitetest.Pages{"/": `<a href=/#/a>A</a><a href=/#/b>B</a>` + reports + `<script>
			navigation.addEventListener("navigate", (event) => event.navigationType == "traverse" &&
				reach(event.destination.index < navigation.currentEntry.index ? "back" : "forward"))</script>`},
			[]string{"back", "forward"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, _, steps := exploreSite(t, test.pages, session.Options{})
			wantReached(t, site, steps, test.want...)
		})
	}
}

func TestAWayBackLeavesOutOnlyWhatIsNotNeeded(t *testing.T) {
	t.Parallel()
	// Each entry loads the page anew, so the others need a way back.
	const entries = `<div id=menu hidden><button onclick="location.href = '/?one'">One</button><button onclick="location.href = '/?two'">Two</button>
		<button onclick="location.href = '/?three'">Three</button></div>`
	for opens, needsForm := range map[string]bool{"d.oninput = () => menu.hidden = false": false, "d.oninput = () => menu.hidden = !a.value": true} {
		site, _, steps := exploreSite(t, sitetest.Pages{"/": `<form onsubmit="return false"><input id=a aria-label=Name><input aria-label=Town>
			<input aria-label=Street><input id=d aria-label=Remark><button>Save</button></form>` + entries + `<script>` + opens + `</script>`}, session.Options{})
		for _, entry := range []string{"one", "two", "three"} {
			if !slices.Contains(site.Received(), "GET /?"+entry) {
				t.Errorf("with %q, entry %s was not reached", opens, entry)
			}
		}
		refills := slices.ContainsFunc(steps, func(step journal.Step) bool {
			return strings.HasPrefix(step.Thought, "on the way to click") && strings.Contains(step.Action.String(), "Town")
		})
		if refills != needsForm {
			t.Errorf("with %q, a way back filled in the whole form: %t", opens, refills)
		}
	}
}

func TestExplorerLeavesTheAccountAlone(t *testing.T) {
	t.Parallel()
	const login = `<form method=post action=/session><input name=user aria-label=User><input type=password name=password aria-label=Password><button>Sign in</button></form>`
	site, saved, _ := exploreSite(t, sitetest.Pages{
		"/": `<a href=/login>Enter</a><a href=/account>Account</a>`, "/login": login, "/session": "Wrong password" + login,
		"/account": `<form method=post action=/password><input type=password aria-label="New password"><button>Save</button></form>
			<form onsubmit="reach(mail.value); return false"><input id=mail aria-label=E-mail value=me@home.test><input aria-label=City><button>Save</button></form>` + reports,
	}, session.Options{AllowWrites: true})
	wantLines(t, "writes", site.Writes(), "POST /session", "POST /session")
	saves := slices.DeleteFunc(site.Received(), func(request string) bool { return !strings.Contains(request, "reached") })
	wantLines(t, "saves", slices.Compact(saves), "GET /reached.json?me@home.test")
	if left := saved.End.Unreached; !slices.ContainsFunc(left, func(u journal.Unreached) bool { return strings.Contains(u.What, "New password") }) {
		t.Errorf("unreached = %+v", left)
	}
}

func TestASeedRepeatsARun(t *testing.T) {
	t.Parallel()
	choices := func(seed int64) (actions []string) {
		site, _, steps := exploreSite(t, sitetest.Pages{"/": `<button onclick="say(++n)">Up</button><button onclick="say(--n)">Down</button><script>let n = 0</script>` + reports}, session.Options{Seed: seed})
		for _, step := range steps {
			actions = append(actions, strings.ReplaceAll(step.Action.String(), site.URL, ""))
		}
		return actions
	}
	first := choices(7)
	if wantLines(t, "choices", choices(7), first...); slices.Equal(choices(8), first) {
		t.Error("another seed made the same choices")
	}
}

func TestTheModelIsTakenToWhereTheExplorerIsStuck(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.Replies(
		`{"action": "type", "element": 1, "text": "Paris"}`, `{"action": "click", "element": 2}`, `{"action": "done", "text": "Passed"}`, `{"action": "done", "text": "Nothing more"}`))
	site, saved, steps := exploreSite(t, sitetest.Pages{
		"/": `<a href=/quiz>Quiz</a>`,
		"/quiz": `<form id=f><input id=city aria-label="The capital of France"><button>Send</button></form><button id=prize hidden onclick="reach('prize')">Claim</button>` + reports +
			`<script>f.onsubmit = () => { city.value == "Paris" ? (f.hidden = true, prize.hidden = false) : say("That is wrong"); return false }</script>`,
	}, session.Options{Model: model.Client(t)})
	wantReached(t, site, steps, "prize")
	if asked := model.Calls()[0].Last(); !strings.Contains(asked, "/quiz") || !strings.Contains(asked, `Its last answer was: "That is wrong"`) {
		t.Errorf("the model was asked:\n%s", asked)
	}
	if slices.ContainsFunc(saved.End.Unreached, func(u journal.Unreached) bool { return strings.Contains(u.What, "France") }) || saved.ModelCalls != len(model.Calls()) {
		t.Errorf("unreached = %+v; %d calls counted of %d", saved.End.Unreached, saved.ModelCalls, len(model.Calls()))
	}
}

func TestAnOpenEndedRunShowsTheModelWhereItHasNotBeen(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<a href=/a>Alpha</a><a href=/b>Beta</a>`})
	site.Handle("/a", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><a href=/>Home</a>`)
	})
	model := modeltest.New(t, modeltest.Replies(`{"action": "click", "element": 1}`, `{"action": "done", "text": "Fine"}`))
	run(t, session.Options{URL: site.URL, Model: model.Client(t), MaxSteps: 2})
	_, places, _ := strings.Cut(model.Calls()[1].Last(), "Pages not visited yet:")
	if !strings.Contains(places, `"Beta" at `+site.URL+"/b") || strings.Contains(places, "Alpha") {
		t.Errorf("the model was asked:\n%s", model.Calls()[1].Last())
	}
}
