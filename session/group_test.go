package session_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func runGroup(t *testing.T, options session.GroupOptions) journal.Result {
	t.Helper()
	options.OutputDir = t.TempDir()
	group, err := session.OpenGroup(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := group.Close(); err != nil {
			t.Error(err)
		}
	}()
	result, err := group.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func groupOn(site *sitetest.Site, personas ...string) session.GroupOptions {
	return session.GroupOptions{Options: session.Options{URL: site.URL, MaxSteps: 60}, Personas: personas}
}

// whoMet words each finding with its personas, in a fixed order.
func whoMet(result journal.Result) []string {
	lines := []string{}
	for _, finding := range result.Findings {
		lines = append(lines, finding.Message+" <- "+strings.Join(finding.Personas, " "))
	}
	slices.Sort(lines)
	return lines
}

func TestEachPersonaHasItsOwnBrowser(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<button>Go</button><input aria-label="Note"><script>
		const say = (text) => console.error(text)
		if (innerWidth == 390 && matchMedia("(pointer: coarse)").matches && /Mobile/.test(navigator.userAgent)) say("phone")
		const began = performance.now()
		fetch("/").then(() => innerWidth == 390 && performance.now() - began >= 140 && say("slow"))
		if (innerWidth == 640 && devicePixelRatio == 2) say("zoomed")
		if (navigator.language == "de-DE" && (1.5).toLocaleString() == "1,5" && new Date().getTimezoneOffset() == -540) say("abroad")
		addEventListener("pointerdown", (event) => say("pointer " + event.pointerType))
		addEventListener("pointermove", (event) => say("pointer " + event.pointerType))
		const button = document.querySelector("button")
		button.onclick = (event) => say(event.detail == 2 ? "doubled" : "clicked")
		oninput = (event) => event.target.value.includes("東") && say("foreign")
	</script>`})
	wantLines(t, "findings", whoMet(runGroup(t, groupOn(site))),
		"Console error: abroad <- international",
		"Console error: clicked <- mobile keyboard screen-reader low-vision impatient international",
		"Console error: doubled <- impatient",
		"Console error: foreign <- international",
		"Console error: phone <- mobile",
		"Console error: pointer mouse <- low-vision impatient international",
		"Console error: pointer touch <- mobile",
		"Console error: slow <- mobile",
		"Console error: zoomed <- low-vision")
}

func TestBarriersAreReportedOnlyWhereCertain(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/": `<style>[onclick] { cursor: pointer }</style><a href="/fine">Fine</a>
			<div class="more" onclick="console.error('reached')">More</div>
			<button class="icon" style="width: 30px; height: 30px" onclick="console.error('unnamed')"></button>
			<p class="wide" style="width: 900px; text-align: right">The end</p>`,
		"/fine": `<style>[onclick] { cursor: pointer }</style>
			<table style="width: 900px"><tr onclick=""><td>Lamp<td style="text-align: right"><a href="#lamp">Open</a></table>
			<div style="overflow: auto"><p style="width: 900px; text-align: right">In a pane</p></div>
			<div role="tablist"><div role="tab" tabindex="0" onclick="said.value = Math.random()">One</div><div role="tab" tabindex="-1" onclick="said.value = Math.random()">Two</div></div>
			<span role="button" tabindex="0" onclick="said.value = Math.random()" onkeypress="this.click()">Focusable</span><output id="said"></output>
			<label><input type="checkbox"><span onclick="">Agree</span></label><input aria-label="Search">`,
	})
	result := runGroup(t, groupOn(site, "mobile", "keyboard", "screen-reader", "low-vision"))
	wantLines(t, "findings", whoMet(result),
		"A screen reader has no name for button.icon <- screen-reader",
		"Console error: reached <- mobile low-vision",
		"Console error: unnamed <- mobile keyboard low-vision",
		`The keyboard cannot reach div.more "More" <- keyboard screen-reader`,
		`The page scrolls sideways because of p.wide "The end" <- mobile low-vision`)
	for _, finding := range result.Findings {
		if finding.Kind == "layout" && finding.Style["width"] != "900px" {
			t.Errorf("the wide paragraph has the style %v", finding.Style)
		}
	}
}

func TestTheGuardHoldsForEachPersona(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `
		<button onclick="fetch('/saved', {method: 'POST'})">Save</button>
		<button onclick="fetch('/gone')">Delete</button>
		<button style="width: 99px" onclick="if (this.textContent == 'Löschen') fetch('/gone'); this.textContent = 'Löschen'">Edit</button>
		<form action="/gone"><input name="why" aria-label="Why" readonly><button>Delete all</button></form>`})
	result := runGroup(t, groupOn(site))
	for _, member := range result.Personas {
		wantLines(t, member.Persona+"'s held writes", member.HeldWrites, "POST /saved")
	}
	for _, request := range site.Received() {
		if strings.Contains(request, "/gone") || strings.Contains(request, "/saved") {
			t.Errorf("the app got %s", request)
		}
	}
}

func TestALoadThatWasCutOffIsNoFinding(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/": `<a href="/report">Report</a>`,
		"/report": `<a href="/">Home</a><script>
			let data
			fetch("/data").then((answer) => answer.text()).then((text) => { data = text }, () => data.length)
			onpagehide = () => data.length
		</script>`,
	})
	// The first answer never comes, so only turning back ends the wait for it.
	var first sync.Once
	site.Handle("/data", func(_ http.ResponseWriter, r *http.Request) { first.Do(func() { <-r.Context().Done() }) })
	result := run(t, session.Options{URL: site.URL, Persona: "Impatient", MaxSteps: 1})
	wantLines(t, "findings", describe(result, site))
	wantLines(t, "pages", result.URLs, site.URL+"/")
	if !slices.Contains(site.Received(), "GET /report") || result.Persona != "impatient" {
		t.Errorf("as %q the app got only %q", result.Persona, site.Received())
	}
}

func TestTheSlowNetworkIsNoFinding(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<button onclick="go()">Go</button><script async src="/large.js"></script>`, "/ready.json": "{}"})
	site.Handle("/large.js", func(w http.ResponseWriter, _ *http.Request) {
		// It takes longer than settling would otherwise wait.
		_, _ = w.Write([]byte(strings.Repeat(" ", 2_600_000) + `function go() { fetch("/ready.json") }`))
	})
	result := run(t, session.Options{URL: site.URL, Persona: "mobile", MaxSteps: 1})
	wantLines(t, "findings", describe(result, site))
	wantLines(t, "requests", site.Received(), "GET /", "GET /large.js", "GET /ready.json")
}

