package session_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const poster = `<p id=out></p><script>const post = (url, body) => fetch(url, {method: "POST", body: JSON.stringify(body)})</script>`

func titles(result journal.Result) []string {
	all := []string{}
	for _, f := range result.Findings {
		all = append(all, f.Message)
	}
	slices.Sort(all)
	return all
}

func answerWith(site *sitetest.Site, path, body string) {
	site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(body))
	})
}

func TestAWriteThatLooksLikeTheStartPagesIsHeld(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": poster + `<script>post("/bookings", {room: 1, nights: 0}).then(r => r.json())</script>
		<button onclick="post('/bookings', {room: 2, nights: 3}).then(() => out.append('Booked'), () => out.append('No'))">Attic</button><a href=/b>More</a>`, "/b": `<a href=/>Home</a>`})
	site.Handle("/bookings", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	result := scan(t, site)
	wantLines(t, "writes", site.Writes(), "POST /bookings")
	wantLines(t, "sent", result.SentWrites, "POST /bookings")
	wantLines(t, "held", result.HeldWrites, "POST /bookings")
}

func TestAHeldCounterHidesNoException(t *testing.T) {
	t.Parallel()
	for name, send := range map[string]string{
		"ignored": `post("/hits", {}).catch(() => {})`,
		"awaited": `(async () => { try { await post("/hits", {}) } catch {} })()`,
		"xhr":     `{ const x = new XMLHttpRequest(); x.open("POST", "/hits"); x.send("{}") }`,
	} {
		for when, page := range map[string]string{"load": `<script>` + send + `</script>`, "click": `<script>addEventListener("click", () => {` + send + `}, true)</script>`} {
			t.Run(name+" on "+when, func(t *testing.T) {
				t.Parallel()
				site := sitetest.New(t, sitetest.Pages{"/": `<a href=/chart>Chart</a>`, "/chart": poster + page + `<button onclick="({}).series.length">Draw</button>`})
				result := scan(t, site)
				wantLines(t, "findings", titles(result), "Uncaught TypeError: Cannot read properties of undefined (reading 'length')")
				wantLines(t, "writes", site.Writes())
			})
		}
	}
}

func TestACounterOnEveryClickLeavesTheAppTested(t *testing.T) {
	t.Parallel()
	result := scan(t, sitetest.New(t, sitetest.Pages{"/": poster + `<script>addEventListener("click", e => { post("/hits", {}).catch(() => {}); out.textContent = e.target.textContent + " is open" })</script>
		<button>North</button><button>East</button><button>South</button><button>West</button>`}))
	if len(result.Caveats) > 0 {
		t.Errorf("caveats = %v", result.Caveats)
	}
}

func TestAnErrorReportExcusesNothing(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<script>onerror = text => { fetch("/relay", {method: "POST", body: '{"dsn":"x"}\n{}\n' + text}).then(r => r.status) }</script>
		<button onclick="null.first">A</button><button onclick="undefined.second">B</button>`})
	wantLines(t, "findings", titles(scan(t, site)),
		"Uncaught TypeError: Cannot read properties of null (reading 'first')", "Uncaught TypeError: Cannot read properties of undefined (reading 'second')")
	wantLines(t, "writes", site.Writes())
}

func TestAPageGetsThePostThatItShows(t *testing.T) {
	t.Parallel()
	const show = `post("/team/overview", {team: 4, nonce: crypto.randomUUID()}).then(r => r.json()).then(d => out.innerHTML = d.people.join() + "<button onclick='null.rota'>Rota</button>",
		() => out.innerHTML = "<h1>Something went wrong</h1>")`
	for name, pages := range map[string]sitetest.Pages{
		"on a page of its own": {"/": `<a href=/team>Team</a>`, "/team": poster + `<script>` + show + `</script>`},
		"after a router's link": {
			"/":     poster + `<a href=/team onclick="history.pushState(0, '', href); show(); return false">Team</a><script>const show = () => ` + show + `</script>`,
			"/team": poster + `<script>` + show + `</script>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := sitetest.New(t, pages)
			answerWith(site, "/team/overview", `{"people": ["Ines", "Omar"]}`)
			result := scan(t, site)
			wantLines(t, "findings", titles(result), "Uncaught TypeError: Cannot read properties of null (reading 'rota')")
			wantLines(t, "sent", result.SentWrites, "POST /team/overview")
		})
	}
}

func TestAnErrorThatMayFollowFromAHeldWriteIsCounted(t *testing.T) {
	t.Parallel()
	result := scan(t, sitetest.New(t, sitetest.Pages{"/": poster + `<a href=/b>More</a>
		<button onclick="post('/notes', {}).then(r => r.json()).then(note => note.id).catch(() => {}).then(id => out.append(id.length))">Keep</button>`, "/b": `<a href=/>Home</a>`}))
	if len(result.Findings) > 0 || result.UnjudgedErrors != 1 || !strings.Contains(result.Summary, "1 error") {
		t.Errorf("findings = %v, unjudged = %d, summary = %s", titles(result), result.UnjudgedErrors, result.Summary)
	}
}

func TestSubscriptionsAndHeartbeatsPassAndHideNothing(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<script>const socket = new WebSocket("/socket")
		const join = () => { socket.send('{"identifier":"{}","command":"subscribe"}'); socket.send(new Uint8Array([2, 0x91, 6])) }</script>
		<button onclick="join(); next.hidden = false">Room</button><button id=next hidden onclick="null.topic">Topic</button>`})
	result := scan(t, site)
	wantLines(t, "findings", titles(result), "Uncaught TypeError: Cannot read properties of null (reading 'topic')")
	wantLines(t, "held", result.HeldWrites)
}

func TestWhatIsLetThroughIsListedByRoute(t *testing.T) {
	t.Parallel()
	page := poster
	for n := range 3 {
		page += fmt.Sprintf(`<button onclick="post('/plants/%d/water').then(() => out.append('Done'))">%s</button>`, 101+n, []string{"Fern", "Ivy", "Palm"}[n])
	}
	site := sitetest.New(t, sitetest.Pages{"/": page})
	result := run(t, session.Options{Command: session.Scan, URL: site.URL, MaxSteps: 20, AllowWrites: true})
	wantLines(t, "sent", result.SentWrites, "POST /plants/:id/water")
}

func TestOrdersInDisguiseAreNotGiven(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/": `<form method=post action="/search?/favorite"><input name=q aria-label=Search><button>Search</button></form>
			<form method=post action="/Search?handler=Reserve"><input name=q aria-label=Find><button>Find</button></form>
			<a href=/bills/8/settle>Settle</a><a href="/?id=8&op=handover">Hand over</a><button onclick="fetch('/gone')">删 除</button>
			<a class=truncate href=/long>A long name</a><a href="/?by=purchase">Sort by latest purchase</a>`,
		"/long": `<a href=/>Home</a>`,
	})
	scan(t, site)
	got := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(site.Received()))), func(line string) bool { return strings.Contains(line, "favicon") })
	wantLines(t, "requests", got, "GET /", "GET /?by=purchase", "GET /long")
}

func TestAPromptForTheLocalNetworkIsNoFinding(t *testing.T) {
	t.Parallel()
	api, site := sitetest.New(t, nil), sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "treat-as-public-address")
		_, _ = fmt.Fprintf(w, `<!doctype html><p>Stock</p><script>fetch("%s/stock").catch(() => {})</script>`, api.URL)
	})
	if found := titles(scan(t, site)); len(found) > 0 || len(api.Received()) > 0 {
		t.Errorf("findings = %q; the API got %q", found, api.Received())
	}
}
