package session_test

import (
	"slices"
	"testing"

	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

func accessSite(t *testing.T) (site *sitetest.Site, axe string) {
	t.Helper()
	axe, err := install.Axe()
	if err != nil {
		t.Fatal(err)
	}
	const frame = `<html lang="en"><title>Shop</title><nav><a href="/">Home</a> <a href="/help">Help</a> <img width="9" height="9"></nav><main><h1>Shop</h1>`
	return sitetest.New(t, sitetest.Pages{
		"/": frame + `<button onclick="box.showModal()">Options</button>
			<dialog id="box" aria-label="Options"><select><option>Red</select><button onclick="box.close()">Close</button></dialog>`,
		"/help": frame + `<p style="color: #ccc">Small print</p><input id="code" aria-label="Code" readonly onkeydown="return event.key != 'Tab'">`,
	}), axe
}

func TestAScanProvesBarriers(t *testing.T) {
	t.Parallel()
	site, axe := accessSite(t)
	s, err := session.Open(t.Context(), session.Options{Command: session.Scan, URL: site.URL, OutputDir: t.TempDir(), Axe: axe})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range result.Findings {
		got = append(got, f.Rule+" "+string(f.Severity)+" "+string(f.Proof)+", "+journal.Count(len(f.Steps), "step")+", "+journal.Count(len(f.Places), "place"))
	}
	slices.Sort(got)
	wantLines(t, "findings", got,
		"color-contrast minor reproduced, 1 step, 1 place",
		"image-alt minor reproduced, 1 step, 2 places",
		"keyboard-trap major reproduced, 1 step, 1 place",
		"select-name minor reproduced, 2 steps, 1 place")
}

func TestAScanWithoutLimitsChecksAllThatOpens(t *testing.T) {
	t.Parallel()
	_, axe := accessSite(t)
	page, kinds := `<html lang="en"><title>Shop</title><main><h1>Shop</h1>`, []string{"size", "colour", "cloth", "cut", "length"}
	for _, kind := range kinds {
		page += `<p><button onclick="` + kind + `Box.hidden = false">Choose the ` + kind + `</button><div id="` + kind + `Box" hidden><select class="` + kind + `"><option>Any</select></div>`
	}
	result := run(t, session.Options{Command: session.Scan, URL: sitetest.New(t, sitetest.Pages{"/": page}).URL, Axe: axe, Workers: 1})
	if unnamed := slices.DeleteFunc(result.Findings, func(f journal.Finding) bool { return f.Rule != "select-name" }); len(unnamed) != len(kinds) {
		t.Errorf("%d of %d lists without a name were found", len(unnamed), len(kinds))
	}
}

func TestAGroupSharesOutTheRules(t *testing.T) {
	t.Parallel()
	site, axe := accessSite(t)
	options := groupOn(site, "mobile", "screen-reader", "low-vision")
	options.Axe = axe
	wantLines(t, "findings", whoMet(runGroup(t, options)),
		`Elements must meet minimum color contrast ratio thresholds: p "Small print" <- low-vision`,
		"Images must have alternative text: img <- screen-reader",
		"Select element must have an accessible name: select <- screen-reader",
		"The keyboard is trapped at input#code <- screen-reader")
}
