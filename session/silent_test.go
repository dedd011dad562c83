package session_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

//go:embed testdata/store.html
var store string

// scanStore plants faults, each as an old piece of script and a new, and gives the kinds and titles of what is reproduced.
func scanStore(t *testing.T, start string, edits ...string) (found []string, run *journal.Run) {
	t.Helper()
	html := edited(t, store, edits...)
	pages := sitetest.Pages{"/": html, "/product": html, "/invoice": html, "/contact": html}
	if start != "/" {
		pages["/"] = "<p>Closed</p>"
	}
	result, err := open(t, session.Options{Command: session.Scan, URL: sitetest.New(t, pages).URL + start, MaxSteps: 130, Seed: 1}).Run(t.Context())
	if err == nil {
		run, err = journal.Load(result.Dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Proof != journal.Reproduced {
			t.Errorf("%s is %s", f.Message, f.Proof)
		}
		found = append(found, f.Kind+": "+f.Message)
	}
	slices.Sort(found)
	return found, run
}

func TestASoundStoreIsFoundSound(t *testing.T) {
	t.Parallel()
	found, run := scanStore(t, "/")
	wantLines(t, "findings", found)
	for _, kind := range []string{"sort", "filter", "paging", "number", "link", "state", "write", "failure", "locale"} {
		if run.End.Upheld[kind] == 0 {
			t.Errorf("nothing was tested for %s: %v", kind, run.End.Upheld)
		}
	}
}

func TestFaultsThatRaiseNoError(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		start string
		edits []string
		want  []string
	}{
		"order, search, rows and days": {"/", []string{
			`(a.price - b.price)`, `money(a.price).localeCompare(money(b.price))`,
			`state.text.toLowerCase()`, `state.text`,
			`id=${p.id}`, `id=${p.id ? p.id - 1 : 0}`,
			`products[id].name;`, `products[0].name;`,
			`query.get("room") ?? `, ``,
			`, timeZone: "UTC"`, ``,
		}, []string{"filter: Searching for", "link: The row", "locale: Mar 4, 2025 shows as Mar 3, 2025", "sort: Sorting by Price puts", "state: A reload forgets", "write: The row"}},
		"filter and pages": {"/", []string{
			`p.room == state.room`, `p.room != state.room`,
			`found.slice(from, from + size)`, `found.slice(Math.max(from - 1, 0), Math.max(from - 1, 0) + size)`,
		}, []string{"filter: Filtering by", "number: The page says", "paging: The next page shows"}},
		"what goes wrong from one page to another": {"/", []string{
			`found.slice(from, from + size)`, `found.slice(from, from + size).sort((a, b) => state.order * (a.price - b.price))`,
			`if (state.order) found.sort`, `if (false) found.sort`,
			`{ page: 0 }, change`, `change.room ? {} : { page: 0 }, change`,
			`.price)}</dl>`, `.price + 1)}</dl>`,
		}, []string{"filter: Filtering by", "number: The Price of", "sort: Sorting by Price, over two pages,"}},
		"a filter that sticks, and a form in cents": {"/", []string{
			`  Object.assign(state,`, `  if (change.room == "All") return; Object.assign(state,`, `products[id].price;`, `products[id].price * 100;`,
		}, []string{`filter: The filter "`, "write: The form of"}},
		"sums": {"/invoice", []string{
			`${money(l.amount)}`, `${money(l.price)}`, `sum + line.amount, 0)`, `sum + line.amount, 7)`, `subtotal - 5 + tax`, `subtotal - 5 + 2 * tax`,
		}, []string{"number: 2 × $120.00 comes to $120.00", "number: The subtotal is", "number: The total of"}},
		"false success, and a lost field": {"/contact", []string{
			`"That did not work"`, `"Message sent"`, `stringify({ who, subject, body })`, `stringify({ who, body })`,
		}, []string{`failure: The page says "Message sent"`, `write: The form does not send what was typed into "Subject"`}},
		"input that is thrown away": {"/contact", []string{`said.textContent = "That did not work";`, `form.reset();`}, []string{"failure: What was typed is gone"}},
		"an endless wait":           {"/contact", []string{`said.textContent = "That did not work";`, `return;`}, []string{`failure: "Sending…" stays`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found, _ := scanStore(t, c.start, c.edits...)
			if !slices.EqualFunc(found, c.want, strings.HasPrefix) {
				wantLines(t, "findings", found, c.want...)
			}
		})
	}
}

