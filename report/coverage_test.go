package report_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

// press is a step that clicks a button and ends on the path. With a failure, it could not.
func press(n int, name, path, failure string) journal.Record {
	record := step(n, path)
	record.Step.Action = page.Action{Kind: page.Click, On: page.Target{Locator: &page.Locator{Role: "button", Name: name}}}
	record.Step.Failed, record.Step.Result, record.Step.Changed = failure != "", failure, failure == ""
	return record
}

func TestCoverageGoesByRoute(t *testing.T) {
	post := step(4, "/blog/first-post")
	post.Step.Template = "/blog/:slug"
	order := step(1, "/orders/17?tab=lines")
	order.Step.Skipped = []journal.Skip{{Control: `button "Delete"`, URL: app + "/orders/17"}, {Control: `button "Archive"`, URL: app + "/orders/17"},
		{Control: `link "Blog"`, Reason: guard.OutsideScope}}
	stop := end(journal.Timeout, "")
	unopened := func(path string) journal.Unreached {
		return journal.Unreached{What: "everything", URL: app + path, Count: 1}
	}
	stop.End.Unreached = []journal.Unreached{
		unopened("/blog/second-post"), unopened("/admin"), unopened("/api/a"), unopened("/api/b"), unopened("/api/c"), unopened("/api/d"),
		{What: "links and controls", URL: app + "/orders/17?tab=lines", Reason: "the run ended first", Count: 3},
		{What: "links and controls", URL: app + "/orders/18", Reason: "the run ended first", Count: 2},
		{What: "others", Reason: "others like it were tried", Count: 9},
	}
	files := writeAll(t, saveRun(t, []journal.Record{
		start("scan", "", ""), step(0, "/"), order, press(2, "Archive", "/orders/17", ""), step(3, "/orders/18"), post,
		{Finding: &journal.Finding{ID: "x1", Severity: journal.Major, URL: app + "/", Places: []string{app + "/", app + "/orders/17", app + "/orders/18"}}},
		stop,
	}), "")
	files.want(t, "bugs.md", `Opened 5 pages on 3 routes. Never opened: 5 more routes. Never tried, in case they do harm: button "Delete".`,
		"| `/` | 1 | 1 | 0 | 0 |  |\n| `/orders/:id` | 3 | 1 | 1 | 5 | Button \"Delete\" was never tried. |\n"+
			"| `/blog/:slug` | 1 | 0 | 0 | 0 | Not opened: /blog/second-post. |\n"+
			"| `/admin` | 0 | 0 | 0 | 0 | Never opened. |\n| `/api/*` | 0 | 0 | 0 | 0 | Never opened: a, b, c and d. |\n",
		`- Not followed out of the app: link "Blog".`,
		"- Others (9): others like it were tried.", "```sh\nperuse scan http://localhost:3000/ --timeout 5m\n```")
	files.want(t, report.HTMLFile, "<code>/orders/:id</code>", "Button &#34;Delete&#34; was never tried.", "peruse scan http://localhost:3000/ --timeout 5m")
}

// nextCommand is what a shell makes of the last command of a Markdown report.
func nextCommand(t *testing.T, markdown string) string {
	t.Helper()
	command, _, _ := strings.Cut(markdown[strings.LastIndex(markdown, "```sh\n")+len("```sh\n"):], "\n```")
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `peruse() { printf '[%s]' "$@"; }; `+command).Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return strings.ReplaceAll(strings.Trim(string(words), "[]"), "][", " ")
}

