package session_test

import (
	"fmt"
	"image/gif"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// serverLog stands for the output of a server.
type serverLog struct {
	mu   sync.Mutex
	text string
}

func (l *serverLog) add(text string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += text
	return l.text
}

func (l *serverLog) mark() func() string {
	from := len(l.add(""))
	return func() string { return l.add("")[from:] }
}

func TestAFindingLeadsToItsCause(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/checkout": `<button onclick="this.title += '.'">Noise</button>
			<button onclick="fetch('/api/rates').then((r) => r.ok)">Rates</button>
			<button onclick="fetch('/api/fee').then((r) => r.json()).then((a) => fee.textContent = '$' + a.fee.amount * 1)">Fee</button>
			<dl><dt>Fee<dd id=fee>$0</dl>
			<p>Lamp <button class="inline-flex items-center" style="padding: 9px" onclick="weigh()"></button><script src=/app.js></script>`,
		"/app.js": "// Weights\nfunction weigh() {\n  return null.kilos;\n}\n",
	})
	var log serverLog
	site.Handle("/api/rates", func(w http.ResponseWriter, _ *http.Request) {
		log.add("password=hunter2\nmain.rates()\n\t/app/check/title.go:1 +0x1d\n")
		http.Error(w, `{"error": "no such zone"}`, http.StatusInternalServerError)
	})
	site.Handle("/api/fee", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"fee": {"cents": [5, 6]}}`) })
	log.add("an earlier line\n")
	result := ofKind(run(t, session.Options{URL: site.URL + "/checkout", ServerLog: log.mark, Planner: &clicks{"Noise", "Rates", "", "Fee"}}),
		"exception", "http", "content")

	var got []string
	for _, finding := range result.Findings {
		got = append(got, finding.Title+" ("+finding.Harm()+")")
		for _, lead := range digest.Leads(finding) {
			line, _, _ := strings.Cut(lead.Block, "\n  2 |")
			got = append(got, strings.Join(strings.Fields(lead.Label+": "+lead.Text+" "+line), " "))
		}
		wantAnimation(t, result.Dir, finding)
	}
	wantLines(t, "findings", got,
		`The checkout page shows NaN: "Fee: $NaN" (it is on the way to paying; an amount of money is wrong; the page tells something untrue)`,
		"Wrong value: Fee: $NaN", "Worked out by the page, from: GET /api/fee", `The server answered: {"fee": {"cents": [5, …]}}`,
		`"Rates" ends in a server error (500) on the checkout page (it is on the way to paying; the app's code fails)`,
		"Source: check/title.go:1, in main.rates > 1 | package check", "Request: GET /api/rates",
		"The server printed: password=REDACTED main.rates() /app/check/title.go:1 +0x1d", `The server answered: {"error": "no such zone"}`,
		`The button beside "Lamp" crashes on the checkout page (it is on the way to paying; the app's code fails)`,
		"Source: app.js:3, in weigh 1 | // Weights")
}

func wantAnimation(t *testing.T, dir string, finding journal.Finding) {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, finding.Animation))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	film, err := gif.DecodeAll(file)
	if err != nil || len(finding.Steps) != 2 || len(film.Image) != 2 || finding.Screenshot != finding.Film[1] {
		t.Errorf("%s: steps %q, picture %s, film %q (%v)", finding.Title, finding.Steps, finding.Screenshot, finding.Film, err)
	}
}
