package report_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
)

func saveMember(t *testing.T, dir string, records ...journal.Record) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	writer, err := journal.Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	for _, record := range records {
		if err := writer.Append(record); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheJointReportOfAMovedGroup(t *testing.T) {
	found := func(id, path string, steps ...string) journal.Record {
		return journal.Record{Finding: &journal.Finding{ID: id, Title: id, Severity: journal.Major, URL: app + path, Places: []string{app + path}, Steps: steps}}
	}
	faint := journal.Record{Measurement: &journal.Measurement{Screen: journal.Screen{URL: app + "/"}, Design: page.Design{
		Flaws: []page.Flaw{{Rule: "contrast", Element: "p.hint", Style: map[string]string{"color": "gray"}}},
	}}}
	begin, done := start("run", "", ""), end(journal.Completed, "")
	group := start("focus-group", "", "")
	group.Start.Members = []journal.Member{{Name: "Ann", Slug: "ann"}, {Name: "Bo", Slug: "bo"}, {Name: "Cy", Slug: "cy"}, {Name: "Lost", Slug: "lost"}}
	first, moved := filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "moved")
	saveMember(t, first, group, done)
	saveMember(t, filepath.Join(first, "ann"), begin, step(0, "/"), faint, found("shared", "/"), press(1, "More", "/", ""), found("pressed", "/", "go to /", `click button "More"`),
		step(2, "/cart"), found("alone", "/cart"), done)
	saveMember(t, filepath.Join(first, "bo"), begin, step(0, "/"), faint, found("shared", "/"), press(1, "More", "/", "the keyboard cannot reach it"), step(2, "/cart"), done)
	saveMember(t, filepath.Join(first, "cy"), begin, step(0, "/"), found("shared", "/"))
	if err := os.Rename(first, moved); err != nil {
		t.Fatal(err)
	}

	documents, err := report.Write(moved, report.Options{Kinds: []string{"bugs"}})
	if err != nil || len(documents) != 4 || documents[1].Path != filepath.Join(moved, "ann", "bugs.md") {
		t.Fatalf("wrote %+v, %v", documents, err)
	}
	joint := documents[0].Markdown
	for _, want := range []string{
		"## What all of them met\n\n<a id=\"shared\"></a>\n\n### shared\n\n- **Met by:** Ann, Bo, Cy\n",
		"### alone\n\n- **Met by:** Ann\n- **On the same page, but did not meet it:** Bo\n- **Never on that page:** Cy, Lost\n",
		"button \"More\" on `/` failed for **Bo** (the keyboard cannot reach it), and worked for Ann.",
		"alone, on `/cart`: **Ann**, but not Bo.", "**Cy:** The run did not finish.", "**Lost:** Nothing was checked. Failed",
	} {
		if !strings.Contains(joint, want) {
			t.Errorf("the report lacks %q:\n%s", want, joint)
		}
	}
	if strings.Contains(joint, "pressed, on") {
		t.Error("those who never pressed the button are said to disagree about it")
	}

	var audit report.Audit
	content, _ := os.ReadFile(filepath.Join(moved, report.AuditFile))
	if err := json.Unmarshal(content, &audit); err != nil || len(audit.Findings) != 4 {
		t.Fatalf("%v in %s", err, content)
	}
	if last := audit.Findings[3]; last.Element != "p.hint" || last.ComputedStyle["color"] != "gray" || !reflect.DeepEqual(last.Personas, []string{"Ann", "Bo"}) {
		t.Errorf("the design flaw is %+v", last)
	}
}

func TestAGroupCannotLeadOutOfItsFolder(t *testing.T) {
	dir, group := t.TempDir(), start("focus-group", "", "")
	group.Start.Members = []journal.Member{{Name: "Ann", Slug: "../ann"}}
	saveMember(t, dir, group)
	if _, err := report.Write(dir, report.Options{}); err == nil || !strings.Contains(err.Error(), "not the name of a sub-folder") {
		t.Errorf("got %v", err)
	}
}