func TestAPageThatCannotCopeWithAFailedRead(t *testing.T) {
	t.Parallel()
	lister := func(path, onFailure string) string {
		return `<a href=/>Home</a><h1>List</h1><ul id=list>Loading…</ul><script>fetch("` + path + `").then(r => r.json())
			.then(names => list.innerHTML = names.map(name => "<li>" + name).join(""))` + onFailure + `</script>`
	}
	site := sitetest.New(t, sitetest.Pages{
		"/": lister("/teas.json", `.catch(() => list.innerHTML = "Could not load the teas")`) + `<a href=/oils>Oils</a>`, "/oils": lister("/oils.json", ""),
		"/teas.json": `["Green", "Black"]`, "/oils.json": `["Olive", "Rape"]`,
	})
	result := scan(t, site)
	wantLines(t, "findings", describe(result, site),
		"/oils loads for ever when a call fails <- go to /oils; reload the page while GET /oils.json answers 500")

	baseline, err := saved.Baseline(result.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if again := run(t, session.Options{Command: session.Recheck, URL: site.URL, Baseline: baseline}); len(again.Findings) != 1 {
		t.Errorf("a re-check finds %q", titles(again))
	}
}

func TestChipsAndTheirCounts(t *testing.T) {
	t.Parallel()
	board := func(keeps string, open int) string {
		return fmt.Sprintf(`<div><button onclick="draw()">All (5)</button><button onclick="draw('Open')">Open (%d)</button><button onclick="draw('Done')">Done (2)</button></div>
			<ul id=list></ul><script>const tasks = [["Sow", "Open"], ["Weed", "Done"], ["Water", "Open"], ["Prune", "Open"], ["Rake", "Done"]]
			const draw = want => list.innerHTML = tasks.filter(([name, state]) => !want || %s).map(([name, state]) => "<li><h3>" + name + "</h3><p>" + state).join("")
			draw()</script>`, open, keeps)
	}
	site := sitetest.New(t, sitetest.Pages{
		"/": `<a href=/sound>Sound</a><a href=/odd>Odd</a>`, "/sound": board("state == want", 3), "/odd": "<h1>Odd</h1>" + board("state == want && name != 'Prune'", 4),
	})
	wantLines(t, "findings", titles(scan(t, site)), `"Open (4)" stands for 3 rows`, `Filtering by "Open" loses Prune`)
}

func TestPagesAreCountedAgainstTheNumberOfThingsThatTheAddressNames(t *testing.T) {
	t.Parallel()
	trees := strings.Fields("Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		at, _ := strconv.Atoi(r.FormValue("page"))
		at = max(at, 1)
		html, pages := `<a href=/trees>All</a><a href=/old/trees>Old</a>`, map[string]int{"/trees": 3, "/old/trees": 2}[r.URL.Path]
		if pages > 0 {
			html += "<p>11 trees</p><table><tr><th>Name<th>Planted"
			for _, name := range trees[at*4-4 : min(at*4, len(trees))] {
				html += "<tr><td>" + name + "<td>spring"
			}
			html += "</table><p>"
		}
		for n := 1; n <= pages; n++ {
			html += fmt.Sprintf(map[bool]string{true: "<b>%d</b> ", false: `<a href="?page=%[1]d">%[1]d</a> `}[n == at], n)
		}
		_, _ = io.WriteString(w, "<!doctype html><title>Trees</title>"+html)
	}))
	t.Cleanup(server.Close)
	result, err := open(t, session.Options{Command: session.Scan, URL: server.URL, MaxSteps: 60, Seed: 1}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, "findings", titles(result), "The pages together show 8 of 11 rows")
	if len(result.Findings) == 1 && !strings.Contains(result.Findings[0].URL, "/old/") {
		t.Errorf("it blames %s", result.Findings[0].URL)
	}
}

