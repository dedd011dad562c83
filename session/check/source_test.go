package check_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
)

// cartMap leads the whole first line of a script to line 2 of src/cart.ts.
const cartMap = `{"version": 3, "sources": ["webpack://shop/./src/cart.ts"], "sourcesContent": ["// Cart\nconst sum = cart.total"], "names": [], "mappings": "AACA"}`

func TestStacksAreMappedToTheirSources(t *testing.T) {
	t.Parallel()
	const code = "null.total\n//# sourceMappingURL="
	v := visit(t, sitetest.Pages{
		"/a": `<a href=/>A</a><script src=/a-1f2e3d4c.js></script>`, "/a-1f2e3d4c.js": code + "a.js.map",
		"/b": `<a href=/>A</a><script src=/b.js></script>`, "/b.js": code + "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(cartMap)),
		"/bad": `<a href=/>A</a><script src=/bad.js></script>`, "/bad.js": code + "bad.map",
		"/split": `<a href=/>A</a><script src=/split.js></script>`, "/split.js": code + "split.map",
		"/harm": `<a href=/>A</a><script src=/harm.js></script>`, "/harm.js": code + "/account/delete",
	})
	v.site.Handle("/a.js.map", serve(http.StatusOK, "application/json", ")]}'\n"+cartMap))
	v.site.Handle("/split.map", serve(http.StatusOK, "application/json", `{"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "url": "a.js.map"}]}`))
	v.site.Handle("/bad.map", serve(http.StatusOK, "application/json", strings.Replace(cartMap, "AACA", "AKCA", 1)))
	ids := map[string]bool{}
	for _, path := range []string{"/a", "/b", "/a"} {
		for _, s := range v.want(v.open(path), "major Uncaught TypeError") {
			if ids[s.ID] = true; !strings.Contains(s.Evidence, "(src/cart.ts:2:1)") || s.Symptom.Text != "Cannot read properties of null (reading 'total')" {
				t.Errorf("%s: %s\n%+v", path, s.Evidence, s.Symptom)
			}
		}
	}
	v.want(v.open("/bad"), "major Uncaught TypeError")
	v.want(v.open("/split"), "major Uncaught TypeError")
	v.want(v.open("/harm"), "major Uncaught TypeError")
	received := v.site.Received()
	if first := slices.Index(received, "GET /a.js.map"); len(ids) != 1 || slices.Contains(received[first+1:], "GET /a.js.map") || slices.Contains(received, "GET /account/delete") {
		t.Errorf("ids %v, requests %q", ids, received)
	}
}

func TestThrowSitesKeepTheirIDsThroughABuild(t *testing.T) {
	t.Parallel()
	idsOf := func(file, script string, order ...string) map[string]string {
		v := visit(t, sitetest.Pages{"/": `<button id=one>One</button><button id=two>Two</button><script src=` + file + `></script>`, file: script})
		v.open("/")
		ids := map[string]string{}
		for _, name := range order {
			for _, s := range v.want(v.click(name), "major Uncaught TypeError") {
				ids[name] = s.ID
			}
		}
		return ids
	}
	const written = "one.addEventListener('click', () => null.x)\ntwo.addEventListener('click', () => null.x)"
	minified := func(name, padding string) string {
		return strings.NewReplacer("N", name, "P", padding).Replace(`var z="P";one.onclick=function N1(N){N(N.target.dataset)};two.onclick=function N2(N){N(N.detail)};`)
	}
	for name, builds := range map[string][2]string{
		"written":  {written, "// A new line\n" + written},
		"minified": {minified("e", strings.Repeat("é", 400)), minified("a", strings.Repeat("x", 500))},
	} {
		first, second := idsOf("/app-Bx3k9QzL.js", builds[0], "One", "Two"), idsOf("/app-77aa88bb.js", builds[1], "Two", "One")
		if first["One"] == first["Two"] || first["One"] != second["One"] || first["Two"] != second["Two"] {
			t.Errorf("%s: ids %v, then %v", name, first, second)
		}
	}
}

func TestOneThrowIsOneFindingWhateverValueItNames(t *testing.T) {
	t.Parallel()
	v := visit(t, sitetest.Pages{"/": `<button onclick="show('Lamp')">A</button><button onclick="show('Desk')">B</button>
		<button onclick="fail('the cart is empty')">C</button><button onclick="fail('the list has no end')">D</button><script src=/app.js></script>`,
		"/app.js": "function show(name) { throw new Error(`No price for ${name} today`) }\nfunction fail(why) { throw new Error('Check failed: ' + why) }"})
	v.open("/")
	var ids []string
	for _, name := range []string{"A", "B", "C", "D"} {
		for _, s := range v.want(v.click(name), "major Uncaught Error") {
			ids = append(ids, s.ID)
		}
	}
	if len(ids) != 4 || ids[0] != ids[1] || ids[2] == ids[3] {
		t.Errorf("ids = %q", ids)
	}
}

