package demo_test

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/demo"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

var update = flag.Bool("update", false, "rewrite the golden file of finding ids")

// sign tells the finding of one fault from the others: by its kind, and by words of its title or its last step.
type sign struct{ kind, words string }

var signs = map[string]sign{
	"product-size":     {"exception", "reading 'width'"},
	"sort-total":       {"exception", "Total"},
	"express-delivery": {"exception", "Express"},
	"stock-check":      {"exception", "Check stock"},
	"time-zone":        {"console", "time zone"},
	"yearly-sales":     {"http", "/api/sales"},
	"returns-link":     {"http", "/policies/returns"},
	"stool-image":      {"http", "arch-stool.png"},
	"print-styles":     {"http", "print.min.css"},
	"compare-button":   {"dead-control", "Compare periods"},
	"conversion-rate":  {"content", "NaN%"},
	"search-label":     {"a11y", "Buttons must have discernible text"},
	"price-order":      {"sort", "Sorting by Price"},
	"returned-tab":     {"filter", `"Returned"`},
	"cart-total":       {"number", "leaves out the quantities"},
	"related-links":    {"link", "opens"},
	"letter-thanks":    {"failure", "Thanks"},
	"subject-field":    {"write", "Subject"},
}

func (s sign) matches(finding journal.Finding) bool {
	lastStep := finding.Steps[max(0, len(finding.Steps)-1):]
	return finding.Kind == s.kind && strings.Contains(fmt.Sprint(finding.Message, lastStep), s.words)
}

// scan is a default one without a model, but for a seed and no time limit: its outcome must not depend on the machine's speed.
func scan(t *testing.T, maxSteps int, fixed ...string) journal.Result {
	t.Helper()
	server := httptest.NewServer(newShop(t, fixed...).handler)
	defer server.Close()
	axe, err := install.Axe()
	if err != nil {
		t.Fatalf("%v; run scripts/setup", err)
	}
	options := session.Options{Command: session.Scan, URL: server.URL, OutputDir: t.TempDir(), Seed: 1, MaxSteps: maxSteps, Axe: axe}
	run, err := session.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = run.Close() }()
	result, err := run.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAScanReproducesEachFaultUnderItsKnownID(t *testing.T) {
	t.Parallel()
	const steps = 250 // about twice what the last fault takes
	findings := scan(t, steps).Findings
	var ids strings.Builder
	for _, fault := range demo.Faults() {
		sign, known := signs[fault.Name]
		if !known {
			t.Errorf("%s has no entry in signs, so nothing checks that a scan finds it", fault.Name)
			continue
		}
		i := slices.IndexFunc(findings, sign.matches)
		if i < 0 {
			t.Errorf("%s was not found in %d steps: %s", fault.Name, steps, fault.Description)
			continue
		}
		if findings[i].Proof != journal.Reproduced {
			t.Errorf("%s is %s, want it reproduced", fault.Name, findings[i].Proof)
		}
		fmt.Fprintln(&ids, fault.Name, findings[i].ID, findings[i].Severity)
		findings = slices.Delete(findings, i, i+1)
	}
	reportAll(t, findings, "a finding beyond one for each fault")
	if !t.Failed() {
		compareIDs(t, ids.String())
	}
}

func compareIDs(t *testing.T, got string) {
	t.Helper()
	golden := filepath.Join("testdata", "findings.txt")
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("the findings differ from %s. Users' baselines and ignore rules hold these ids; "+
			"if the change is meant, give it a row in CHANGELOG.md and run with -update.\ngot:\n%swant:\n%s", golden, got, want)
	}
}

func TestAWholeScanOfTheMendedShopFindsNothing(t *testing.T) {
	t.Parallel()
	result := scan(t, 0, "all")
	reportAll(t, result.Findings, "a false alarm")
	if result.Status != journal.Completed {
		t.Errorf("the scan ended as %s: %s", result.Status, result.Summary)
	}
	for _, fault := range demo.Faults() {
		if !slices.ContainsFunc(result.URLs, func(url string) bool { return strings.HasSuffix(url, fault.Page) }) {
			t.Errorf("the scan did not open %s", fault.Page)
		}
	}
}

func reportAll(t *testing.T, findings []journal.Finding, as string) {
	t.Helper()
	for _, finding := range findings {
		t.Errorf("%s: %s (%s, %s), after %q", as, finding.Title, finding.Severity, finding.Proof, finding.Steps)
	}
}