func TestTwoTablesWithAPagerEach(t *testing.T) {
	t.Parallel()
	tables := func(extra int, clears bool) []string {
		site := sitetest.New(t, sitetest.Pages{"/": fmt.Sprintf(`<style>.off a { pointer-events: none } li { display: inline-block; cursor: pointer }</style>
			<h2>North</h2><div id=t0></div><h2>South</h2><input type=search aria-label=Search oninput="if (value || %t) words[1] = value.toLowerCase(), draw(1, 0)"><div id=t1></div>
			<script>const trees = "Alder Birch Cedar Hazel Larch Maple Rowan".split(" "), words = ["", ""]
			function draw(t, at) {
				const all = trees.filter(name => name.toLowerCase().includes(words[t])), rows = all.slice(at * 4, at * 4 + 4)
				const item = (name, to) => "<li class='item " + (all[to * 4] ? "" : "off") + "'><a href=# onclick='draw(" + [t, to] + "); return false'>" + name + "</a> "
				window["t" + t].innerHTML = "<table><tr><th>Wood<th>Name" + rows.map(name => "<tr><td>Ours<td>" + name).join("") + "</table><p>" +
					(at * 4 + 1) + " to " + (at * 4 + rows.length) + " of " + (all.length + t * %d) + "<ul class=pagination>" +
					item("Previous", at - 1) + item(1, 0) + item(2, 1) + item("Next", at + 1) + "</ul>"
			}
			draw(0, 0), draw(1, 0)</script>`, clears, extra)})
		result, err := open(t, session.Options{Command: session.Scan, URL: site.URL, MaxSteps: 16, Seed: 1}).Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return titles(result)
	}
	wantLines(t, "findings of the sound page", tables(0, true))
	wantLines(t, "findings", tables(3, false),
		"Clearing the search does not bring the list back", `The last page says "5 to 7 of 10"`, "The pages together show 7 of 10 rows")
}

func TestACartIsFilledAndAddedUp(t *testing.T) {
	t.Parallel()
	shop := func(amount string) []string {
		return titles(scan(t, sitetest.New(t, sitetest.Pages{"/": `<h1>Teas</h1><ul id=offers></ul><button onclick="cart.hidden = false">Cart</button>
			<section id=cart hidden></section><script>const teas = [["Sencha", 4.5], ["Assam", 3.2], ["Oolong", 7.25]], counts = [0, 0, 0]
			const money = n => "$" + n.toFixed(2), chosen = () => teas.map((tea, i) => [...tea, counts[i]]).filter(line => line[2])
			offers.innerHTML = teas.map(([name, price], i) =>
				"<li><h3>" + name + "</h3><p>" + money(price) + "</p><button onclick='add(" + i + ")'>Add to cart</button>").join("")
			function add(i) {
				counts[i]++
				cart.innerHTML = "<table><tr><th>Item<th>Price" + chosen().map(([name, price, n]) => "<tr><td>" + name + "<td>" + n + " x " + money(price)).join("") +
					"</table><dl><dt>Subtotal<dd>" + money(chosen().reduce((sum, [, price, n]) => sum + ` + amount + `, 0)) + "</dl>"
			}</script>`})))
	}
	wantLines(t, "findings of the sound shop", shop("price * n"))
	if got := shop("price"); len(got) != 1 || !strings.HasSuffix(got[0], "leaves out the quantities") {
		t.Errorf("findings: %q", got)
	}
}

func TestACatalogueIsNotTakenForTheLinesOfATotal(t *testing.T) {
	t.Parallel()
	const total = `<dl><dt>Subtotal<dd>$11.75</dl>`
	offers := func(button string) string {
		return strings.ReplaceAll(`<ul><li><h3>Sencha</h3><p>$4.50</p>@<li><h3>Assam</h3><p>$3.20</p>@<li><h3>Oolong</h3><p>$7.25</p>@</ul>`, "@", button)
	}
	for html, want := range map[string][]string{
		offers("<button onclick=\"this.append(1)\">Add to cart</button>") + total:                                 nil,
		offers("") + `<table><tr><th>Item<th>Price<tr><td>Sencha<td>$4.50<tr><td>Oolong<td>$7.25</table>` + total: nil,
		offers("") + total: {"Subtotal $11.75 leaves out Assam"},
	} {
		site := sitetest.New(t, sitetest.Pages{"/": html})
		wantLines(t, html, titles(run(t, session.Options{Command: session.Scan, URL: site.URL, MaxSteps: 1})), want...)
	}
}