func TestAFailedCallStandsForTheErrorOfTheCodeThatAwaitedIt(t *testing.T) {
	t.Parallel()
	v := visit(t, sitetest.Pages{"/": `<button onclick="fetch('/rows').then((r) => r.json()).then((data) => data.rows.length)">Awaits</button>
		<button onclick="fetch('/rows').then(() => null.hidden)">Unrelated</button>`})
	v.site.Handle("/rows", serve(http.StatusInternalServerError, "application/json", "{}"))
	v.open("/")
	for _, s := range v.want(v.click("Awaits"), "major Server error 500") {
		if !strings.Contains(s.Evidence, "reading 'length'") {
			t.Errorf("evidence = %q", s.Evidence)
		}
	}
	v.want(v.click("Unrelated"), "major Server error 500", "major Uncaught (in promise) TypeError")
}

func TestAnExceptionHasOneIDOnTheDevServerAndInTheBundle(t *testing.T) {
	t.Parallel()
	// The bundle and its map are what esbuild makes of the source in the map.
	const bundle = `(()=>{function n(o){return o.total()}one.onclick=function(){return n({})+n({})};two.onclick=function(){[1].forEach(()=>{null.x})};})();`
	const bundleMap = `{"version": 3, "sources": ["src/cart.js"], "sourcesContent": ["function addUp(basket) {\n  return basket.total();\n}\none.onclick = function () { return addUp({}) + addUp({}); };\ntwo.onclick = function () { [1].forEach(() => {\n  null.x; }); };\n"], "mappings": "MAAA,SAASA,EAAMC,EAAQ,CACrB,OAAOA,EAAO,MAAM,CACtB,CACA,IAAI,QAAU,UAAY,CAAE,OAAOD,EAAM,CAAC,CAAC,EAAIA,EAAM,CAAC,CAAC,CAAG,EAC1D,IAAI,QAAU,UAAY,CAAE,CAAC,CAAC,EAAE,QAAQ,IAAM,CAC5C,KAAK,CAAG,CAAC,CAAG", "names": ["addUp", "basket"]}`
	var mapped struct{ SourcesContent []string }
	if err := json.Unmarshal([]byte(bundleMap), &mapped); err != nil {
		t.Fatal(err)
	}
	const buttons = `<button id=one>One</button><button id=two>Two</button>`
	v := visit(t, sitetest.Pages{
		"/dev": buttons + `<script src=/src/cart.js></script>`, "/src/cart.js": mapped.SourcesContent[0],
		"/": buttons + `<script src=/index-1f2e3d4c.js></script>`, "/index-1f2e3d4c.js": bundle + "\n//# sourceMappingURL=index.map",
	})
	v.site.Handle("/index.map", serve(http.StatusOK, "application/json", bundleMap))
	for _, name := range []string{"One", "Two"} {
		v.open("/dev")
		dev := v.want(v.click(name), "major Uncaught TypeError")[0]
		v.open("/")
		built := v.want(v.click(name), "major Uncaught TypeError")[0]
		if dev.ID != built.ID || dev.BundleID != "" || name == "One" && built.BundleID == "" {
			t.Errorf("%s: %s (%s) on the dev server, and %s (%s) in the bundle", name, dev.ID, dev.BundleID, built.ID, built.BundleID)
		}
	}
}

func TestReadingAPagesMarkupAsksTheServerForNothing(t *testing.T) {
	t.Parallel()
	const markup = "<p>Kept</p>"
	v := visit(t, sitetest.Pages{"/": markup})
	v.site.Handle("/fresh", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		serve(http.StatusOK, "text/html", markup)(w, r)
	})
	for _, path := range []string{"/", "/fresh"} {
		v.open(path)
		if got, err := v.tab.Reader.Markup(t.Context()); !strings.Contains(got, markup) && (path == "/" || err == nil) {
			t.Errorf("%s: %q (%v)", path, got, err)
		}
	}
	if received, events := v.site.Received(), v.tab.Events(); len(received) != 2 || len(events) > 0 {
		t.Errorf("requests %q, events %v", received, events)
	}
}
