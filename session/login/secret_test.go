package login_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/internal/report/playwright"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

const echoes = `<style>* { font: 16px/30px monospace; caret-color: transparent }</style><a href=/logout>Sign out</a><p>Session COOKIE</p>
	<input id=field aria-label=Key><button onclick="location = '/echo?v=' + encodeURIComponent(field.value)">Show</button>`

// leak has a model type the secret into a page that repeats it everywhere, and returns all that came out.
func leak(t *testing.T, secret string) map[string]string {
	a := newApp(t, 0, nil)
	a.private("/", echoes)
	a.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		top, _, _ := strings.Cut(echoes, "<p>")
		writePage(w, top+fmt.Sprintf(`<h1 id=h>%[1]s</h1><input aria-label=Again value="%[1]s"><table><tr><th>Key<th>Uses<tr><td>%[1]s<td>3</table><script>
			const v = new URLSearchParams(location.search).get("v"); document.title = v.toUpperCase()
			console.error("Saved", JSON.stringify({v}), btoa("ann:" + v), v.slice(0, 12) + "…"); fetch("/missing/" + encodeURIComponent(v)); throw new Error(v)</script>`, html.EscapeString(r.FormValue("v"))))
	})
	model := modeltest.New(t, modeltest.Replies(
		`{"action": "navigate", "text": "/echo?v={{KEY}}"}`, `{"action": "type", "id": 2, "text": "{{KEY}}"}`, `{"action": "click", "id": 3}`, `{"action": "done", "text": "Shown."}`))
	var records []journal.Record
	result := run(t, session.Options{
		Command: session.Run, URL: a.URL, Login: byForm(), Secrets: map[string]string{"KEY": secret}, Task: "Show the key " + secret + ", or else " + password,
		Model: model.Client(t), Reports: report.Kinds(), OnRecord: func(record journal.Record) { records = append(records, record) },
	})
	if _, err := report.Write(result.Dir, report.Options{Kinds: report.Kinds(), Formats: report.Formats()}); err != nil {
		t.Fatal(err)
	}
	outputs := files(t, result.Dir)
	saved, err := journal.Load(result.Dir)
	if err != nil {
		t.Fatal(err)
	}
	spec, err := playwright.Of(saved, nil)
	if err != nil {
		t.Fatal(err)
	}
	if outputs["export"] = spec.String(); !strings.Contains(outputs["export"], `secret("KEY")`) {
		t.Errorf("the export does not read the secret from the environment:\n%s", spec)
	}
	for _, call := range model.Calls() {
		outputs[fmt.Sprint("model request ", call.Index)] = call.Text
		for _, message := range call.Messages {
			if len(message.Image) > 0 {
				outputs[fmt.Sprint("model picture ", call.Index, ".jpg")] = string(message.Image)
			}
		}
	}
	var log strings.Builder
	shown := make(chan journal.Record, len(records))
	for _, record := range records {
		shown <- record
	}
	close(shown)
	ui.Plain(&log, shown, true)
	outputs["log"] = log.String()

	echoed := slices.DeleteFunc(a.Received(), func(request string) bool { return !strings.HasPrefix(request, "GET /echo") })
	if len(echoed) < 2 || slices.ContainsFunc(echoed, func(request string) bool { return !strings.Contains(request, url.PathEscape(secret[:4])) }) {
		t.Errorf("the page got %q, want the secret each time, in the run and in its replays", echoed)
	}
	if !slices.ContainsFunc(result.Findings, func(f journal.Finding) bool {
		return f.Message == "Uncaught Error: {{KEY}}" && f.Proof == journal.Reproduced
	}) || !strings.Contains(outputs["model request 0"], "exactly so: {{KEY}}") {
		t.Errorf("findings %+v, first request %s", result.Findings, outputs["model request 0"])
	}
	for id := range a.sessions {
		for name, content := range outputs {
			if strings.Contains(content, id) {
				t.Errorf("%s has the session's cookie", name)
			}
		}
	}
	return outputs
}

func TestAMarkerAppearsInNoOutput(t *testing.T) {
	t.Parallel()
	const marker = `zx9-une "vo"&cra/4`
	outputs := leak(t, marker)
	for name, content := range outputs {
		for _, piece := range []string{"zx9-une", "cra/4", "cra%2f4", "mk7q", "pass/9", strings.ToLower(base64.StdEncoding.EncodeToString([]byte("ann:" + marker))[8:20])} {
			if strings.Contains(strings.ToLower(content), piece) {
				t.Errorf("%s has %q", name, piece)
			}
		}
	}
	// With another secret of the same length, no pixel may differ.
	others, pictures := leak(t, `on3-awe "cu"&nez/7`), 0
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		// A film is named after its finding, whose id must not depend on the secret either.
		if strings.HasSuffix(name, ".jpg") {
			if pictures++; outputs[name] != others[name] {
				t.Errorf("%s depends on the secret", name)
			}
		}
	}
	if pictures < 5 || outputs["report.html"] == "" {
		t.Errorf("outputs = %q", slices.Sorted(maps.Keys(outputs)))
	}
}
