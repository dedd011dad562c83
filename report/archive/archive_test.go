package archive_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save writes a run with a finding for each id. With no status it was killed.
func save(t testing.TB, dir string, start journal.Start, steps int, status journal.Status, ids ...string) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o750))
	writer, err := journal.Create(dir)
	must(t, err)
	start.Version = journal.Version
	must(t, writer.Append(journal.Record{Start: &start}))
	for n := 1; n <= steps; n++ {
		must(t, writer.Append(journal.Record{Step: &journal.Step{N: n, AtMS: int64(n), URL: start.URL, Result: strings.Repeat("word ", 40)}}))
	}
	for _, id := range ids {
		must(t, writer.Append(journal.Record{Finding: &journal.Finding{ID: id, Severity: journal.Major, Title: "Fault " + id}}))
	}
	if status != "" {
		must(t, writer.Append(journal.Record{End: &journal.End{Status: status, AtMS: 900}}))
		_, err = report.Write(dir, report.Options{})
	}
	must(t, errors.Join(err, writer.Close()))
}

func on(day int) journal.Start {
	return journal.Start{Began: time.Date(2020, 1, day, 0, 0, 0, 0, time.UTC), Command: "scan", URL: fmt.Sprint("http://app.test/", day)}
}

func listed(t *testing.T, output string, filter archive.Filter) []string {
	t.Helper()
	entries, err := archive.List(output)
	must(t, err)
	var lines []string
	for _, e := range filter.Apply(entries) {
		lines = append(lines, fmt.Sprint(filepath.Base(e.Dir), " ", e.Status, " ", e.Steps, " ", len(e.Findings), e.Personas))
	}
	return lines
}

func TestEveryKindOfRunIsListedAndFiltered(t *testing.T) {
	output := t.TempDir()
	at := func(names ...string) string { return filepath.Join(output, filepath.Join(names...)) }
	save(t, at("done"), on(5), 200, journal.Timeout, "x1", "y2")
	save(t, at("killed"), on(4), 3, "", "x1")
	group := on(3)
	group.Members = []journal.Member{{Name: "Ann", Slug: "ann"}, {Name: "Bo", Slug: "bo"}, {Name: "Late", Slug: "late"}, {Name: "Out", Slug: "../done"}}
	save(t, at("group"), group, 0, "")
	save(t, at("group", "ann"), on(3), 2, journal.Completed, "x1", "z3")
	save(t, at("group", "bo"), on(3), 5, "", "x1")

	save(t, at("edited"), on(2), 4, journal.Completed)
	content, err := os.ReadFile(at("edited", journal.FileName))
	must(t, err)
	must(t, os.WriteFile(at("edited", journal.FileName), []byte(strings.Replace(string(content), `"n":3`, `?`, 1)), 0o600))
	must(t, os.Chtimes(at("edited", report.ResultFile), time.Time{}, on(2).Began))
	must(t, errors.Join(os.Mkdir(at("empty"), 0o750), os.WriteFile(at("empty", journal.FileName), nil, 0o600)))
	must(t, errors.Join(os.Mkdir(at("other"), 0o750), os.Symlink("done", at("latest")), os.WriteFile(at("notes.txt"), nil, 0o600)))

	all := []string{"empty damaged 0 0 []", "done timeout 200 2 []", "killed unfinished 3 1 []", "group unfinished 7 2 [Ann Bo Late Out]", "edited damaged 2 0 []"}
	for _, c := range []struct {
		filter archive.Filter
		want   []string
	}{
		{archive.Filter{}, all},
		{archive.Filter{Text: " FAULT  x1"}, all[1:4]},
		{archive.Filter{Text: "ann app.test"}, all[3:4]},
		{archive.Filter{Text: "x1", Statuses: []journal.Status{archive.Unfinished, archive.Damaged}}, all[2:4]},
		{archive.Filter{Text: "nowhere"}, nil},
	} {
		if got := listed(t, output, c.filter); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.filter, got, c.want)
		}
	}
	if got := listed(t, at("missing"), archive.Filter{}); got != nil {
		t.Errorf("a missing folder has %q", got)
	}
}

func BenchmarkList300RunsOf10000Steps(b *testing.B) {
	output, first := b.TempDir(), b.TempDir()
	save(b, first, on(1), 10_000, journal.Completed, "a", "b", "c")
	for i := range 300 {
		dir := filepath.Join(output, fmt.Sprint(i))
		must(b, os.Mkdir(dir, 0o750))
		for _, name := range []string{journal.FileName, report.ResultFile} {
			must(b, os.Link(filepath.Join(first, name), filepath.Join(dir, name)))
		}
	}
	for b.Loop() {
		entries, err := archive.List(output)
		if err != nil || len(entries) != 300 || entries[0].Steps != 10_000 {
			b.Fatal(len(entries), err)
		}
	}
}

func TestTokensOfAnOldJournalAreNotListed(t *testing.T) {
	output, start := t.TempDir(), on(1)
	start.URL += "?token=s3cret"
	save(t, filepath.Join(output, "old"), start, 1, "")
	entries, err := archive.List(output)
	if must(t, err); strings.Contains(fmt.Sprint(entries), "s3cret") {
		t.Error(entries)
	}
}

func TestOnlyRunsThatHaveEndedAreCleared(t *testing.T) {
	output, outside := t.TempDir(), t.TempDir()
	at := func(second int, more ...string) string {
		return filepath.Join(append([]string{output, fmt.Sprintf("2020-01-01_10-00-%02d_scan", second)}, more...)...)
	}
	for _, dir := range []string{at(0), at(1), at(2), filepath.Join(output, "release-1"), outside} {
		save(t, dir, on(1), 1, journal.Completed)
	}
	must(t, errors.Join(os.Mkdir(at(1, "mobile"), 0o750), os.Mkdir(at(3), 0o750), os.WriteFile(at(3, journal.FileName), []byte("{\"diary\": 1}\n"), 0o600),
		os.WriteFile(at(2, "left-records"), nil, 0o600), os.Symlink(outside, at(4)), os.Symlink(outside, at(0, "link")),
		os.Symlink(filepath.Base(at(0)), filepath.Join(output, "latest"))))
	going, err := journal.Create(at(1, "mobile"))
	must(t, err)
	defer func() { must(t, going.Close()) }()

	for dir, want := range map[string]string{
		at(0): "<nil>", at(1): "still going", at(2): "yet to remove", at(3): "does not begin", at(4): "no folder",
		filepath.Join(output, "release-1"): "a name of your own",
	} {
		err := archive.Clear(archive.Entry{Dir: dir})
		if _, gone := os.Stat(filepath.Join(dir, journal.FileName)); !strings.Contains(fmt.Sprint(err), want) || (gone != nil) != (err == nil) {
			t.Errorf("%s: got %v and %v, want %s", dir, err, gone, want)
		}
	}
	if _, err := os.Lstat(filepath.Join(output, "latest")); err == nil {
		t.Error("the link to the deleted run is left")
	}
	_, err = journal.Load(outside)
	must(t, err)
}
