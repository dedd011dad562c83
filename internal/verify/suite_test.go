package verify_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// notebook keeps its notes on the server, where one check's are in the way of the next.
func notebook(t *testing.T) (url string, reset func(context.Context) error) {
	var mu sync.Mutex
	notes := "<li>Tea"
	site := sitetest.New(t, sitetest.Pages{})
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.FormValue("note") != "" {
			notes += "<li>" + r.FormValue("note")
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(w, `<h1>Notes</h1><ul>%s</ul><form method=post><input name=note aria-label=Note><button>Add</button></form>
			<a href="/?note=Milk">Add the usual</a>`, notes)
	})
	return site.URL, func(context.Context) error {
		mu.Lock()
		defer mu.Unlock()
		notes = "<li>Tea"
		return nil
	}
}

func TestNoFileOfASuiteIsJudgedOnAnothersData(t *testing.T) {
	t.Parallel()
	files := []session.SuiteFile{
		{Name: "milk", Instructions: `Click "Add the usual". Expect 2 items.`},
		{Name: "rice", Instructions: `Type "Rice" into "Note". Press Enter. Expect 2 items.`},
		{Name: "reads", Instructions: `Expect 1 item.`},
		{Name: "wrong", Instructions: `Expect "Milk".`},
	}
	for want, resets := range map[string]bool{"passed passed passed failed": true, "passed undecided passed failed": false} {
		options := session.Options{OutputDir: t.TempDir(), CheckTimeout: noWait, Workers: 4}
		if options.URL, options.Reset = notebook(t); !resets {
			options.Reset = nil
		}
		dir, err := session.RunSuite(t.Context(), options, files)
		if err != nil {
			t.Fatal(err)
		}
		run, err := journal.Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		result := run.Result()
		var outcomes []string
		for _, check := range result.Checks {
			outcomes = append(outcomes, string(check.Outcome))
		}
		if got := strings.Join(outcomes, " "); got != want || len(result.Suite) != len(files) || result.Suite[1].File != "rice" {
			t.Errorf("got %s, want %s: %+v", got, want, result.Checks)
		}
		if wantVerdict(t, result, "failed", "1 failed"); !resets {
			wantVerdict(t, result, "failed", "had changed the app's data")
		}
	}
}

func TestASuiteNamesWhatIsUnclearInAllItsFilesBeforeItNeedsABrowser(t *testing.T) {
	options := session.Options{URL: "localhost:1", OutputDir: t.TempDir()}
	options.Browser.Path = "no such browser"
	dir, err := session.RunSuite(t.Context(), options, []session.SuiteFile{
		{Name: "a.md", Instructions: `Snooze it. Expect "Zzz".`}, {Name: "b.md", Instructions: `Expect "A".`}, {Name: "c.md", Instructions: `Click "A".`},
	})
	if said := fmt.Sprint(err); dir != "" || !strings.Contains(said, "a.md: `Snooze it`") || !strings.Contains(said, "c.md: ") || strings.Contains(said, "b.md") {
		t.Errorf("got %q, %v", dir, err)
	}
}
