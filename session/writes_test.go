package session_test

import (
	"context"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/peruse/peruse/internal/flow"
	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
)

type plant struct{ name, bed, stock string }

// nursery is an app that is drawn on its server, with the faults that it is given.
type nursery struct {
	*httptest.Server
	mu           sync.Mutex
	faults       string
	plants       map[int]plant
	last, writes int
}

func seededPlants() map[int]plant {
	return map[int]plant{1: {"Fern", "North", "4"}, 2: {"Ivy", "Wall", "9"}, 3: {"Moss", "Pond", "2"}}
}

func newNursery(t *testing.T, faults string) *nursery {
	n := &nursery{faults: faults, plants: seededPlants(), last: 3}
	n.Server = httptest.NewServer(n)
	t.Cleanup(n.Close)
	return n
}

func (n *nursery) has(fault string) bool { return strings.Contains(n.faults, fault) }

func (n *nursery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	show := func(format string, values ...any) {
		_, _ = fmt.Fprintf(w, `<!doctype html><html lang=en><title>Nursery</title><link rel=icon href=data:,>`+format, values...)
	}
	form := func(p plant, complaint string) {
		show(`<h1>Plant</h1><p role=alert>%s<form method=post><label>Name <input name=name value="%s"></label>
			<label>Bed <input name=bed value="%s"></label><label>Stock <input type=number name=stock value="%s"></label><button>Save</button>%s</form>`,
			complaint, html.EscapeString(p.name), html.EscapeString(p.bed), p.stock,
			map[bool]string{true: "<button>Cancel</button>"}[n.has("cancel keeps") && strings.HasSuffix(r.URL.Path, "/edit")])
	}
	id, _ := strconv.Atoi(strings.Split(r.URL.Path+"//", "/")[2])
	sent := plant{r.FormValue("name"), r.FormValue("bed"), r.FormValue("stock")}
	_, exists := n.plants[id]
	if r.Method == http.MethodPost {
		n.writes++
	}
	switch {
	case r.URL.Path == "/":
		show(`<h1>Plants</h1><a href=/plants/new>New plant</a><table><tr><th>Name<th>Bed<th>Stock<th>`)
		for _, id := range slices.Sorted(maps.Keys(n.plants)) {
			p := n.plants[id]
			_, _ = fmt.Fprintf(w, `<tr><td>%s<td>%s<td>%s<td><a href=/plants/%d/edit>Edit</a>`, html.EscapeString(p.name), html.EscapeString(p.bed), p.stock, id)
			if !n.has("no delete") {
				_, _ = fmt.Fprintf(w, `<form method=post action=/plants/%d/delete onsubmit="return confirm('Delete it?')"><button>Delete</button></form>`, id)
			}
		}
		return
	case id != 0 && !exists:
		http.NotFound(w, r)
		return
	case r.Method == http.MethodGet:
		form(n.plants[id], "")
		return
	case strings.HasSuffix(r.URL.Path, "/delete") && n.has("wrong delete"):
		delete(n.plants, id+1)
	case strings.HasSuffix(r.URL.Path, "/delete"):
		delete(n.plants, id)
	case strings.TrimSpace(sent.name) == "" || strings.HasPrefix(sent.stock, "-") && !n.has("negative") || n.has("refuses all"):
		form(sent, "That is not valid")
		return
	case id == 0 && !n.has("loses"):
		n.last++
		n.plants[n.last] = sent
	case id != 0 && n.has("edit wipes"):
		n.plants[id] = plant{sent.name, "", sent.stock}
	case id != 0:
		n.plants[id] = sent
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (n *nursery) scan(t *testing.T, options session.Options) journal.Result {
	t.Helper()
	options.Command, options.URL, options.Seed = session.Scan, n.URL, 1
	options.OwnWrites = !options.AllowWrites
	if options.MaxSteps == 0 {
		options.MaxSteps = 125
	}
	return run(t, options)
}

func (n *nursery) wantSeeded(t *testing.T) {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !maps.Equal(n.plants, seededPlants()) {
		t.Errorf("the app has %v", n.plants)
	}
}

func titlesWithProof(result journal.Result) (titles []string) {
	for _, f := range result.Findings {
		titles = append(titles, fmt.Sprintf("%s %s: %s", f.Proof, f.Kind, f.Message))
	}
	slices.Sort(titles)
	return titles
}

func TestOwnRecordsAreTestedAndRemoved(t *testing.T) {
	t.Parallel()
	n := newNursery(t, "")
	result := n.scan(t, session.Options{})
	wantLines(t, "findings", titlesWithProof(result))
	wantLines(t, "left behind", result.LeftBehind)
	n.wantSeeded(t)
	for _, part := range journal.TestedParts() {
		if !slices.Contains(result.Tested, journal.Tested{Subject: "plant", Part: part, Outcome: journal.TestPassed}) {
			t.Errorf("%s has not passed: %v", part, result.Tested)
		}
	}
	if len(result.Questions) != 1 || result.Questions[0].Text != "A second plant with the same Name was accepted. Should it be?" {
		t.Errorf("the questions are %+v", result.Questions)
	}
}

func TestWriteFaultsAreProvedAndRechecked(t *testing.T) {
	t.Parallel()
	n := newNursery(t, "edit wipes, negative, cancel keeps")
	duplicates := journal.IDOf("validation", "bed,name,stock>Save", "duplicate")
	result := n.scan(t, session.Options{MaxSteps: 360, Answers: map[string]bool{duplicates: false}})
	for _, f := range result.Findings {
		if f.Animation == "" || len(f.Film) != len(f.Steps) {
			t.Errorf("%s has %d pictures of %d steps, and the animation %q", f.Title, len(f.Film), len(f.Steps), f.Animation)
		}
	}
	wantLines(t, "findings", titlesWithProof(result),
		"reproduced validation: A plant with a negative number as its Stock was accepted",
		"reproduced validation: A second plant with the same Name was accepted",
		`reproduced write: "Cancel" keeps the changes to a plant`,
		"reproduced write: Editing the Name of a plant also changes its Bed")
	n.wantSeeded(t)

	baseline, err := saved.Baseline(result.Dir)
	if err != nil {
		t.Fatal(err)
	}
	n.mu.Lock()
	n.faults = "negative, cancel keeps"
	n.mu.Unlock()
	for ownWrites, want := range map[bool][]journal.Fate{
		true:  {journal.Fixed, journal.StillThere, journal.StillThere, journal.StillThere},
		false: slices.Repeat([]journal.Fate{journal.Unreachable}, 4),
	} {
		var fates []journal.Fate
		for _, recheck := range run(t, session.Options{Command: session.Recheck, URL: n.URL, Baseline: baseline, OwnWrites: ownWrites}).Rechecks {
			fates = append(fates, recheck.Fate)
		}
		if slices.Sort(fates); !slices.Equal(fates, want) {
			t.Errorf("with own writes %t, the fates are %v", ownWrites, fates)
		}
	}
	n.wantSeeded(t)
}

func TestADeleteThatHitsAnotherRecordStopsAllWrites(t *testing.T) {
	t.Parallel()
	n := newNursery(t, "wrong delete")
	result := n.scan(t, session.Options{MaxSteps: 80})
	wantLines(t, "findings", titlesWithProof(result), "unproven write: Deleting a plant removes another")
	if !strings.HasPrefix(result.Summary, "Deleting a plant removes another") || len(n.plants) != 5 || len(result.LeftBehind) < 2 {
		t.Errorf("%s\nThe app has %v, and left behind are %v", result.Summary, n.plants, result.LeftBehind)
	}
}

func TestABadAppCostsFewWrites(t *testing.T) {
	t.Parallel()
	for fault, c := range map[string]struct {
		mostWrites int
		says       string
	}{
		"refuses all": {6, "the app refused it"},
		"loses":       {2, "A new plant is taken, and its list does not have it"},
		"no delete":   {flow.MaxLive + 6, "no way to delete one was found"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			n := newNursery(t, fault)
			result := n.scan(t, session.Options{MaxSteps: 90})
			said := fmt.Sprint(result.Tested, titlesWithProof(result))
			if n.writes > c.mostWrites || !strings.Contains(said, c.says) || len(n.plants)-3 > min(flow.MaxLive, len(result.LeftBehind)) {
				t.Errorf("%d writes have left %v, of which %v are listed; the run says %s", n.writes, n.plants, result.LeftBehind, said)
			}
		})
	}
}

func TestTheNextRunRemovesWhatOneHasLeft(t *testing.T) {
	t.Parallel()
	n, output := newNursery(t, "no delete"), t.TempDir()
	t.Run("the first", func(t *testing.T) { // which is closed when this ends
		if left := n.scan(t, session.Options{OutputDir: output, MaxSteps: 7}).LeftBehind; len(left) != 1 {
			t.Fatalf("left behind are %v", left)
		}
	})
	n.mu.Lock()
	n.faults = ""
	n.mu.Unlock()
	held, err := journal.Load(run(t, session.Options{Command: session.Scan, URL: n.URL, OutputDir: output, MaxSteps: 1}).Dir)
	if err != nil || !strings.Contains(fmt.Sprint(held.Start.Notes), "An earlier run has left 1 record") {
		t.Errorf("the notes are %v, %v", held.Start.Notes, err)
	}
	wantLines(t, "left behind", n.scan(t, session.Options{OutputDir: output}).LeftBehind)
	n.wantSeeded(t)
}

func TestARunThatIsCutShortCleansUp(t *testing.T) {
	t.Parallel()
	n := newNursery(t, "")
	wantLines(t, "left behind", n.scan(t, session.Options{MaxSteps: 9}).LeftBehind)
	if n.wantSeeded(t); n.writes == 0 {
		t.Error("nothing was written")
	}
}

func TestTheLastThingThatARunDoesIsReset(t *testing.T) {
	t.Parallel()
	n := newNursery(t, "no delete")
	result := n.scan(t, session.Options{AllowWrites: true, MaxSteps: 12, Reset: func(context.Context) error {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.plants = seededPlants()
		return nil
	}})
	wantLines(t, "left behind", result.LeftBehind)
	if n.wantSeeded(t); n.writes == 0 {
		t.Error("nothing was written")
	}
}

func TestAnAppThatKeepsItsRecordsInStorage(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<h1>Chores</h1><form id=f><input id=chore aria-label=Chore><button>Add chore</button></form><ul id=list></ul><script>
		const chores = JSON.parse(localStorage.chores ?? '["Sweep", "Dust"]');
		function draw() {
			list.innerHTML = chores.map(() => "<li><span></span> <button>Delete</button>").join("");
			chores.forEach((text, i) => {
				list.children[i].firstChild.textContent = text;
				list.children[i].lastChild.onclick = () => { chores.splice(i, 1); draw() };
			});
		}
		f.onsubmit = (event) => {
			event.preventDefault();
			if (chore.value.trim()) localStorage.chores = JSON.stringify((chores.push(chore.value), chores));
			chore.value = "";
			draw();
		};
		draw();
	</script>`})
	result := run(t, session.Options{Command: session.Scan, URL: site.URL, OwnWrites: true, Seed: 1, MaxSteps: 70})
	wantLines(t, "findings", titlesWithProof(result), "reproduced write: A deleted chore is back after a reload")
	wantLines(t, "left behind", result.LeftBehind)
}

func TestAPageOfOneLoginMustNotOpenForAnother(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who, name := r.Header.Get("X-User"), strings.Trim(r.URL.Path, "/")
		w.Header().Set("Content-Type", "text/html")
		switch {
		case who == "" && name != "press", who == "clerk" && name == "audit":
			http.Error(w, "Not for you", http.StatusForbidden)
		case name != "":
			_, _ = fmt.Fprintf(w, "<link rel=icon href=data:,><h1>All about %s</h1><p>The first fact of %[1]s<p>The second fact of %[1]s", name)
		case who == "boss":
			_, _ = fmt.Fprint(w, "<link rel=icon href=data:,><a href=/rota>Rota</a> <a href=/wages>Wages</a> <a href=/audit>Audit</a> <a href=/press>Press</a>")
		default:
			_, _ = fmt.Fprint(w, "<link rel=icon href=data:,><a href=/rota>Rota</a>")
		}
	}))
	t.Cleanup(server.Close)
	as := func(name string) *login.Profile {
		return &login.Profile{Name: name, Headers: map[string]string{"X-User": name}}
	}
	result := runGroup(t, session.GroupOptions{Options: session.Options{Command: session.Scan, URL: server.URL}, Logins: []*login.Profile{as("boss"), as("clerk")}})
	wantLines(t, "findings", titlesWithProof(result), "reproduced access: clerk can open /wages, which the app shows only to boss")
}

func TestARecordThatLinksToAPageOfTheUsersDoesNotOwnIt(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	rows := "<tr><td><a href=/posts/7>Nice</a><td>Ann"
	site := sitetest.New(t, sitetest.Pages{})
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			rows += "<tr><td><a href=/posts/7>" + html.EscapeString(r.FormValue("text")) + "</a><td>Me"
		}
		_, _ = fmt.Fprint(w, "<!doctype html><form method=post><input name=text aria-label=Text><button>Add remark</button></form>",
			"<table><tr><th>Remark<th>By", rows, "</table>")
	})
	site.Handle("/posts/7", func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = fmt.Fprint(w, "<!doctype html><h1>A post</h1><form method=post action=/posts/7/delete><button>Delete</button></form><table>", rows)
	})
	result := run(t, session.Options{Command: session.Scan, URL: site.URL, OwnWrites: true, Seed: 1, MaxSteps: 45})
	wantLines(t, "sent writes", result.SentWrites, "POST /")
}

func TestNeitherAnotherRowsDeleteNorADraftIsTheRecords(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<form onsubmit="return add(this)" oninput="localStorage.draft = this.view.value">
		<input name=view aria-label=Name><button>Add view</button></form><ul id=views></ul><main id=shown></main>
		<script>
		const list = (name) => views.innerHTML += '<li><button onclick="show(textContent)">' + name + '</button>';
		const add = (form) => { list(form.view.value); form.reset(); localStorage.removeItem("draft"); return false };
		const show = (name) => shown.innerHTML = "<h1>" + name + "</h1>" +
			["Rent", "Fuel"].map((cost) => cost + ' <button onclick="previousSibling.remove(); remove()">Delete</button>').join("");
		["Sales", "Stock"].forEach(list)
		</script>`})
	result := run(t, session.Options{Command: session.Scan, URL: site.URL, OwnWrites: true, Seed: 1, MaxSteps: 60})
	wantLines(t, "findings", titlesWithProof(result))
	if !slices.ContainsFunc(result.Questions, func(q journal.Question) bool { return strings.Contains(q.Text, "gone after a reload") }) {
		t.Errorf("it asks only %v", result.Questions)
	}
}
