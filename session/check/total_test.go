package check

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/peruse/peruse/internal/source"
	"github.com/peruse/peruse/page"
)

func TestATotalBelowAColumnOfCountsMayNotLeaveOutALine(t *testing.T) {
	t.Parallel()
	large, small := []string{"855", "1,125", "1,161", "729"}, []string{"4", "1", "2", "3"}
	for _, test := range []struct {
		lines              []string
		label, total, want string
	}{
		{large, "Total", "3,015", "The total of Output, 3,015, leaves out May"},
		{large, "Total", "3,870", ""},
		{large, "Total", "968", ""}, // the mean
		{large, "Since June", "3,015", ""},
		{small, "Total", "6", ""},
	} {
		list := page.List{Columns: []page.Column{{Name: "Month"}, {Name: "Output"}}, Footer: [][]string{{test.label, test.total}}}
		for i, month := range []string{"May", "June", "July", "August"} {
			list.Records = append(list.Records, page.Record{Title: month, Cells: []string{month, test.lines[i]}})
		}
		found, err := Try(totalCheck(), Given{Content: &page.Content{Lists: []page.List{list}}})
		got := ""
		if len(found) > 0 {
			got = found[0].Words()
		}
		if err != nil || got != test.want {
			t.Errorf("%s %s: found %q, %v; want %q", test.label, test.total, got, err, test.want)
		}
	}
}

func TestAServersFileAtTheTopOfTheProjectIsShown(t *testing.T) {
	t.Chdir(t.TempDir())
	here, err := os.Getwd()
	if err == nil {
		err = os.WriteFile("api.js", []byte("const a = 1;\nthrow a;\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if found := serverSource(source.Frame{File: filepath.Join(here, "api.js"), Line: 2}); found.File != "api.js" || len(found.Code) < 2 {
		t.Errorf("source = %+v", found)
	}
}
