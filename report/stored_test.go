package report_test

import (
	"os"
	"strings"
	"testing"

	"github.com/peruse/peruse/report"
)

// testdata/sessions holds a run of each released format. They are never made anew.
func TestARunOfFormatVersion1StillOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../testdata/sessions/v1")); err != nil {
		t.Fatal(err)
	}
	documents, err := report.Write(dir, report.Options{Kinds: report.Kinds()})
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, document := range documents {
		all.WriteString(document.Markdown)
	}
	for _, want := range []string{"save is not defined", `click button "Save"`, "screenshots/00001.jpg", "POST /cart", `button "Delete"`, "| North | 30 |", "#bbbbbb"} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("the reports lack %q", want)
		}
	}
}