func edited(t *testing.T, html string, edits ...string) string {
	t.Helper()
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(html, edit[0]) {
			t.Fatalf("the page has no %q", edit[0])
		}
		html = strings.Replace(html, edit[0], edit[1], 1)
	}
	return html
}

//go:embed testdata/library.html
var library string

func serveLibrary(t *testing.T, sortsAsText bool, edits ...string) string {
	type book struct {
		ID    int    `json:"id"`
		Title string `json:"title"`
		Shelf string `json:"shelf"`
		Pages int    `json:"pages"`
	}
	html := edited(t, library, edits...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/books" {
			_, _ = io.WriteString(w, html)
			return
		}
		books := slices.DeleteFunc([]book{
			{11, "Cold Harbour", "Crime", 320}, {12, "Small Rain", "Poetry", 64}, {13, "Night Ferry", "Crime", 1005},
			{14, "Field Notes", "Poetry", 88}, {15, "Last Witness", "Crime", 97}, {16, "Winter Light", "Poetry", 120},
		}, func(b book) bool { return r.FormValue("shelf") != "All" && r.FormValue("shelf") != b.Shelf })
		if r.FormValue("order") != "" {
			slices.SortFunc(books, func(a, b book) int {
				return map[bool]int{false: a.Pages - b.Pages, true: strings.Compare(fmt.Sprint(a.Pages), fmt.Sprint(b.Pages))}[sortsAsText]
			})
		}
		_ = json.NewEncoder(w).Encode(books)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestFaultsBetweenAPageAndItsServer(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sortsAsText bool
		edits, want []string
	}{
		"none": {},
		"the server's order, and an old list that stays": {
			sortsAsText: true, edits: []string{`= "Could not load`, `= rows.innerHTML ? "" : "Could not load`},
			want: []string{"/ keeps the old list without a word", "Sorting by Pages puts 1005 before 120 .*the fault is in the server"},
		},
		"the page's order": {
			edits: []string{"if (mine", "if (order) books.sort((a, b) => `${a.pages}`.localeCompare(b.pages)); if (mine"},
			want:  []string{"Sorting by Pages puts 1005 before 120 .*The fault is in the page"},
		},
		"a late answer, the wrong row, a form sent twice and a translator": {
			edits: []string{
				"if (mine != latest) return;", "", "lend(${b.id})", "lend(${books[i ? i - 1 : 1].id})",
				"<button>Ask", `<button onclick="ask(form)">Ask`, "console.warn(error);", "document.body.replaceChildren(); throw error;",
			},
			want: []string{`"Lend" for \w+ \w+ goes to`, "/ crashes once the browser has translated it", "A late answer replaces", `One press of "Ask" sends the form twice`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := session.Options{Command: session.Scan, URL: serveLibrary(t, c.sortsAsText, c.edits...), MaxSteps: 80, Seed: 1}
			result, err := open(t, options).Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, f := range result.Findings {
				found = append(found, fmt.Sprint(f.Message, " ", strings.Fields(f.Evidence), f.Proof))
			}
			slices.Sort(found)
			if !slices.EqualFunc(found, c.want, func(got, want string) bool { return regexp.MustCompile("^" + want + ".*reproduced$").MatchString(got) }) {
				wantLines(t, "findings", found, c.want...)
			}
		})
	}
}

func TestAMenuOfSectionsIsNoListOfRecords(t *testing.T) {
	t.Parallel()
	const menu = `<ul><li><a href=/trials>Trial list</a><li><a href=/note>Notebook</a><li><a href=/charts>Charts</a><li><a href=/history>History</a></ul>`
	for headings, want := range map[string][]string{
		"<h2>Run 31</h2><h3>Notebook</h3>": nil,
		"<h2>Notebook</h2>":                {"The row Trial list opens Notebook"},
	} {
		site := sitetest.New(t, sitetest.Pages{"/": menu, "/trials": headings + menu, "/note": menu, "/charts": menu, "/history": menu})
		wantLines(t, headings, titles(run(t, session.Options{Command: session.Scan, URL: site.URL, Only: []string{"/", "/trials*"}, MaxSteps: 2, Workers: 1})), want...)
	}
}