func TestTheCommandThatTestsMore(t *testing.T) {
	const remote = "https://shop.example.test/"
	held := step(2, "/")
	held.Step.Events = []page.Event{{Kind: page.WriteHeld, Text: "POST /cart"}}
	done, late := end(journal.Completed, ""), end(journal.Timeout, "")
	for name, c := range map[string]struct {
		start journal.Start
		rest  []journal.Record
		want  string
	}{
		"writes on this machine":    {journal.Start{URL: app}, []journal.Record{held, late}, "scan " + app + " --timeout 5m --writes own"},
		"time before remote writes": {journal.Start{URL: remote}, []journal.Record{held, late}, "scan " + remote + " --timeout 5m"},
		"only writes are left":      {journal.Start{URL: remote}, []journal.Record{held, done}, "scan " + remote + " --writes own"},
		"nothing is left":           {journal.Start{URL: app, Login: "ann"}, []journal.Record{done}, "focus-group " + app + " --session-profile ann"},
		"a part is done":            {journal.Start{URL: app, Only: []string{"/a"}}, []journal.Record{done}, "scan " + app},
		"a task":                    {journal.Start{URL: app, Command: "run", AllowWrites: true}, []journal.Record{done}, "scan " + app},
		"words for a shell": {journal.Start{URL: app + "/?a=$HOME&b='", Only: []string{"/a/*"}, Persona: "Al's `id`"}, []journal.Record{late},
			"scan " + app + "/?a=$HOME&b=' --only /a/* --persona Al's `id` --timeout 5m"},
		"secrets": {journal.Start{URL: "https://ann:hunter2@shop.example.test/?access_token=9f8e7d6c5b4a39281706f5e4d3c2b1a0"}, []journal.Record{late},
			"scan " + remote + " --timeout 5m"},
		"a dead login": {journal.Start{URL: app, Login: "ann"}, []journal.Record{{Caveat: &journal.Caveat{Kind: journal.DeadLogin, Text: "Dead."}}, done},
			"login " + app + " --session-profile ann scan " + app + " --session-profile ann"},
	} {
		if c.start.Command == "" {
			c.start.Command = "scan"
		}
		markdown := bugReport(t, saveRun(t, slices.Concat([]journal.Record{{Start: &c.start}, step(1, "/")}, c.rest)), 0)
		if got := nextCommand(t, markdown); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// jointReport gives the group's Markdown and HTML for members Ann and Bo.
func jointReport(t *testing.T, ann, bo []journal.Record) (markdown, dir string) {
	t.Helper()
	dir, group, done := t.TempDir(), start("focus-group", "", "", "A note on the tool."), end(journal.MaxSteps, "")
	group.Start.Members = []journal.Member{{Name: "Ann", Slug: "ann"}, {Name: "Bo", Slug: "bo"}}
	saveMember(t, dir, group, done)
	for slug, records := range map[string][]journal.Record{"ann": ann, "bo": bo} {
		saveMember(t, filepath.Join(dir, slug), slices.Concat([]journal.Record{start("scan", "", "")}, records, []journal.Record{done})...)
	}
	documents, err := report.Write(dir, report.Options{Formats: []string{report.Markdown, report.HTML}})
	if err != nil {
		t.Fatal(err)
	}
	return documents[0].Markdown, dir
}

func TestAGroupsReportSaysOnlyWhatIsTrue(t *testing.T) {
	hover := press(1, "Menu", "/shop", "a finger cannot hover")
	hover.Step.Action.Kind = page.Hover
	const sorted = app + "/shop?sort=price"
	markdown, _ := jointReport(t,
		[]journal.Record{step(0, "/shop"), press(1, "Menu", "/shop?sort=price", ""), press(2, "Buy", "/shop", ""),
			{Finding: &journal.Finding{ID: "x1", Title: "Sorting fails" + strings.Repeat(" again", 20), Severity: journal.Major, URL: sorted, Places: []string{sorted}}},
			{Finding: &journal.Finding{ID: "x2", Kind: journal.Accessibility, Title: "No name", Subject: "the star", Severity: journal.Minor}}},
		[]journal.Record{step(0, "/shop"), hover, press(2, "Buy", "/shop", "it is covered by div.banner")})
	wantInOrder(t, markdown, "**Verdict:**", "1. **major** · [Sorting fails"+strings.Repeat(" again", 7)+"…](#x1)", "| Bo | 2 | 0 | 0 | 1 | 0 |",
		"- On `/shop`, click button \"Buy\": it is covered by div.banner.", `<a id="x1">`, "**On the same page, but did not meet it:** Bo",
		"## Accessibility", "the star, met by Ann",
		`button "Buy" on `+"`/shop`"+` failed for **Bo** (it is covered by div.banner), and worked for Ann.`, "## Coverage", "A note on the tool.")
	for _, untrue := range []string{"Never on that page", "finger"} {
		if strings.Contains(markdown, untrue) {
			t.Errorf("the report says %q:\n%s", untrue, markdown)
		}
	}
	if got, want := nextCommand(t, markdown), "focus-group "+app+"/ --personas Ann,Bo --max-steps 100 --timeout 5m"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func wantInOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, want := range wanted {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("want %q next in:\n%s", want, text)
		}
	}
}
