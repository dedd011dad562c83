package session_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// scanInto scans for at most so many steps, and words each as its action and the path that it led to.
func scanInto(t *testing.T, site *sitetest.Site, options session.Options) (result journal.Result, steps []string) {
	t.Helper()
	options.Command, options.URL, options.Workers = session.Scan, site.URL, 1
	options.OnRecord = func(r journal.Record) {
		if r.Step != nil {
			steps = append(steps, strings.ReplaceAll(r.Step.Action.String(), site.URL, ""))
		}
	}
	result = run(t, options)
	return result, steps
}

func serving(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>"+html) }
}

func onlyMap(t *testing.T, dir string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "app-map-*.json"))
	if len(files) != 1 {
		t.Fatalf("the maps are %q, want one", files)
	}
	return files[0]
}

func TestASecondScanBuildsOnTheFirst(t *testing.T) {
	t.Parallel()
	const start = `<button onclick="more.hidden = false">More</button><p id=more hidden><a href=/tickets>Tickets</a> <a href=/stock>Stock</a></p>`
	site := sitetest.New(t, sitetest.Pages{
		"/": start, "/stock": `<p id=out></p><button onclick="count()">Count</button>`,
		"/tickets": `<form onsubmit="out.textContent = /^INV-\d{4}$/.test(code.value) ? 'Saved' : 'Code must be in the format INV-####.'; return false">
			<label>Code <input id=code></label><button>Save</button></form><p id=out></p>`,
	})
	options := session.Options{OutputDir: t.TempDir(), MaxSteps: 14}
	first, before := scanInto(t, site, options)
	site.Handle("/", serving(start+`<p id=out></p><button onclick="out.append('new')">Added</button>`))
	options.MaxSteps = 11
	second, steps := scanInto(t, site, options)

	if len(first.Findings) != 1 || len(second.Findings) != 1 || second.Findings[0].ID != first.Findings[0].ID ||
		second.Findings[0].Step != 2 || second.Findings[0].Proof != journal.Reproduced {
		t.Errorf("the known fault was not met at once: %q after %q", describe(second, site), steps)
	}
	if len(steps) < 4 || !strings.Contains(steps[3], "/tickets") {
		t.Errorf("the known screen was not opened by its address: %q", steps)
	}
	isTyping := func(step string) bool { return strings.HasPrefix(step, "type") }
	if was, is := slices.IndexFunc(before, isTyping), slices.IndexFunc(steps, isTyping); was < 0 || is < 0 ||
		strings.Contains(before[was], "INV-") || !strings.Contains(steps[is], "INV-") {
		t.Errorf("the form was not filled in as it had passed: %q, and before that %q", steps, before)
	}
	if added, old := slices.Index(steps, `click button "Added"`), slices.Index(steps, `click button "More"`); added < 0 || old >= 0 && old < added {
		t.Errorf("what is new did not come first: %q", steps)
	}

	options.MaxSteps, options.Fresh = 1, true
	if _, steps = scanInto(t, site, options); steps[1] != `click button "More"` {
		t.Errorf("a fresh scan began with %q", steps)
	}
}

func TestAStaleMapRaisesNothingAndOpensNothingForbidden(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/":         `<a href=/orders/7>Order</a> <a href=/about>About</a> <a href=/offer>Offer</a> <a href="/feed?token=Zq81xkPl0aTT93mnb2Vc">Feed</a>`,
		"/orders/7": `<h1>Order 7</h1><a href=/>Home</a>`, "/about": `<h1>About us</h1><input aria-label=Find>`,
		"/offer": `<h1>Offer</h1><select aria-label=Size><option>S</select>`, "/feed": `<h1>Feed</h1><textarea aria-label=Notes></textarea>`,
	})
	options := session.Options{OutputDir: t.TempDir(), MaxSteps: 5}
	scanInto(t, site, options)
	saved, err := os.ReadFile(onlyMap(t, options.OutputDir))
	if err != nil || !bytes.Contains(saved, []byte("/orders/7")) || bytes.Contains(saved, []byte("Zq81xk")) {
		t.Fatalf("the map (%v) lacks a screen or has a secret: %s", err, saved)
	}

	site.Handle("/", serving(`<a href=/offer>Delete everything</a> <p id=out></p><button onclick="out.append(1)">Count</button>`))
	site.Handle("/orders/7", serving(`<h1>Order undefined</h1><a href=/>Home</a><script>null.total</script>`))
	site.Handle("/about", http.NotFound)
	earlier := len(site.Received())
	options.MaxSteps = 8
	result, steps := scanInto(t, site, options)
	got := site.Received()[earlier:]
	if len(result.Findings) > 0 || !slices.Contains(steps, `click button "Count"`) || !slices.Contains(got, "GET /orders/7") {
		t.Errorf("found %q in %q", describe(result, site), steps)
	}
	if slices.ContainsFunc(got, func(request string) bool {
		return strings.Contains(request, "/offer") || strings.Contains(request, "/feed")
	}) {
		t.Errorf("the app got %q", got)
	}

	for _, damaged := range [][]byte{saved[:len(saved)/2], bytes.ReplaceAll(saved, []byte("/about"), []byte("/other"))} {
		if err := os.WriteFile(onlyMap(t, options.OutputDir), damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		options.MaxSteps = 1
		if _, steps := scanInto(t, site, options); steps[1] != `click button "Count"` {
			t.Errorf("with a damaged map, a scan began with %q", steps)
		}
	}
}

func TestAnotherLanguageIsUndoneWhateverItsControlIsCalled(t *testing.T) {
	t.Parallel()
	const frame = `<nav></nav><button onclick="localStorage.other = 1; draw()">Globe</button><script>
		const draw = () => document.querySelector("nav").innerHTML = ["a", "b", "c"].map((path, i) =>
			"<a href=/" + path + ">" + (localStorage.other ? ["Eins", "Zwei", "Drei"] : ["One", "Two", "Three"])[i] + "</a>").join(" ")
		draw()</script>`
	const work = `<button onclick="reach(localStorage.other ? 'foreign' : 'native'); say('done')">Work</button>`
	site, _, steps := exploreSite(t, sitetest.Pages{"/": frame + work + reports, "/a": "A", "/b": "B", "/c": "C"}, session.Options{})
	wantReached(t, site, steps, "native")
	if slices.Contains(site.Received(), "GET /reached.json?foreign") {
		t.Error("the explorer went on in the other language")
	}
}
