//go:build playwright

package playwright_test

// These tests install Playwright from npm: go test -tags playwright ./internal/report/playwright

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/demo"
	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/report/playwright"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const packages = "@playwright/test@1.66.1 @axe-core/playwright@4.13.0"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ran(t *testing.T, options session.Options) *journal.Run {
	options.OutputDir = t.TempDir()
	s := must(session.Open(t.Context(), options))
	defer func() { _ = s.Close() }()
	return must(journal.Load(must(s.Run(t.Context())).Dir))
}

// exported runs a session and installs its tests in a new project.
func exported(t *testing.T, options session.Options) (project string, run *journal.Run) {
	run = ran(t, options)
	return installed(t, run), run
}

func installed(t *testing.T, runs ...*journal.Run) (project string) {
	project = t.TempDir()
	config := `module.exports = {fullyParallel: true, workers: 2, expect: {timeout: 2000}, use: {actionTimeout: 10000, launchOptions: {executablePath: %q}}}`
	files := map[string]string{"playwright.config.js": fmt.Sprintf(config, must(install.Find(true)))}
	for i, run := range runs {
		spec := must(playwright.Of(run, nil))
		spec.FileName = fmt.Sprint(i, ".spec.js")
		for _, file := range spec.Files() {
			files[file.Name] = file.Text
		}
		if i%2 == 1 { // the other form of an export
			files[spec.FileName] = spec.String()
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	npm := exec.CommandContext(t.Context(), "npm", append([]string{"install", "--prefix", project, "--ignore-scripts", "--no-audit", "--prefer-offline"}, strings.Fields(packages)...)...)
	if out, err := npm.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return project
}

type suite struct {
	Suites []suite
	Specs  []struct {
		Title string
		Tests []struct {
			Results []struct {
				Status string
				Error  struct{ Message string }
			}
		}
	}
}

// failures gives the error of each test that did not pass, by its title.
func (s suite) failures(into map[string]string) (ran int) {
	for _, spec := range s.Specs {
		if ran++; spec.Tests[0].Results[0].Status != "passed" {
			into[spec.Title] = spec.Tests[0].Results[0].Status + " " + spec.Tests[0].Results[0].Error.Message
		}
	}
	for _, inner := range s.Suites {
		ran += inner.failures(into)
	}
	return ran
}

func failing(t *testing.T, project, grep string, environ ...string) map[string]string {
	command := exec.CommandContext(t.Context(), "npx", "playwright", "test", "--reporter=json", "--grep", grep)
	command.Dir, command.Env = project, append(os.Environ(), environ...)
	out, _ := command.Output() // it fails when a test does
	var report suite
	failures := map[string]string{}
	if err := json.Unmarshal(out, &report); err != nil || report.failures(failures) == 0 {
		t.Fatalf("no test ran (%v): %s", err, out[max(0, len(out)-1500):])
	}
	return failures
}

func shop(t *testing.T, fixed ...string) string {
	server := httptest.NewServer(must(demo.New(fixed)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestEachFaultOfTheDemoFailsItsTestUntilItIsFixed(t *testing.T) {
	project, run := exported(t, session.Options{Command: session.Scan, URL: shop(t), MaxSteps: 250, Axe: must(install.Axe())})
	broken := failing(t, project, ".")
	signs := map[string]string{
		"product-size": "wiggle-vase", "sort-total": "Total", "express-delivery": "Express", "stock-check": "Check stock", "time-zone": "/account",
		"yearly-sales": "/api/sales", "returns-link": "returns", "stool-image": "stool", "print-styles": "print", "compare-button": "Compare periods",
		"conversion-rate": "NaN", "search-label": "button-name",
	}
	for _, fault := range demo.Faults() {
		findings := run.Findings()
		i := slices.IndexFunc(findings, func(f journal.Finding) bool {
			return f.Severity != journal.Info && strings.Contains(f.Title+f.Rule+f.Steps[len(f.Steps)-1], signs[fault.Name])
		})
		if i < 0 {
			t.Errorf("%s was not found", fault.Name)
			continue
		}
		if failure := broken[fmt.Sprintf("%s [%s]", findings[i].Title, findings[i].ID)]; !strings.Contains(failure, "expect(") {
			t.Errorf("%s: no assertion failed: %q", fault.Name, failure)
		}
		if still := failing(t, project, findings[i].ID, "APP_URL="+shop(t, fault.Name)); len(still) > 0 {
			t.Errorf("%s is fixed, and yet: %v", fault.Name, still)
		}
	}
}

func TestACompletedTaskPassesWithItsSecretFromTheEnvironment(t *testing.T) {
	site := sitetest.New(t, sitetest.Pages{
		"/": `<style>i::before { content: "\f002" }</style><p>Code <input id=code></p><span style="cursor: pointer" onclick="go.hidden = false">More</span>
			<button id=go hidden onclick="if (code.value == 'tulip-7731') location = '/in'"><i></i> "Go" ${on}</button>`,
		"/in": `<title>Inside</title><a href=/>Out</a>`,
	})
	model := modeltest.New(t, modeltest.Replies(`{"action": "type", "element": 1, "text": "{{CODE}}"}`, `{"action": "click", "element": 2}`,
		`{"action": "click", "element": 3}`, `{"action": "done", "text": "In"}`))
	project, _ := exported(t, session.Options{URL: site.URL, Task: "Get in", Model: model.Client(t), Secrets: map[string]string{"CODE": "tulip-7731"}})
	if failures := failing(t, project, "Get in", "CODE=tulip-7731"); len(failures) > 0 {
		t.Error(failures)
	}
	if len(failing(t, project, "Get in", "CODE=wrong")) != 1 {
		t.Error("the task passes with the wrong code")
	}
}