func TestTurningBackFindsAViewThatOutlivesItself(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<a href="/report">Report</a><main></main><script>
		const main = document.querySelector("main")
		document.querySelector("a").onclick = (event) => {
			event.preventDefault()
			history.pushState(null, "", "/report")
			main.innerHTML = "<output></output>"
		}
		onpopstate = () => {
			main.innerHTML = ""
			console.error("Failed to fetch the report")
			document.querySelector("output").value = 1
		}
	</script>`})
	result := run(t, session.Options{URL: site.URL, Persona: "impatient", MaxSteps: 1})
	wantLines(t, "findings", describe(result, site),
		`Uncaught TypeError: Cannot set properties of null (setting 'value') <- go to /; open link "Report" and go back while it loads`)
}

type crashing struct{ persona string }

func (crashing) Name() string { return "script" }

func (c crashing) Next(_ context.Context, turn plan.Turn) (plan.Choice, error) {
	if c.persona == "keyboard" {
		panic("out of order")
	}
	if turn.Last.N == 0 {
		return plan.Choice{Action: page.Action{Kind: page.Click, On: turn.Page.Controls[0].Target()}}, nil
	}
	return plan.Choice{Stop: journal.Completed}, nil
}

func TestOneFailingDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), "Mobile") {
			http.Error(w, "", http.StatusBadGateway)
			return
		}
		_, _ = w.Write([]byte(`<!doctype html><button onclick="oops()">Go</button>`))
	})
	options := groupOn(site, "mobile", "keyboard", "low-vision", "low-vision")
	options.NewPlanner = func(persona string) plan.Planner { return crashing{persona} }
	result := runGroup(t, options)
	var ends []string
	for _, member := range result.Personas {
		ends = append(ends, filepath.Base(member.Dir)+" "+string(member.Status))
	}
	wantLines(t, "ends", ends, "mobile error", "keyboard error", "low-vision completed", "low-vision-2 completed")
	wantLines(t, "findings", whoMet(result), "Uncaught ReferenceError: oops is not defined <- low-vision low-vision (2)")
	if !strings.Contains(result.Personas[0].Summary, "502") || !strings.Contains(result.Personas[1].Summary, "out of order") || result.Status != journal.Completed {
		t.Errorf("the failures are not explained: %+v", result)
	}
}

func TestAGroupOverTheLimitIsRefused(t *testing.T) {
	options := session.GroupOptions{Options: session.Options{URL: sitetest.New(t, nil).URL, OutputDir: t.TempDir()}, Personas: slices.Repeat([]string{"mobile"}, session.MaxPersonas+1)}
	if _, err := session.OpenGroup(t.Context(), options); err == nil || !strings.Contains(err.Error(), "over the limit of 64") {
		t.Errorf("got %v", err)
	}
}

func TestAGroupThatCannotOpenLeavesNothing(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, nil)
	for want, options := range map[string]session.GroupOptions{"answers 404": groupOn(site, "keyboard", "mobile"), "needs a model": groupOn(site, "mobile", "a chef")} {
		options.OutputDir = t.TempDir()
		_, err := session.OpenGroup(t.Context(), options)
		if left, _ := os.ReadDir(options.OutputDir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v and %d files, want an error that says %q and none", err, len(left), want)
		}
	}
}

func TestEachPersonaSpeaksToTheModelAsItself(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.Replies(`{"thought": "Seen.", "action": "done", "answer": "Fine."}`))
	options := groupOn(sitetest.New(t, sitetest.Pages{"/": `<button>Go</button>`}), "a chef", "screen-reader")
	options.Model, options.Task = model.Client(t), "Say how it looks"
	runGroup(t, options)
	pictures := map[string]int{}
	for _, call := range model.Calls() {
		who, _, _ := strings.Cut(strings.TrimPrefix(call.Text, "Your persona: "), "\n")
		pictures[who[:6]] += call.Images
	}
	if blind, asked := pictures["a blin"]; len(pictures) != 2 || !asked || blind != 0 || pictures["a chef"] == 0 {
		t.Errorf("pictures by persona: %v", pictures)
	}
}

func TestAGroupDoesNotResetTheDataThatItsMembersUse(t *testing.T) {
	t.Parallel()
	site := failingSave(t, func() bool { return true })
	group, err := session.OpenGroup(t.Context(), session.GroupOptions{
		Options:    session.Options{URL: site.URL, OutputDir: t.TempDir(), AllowWrites: true, Reset: func(context.Context) error { t.Error("reset"); return nil }},
		Personas:   []string{"Ann", "Bob"},
		NewPlanner: func(string) plan.Planner { return &clicks{"Keep"} },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = group.Close() }()
	if _, err := group.Run(t.Context()); err != nil {
		t.Error(err)
	}
	wantLines(t, "writes", site.Writes(), "POST /notes", "POST /notes")
}
