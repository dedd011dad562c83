package session_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const pagesPerTemplate, rowsPerList = 1000, 100

// wordsFor gives each number below 1,000 three words of its own.
func wordsFor(n int) []string {
	words := strings.Fields("amber brisk calm deep early fond grand hazy idle jolly")
	return []string{words[n/100], words[n/10%10], words[n%10]}
}

func slugFor(n int) string { return strings.Join(wordsFor(n), "-") }

// largeTemplates each make a thousand pages, whose content raises an error that names the template.
var largeTemplates = []struct {
	name    string
	address func(n int) string
	content string
}{
	{"products", func(n int) string { return fmt.Sprint("/products/", n) }, `<script>fail()</script>`},
	{"orders", func(n int) string { return fmt.Sprintf("/orders/ORD-%05d/invoice", n) }, `<button onclick="fail()">Print</button>`},
	{"commits", func(n int) string { return fmt.Sprintf("/commits/%08x0", n*2654435) }, `<button onclick="fail()">Print</button>`},
	{"posts", func(n int) string { return "/blog/" + slugFor(n) }, `<details><summary>Share</summary><button onclick="fail()">Copy</button></details>`},
	{"guides", func(n int) string { return "/guides/" + slugFor(n) + ".html" }, `<script>fail()</script>`},
	{"projects", func(n int) string { w := wordsFor(n); return "/" + w[2] + w[1] + "/" + w[0] + w[2] + w[1] + "kit" }, `<label><input type=checkbox onchange="fail()"> Watch</label>`},
	{"items", func(n int) string { return fmt.Sprint("/item?id=", n) }, `<select aria-label=Size onchange="fail()"><option>S<option>L</select>`},
	{"topics", func(n int) string { return "/topic?name=" + slugFor(n) }, `<form onsubmit="fail(); return false"><input required aria-label=Reply><button>Send</button></form>`},
	{"notes", func(n int) string { return fmt.Sprint("/app#/notes/", n) }, `<button onclick="fail()">Pin</button>`},
	{"people", func(n int) string { return "/app#/people/" + slugFor(n) }, `<button onclick="fail()">Follow</button>`},
}

// largeSite serves 10,000 pages from 10 templates, each listed on ten pages of a hundred rows.
func largeSite(tb testing.TB) string {
	tb.Helper()
	pages := map[string]string{}
	var home, views strings.Builder
	for _, template := range largeTemplates {
		content := strings.ReplaceAll(template.content, "fail()", "console.error('Broken "+template.name+"')")
		fmt.Fprintf(&home, `<p><a href=/lists/%s>%[1]s</a>`, template.name)
		fmt.Fprintf(&views, `<template id=%s>%s</template>`, template.name, content)
		for first := 0; first < pagesPerTemplate; first += rowsPerList {
			var list strings.Builder
			for n := first; n < first+rowsPerList; n++ {
				title := strings.Join(wordsFor(n), " ")
				pages[template.address(n)] = "<h1>" + title + "</h1>" + content
				fmt.Fprintf(&list, `<li><a href="%s">%s</a>`, template.address(n), title)
			}
			address, number := "/lists/"+template.name, first/rowsPerList
			next := fmt.Sprintf(`<a href="%s?page=%d">Next</a>`, address, (number+1)%(pagesPerTemplate/rowsPerList))
			pages[address+"?page="+strconv.Itoa(number)] = "<ul>" + list.String() + "</ul>" + next
		}
		pages["/lists/"+template.name] = pages["/lists/"+template.name+"?page=0"]
	}
	pages["/"] = home.String()
	pages["/app"] = views.String() + `<div id=view></div><script>(onhashchange = () => view.innerHTML = window[location.hash.split("/")[1]].innerHTML)()</script>`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, found := pages[r.URL.RequestURI()]
		if !found {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><html lang=en><title>Large</title><nav><a href=/>Home</a></nav><main>`, page, `</main>`)
	}))
	tb.Cleanup(server.Close)
	return server.URL
}

// scanLargeSite fails unless the scan ends by itself within the steps, with every fault found.
func scanLargeSite(tb testing.TB, address string) journal.Result {
	tb.Helper()
	s, err := session.Open(tb.Context(), session.Options{Command: session.Scan, URL: address, OutputDir: tb.TempDir(), MaxSteps: 400})
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	result, err := s.Run(tb.Context())
	if err != nil || result.Status != journal.Completed {
		tb.Errorf("the scan ended as %s (%v): %s", result.Status, err, result.Summary)
	}
	for _, template := range largeTemplates {
		if !slices.ContainsFunc(result.Findings, func(f journal.Finding) bool { return strings.HasSuffix(f.Message, "Broken "+template.name) }) {
			tb.Errorf("the fault in the %s template was not found", template.name)
		}
	}
	return result
}

func TestTenThousandPagesCostAFewHundredSteps(t *testing.T) {
	t.Parallel()
	t.Log(scanLargeSite(t, largeSite(t)).Summary)
}

func BenchmarkTenThousandPages(b *testing.B) {
	address := largeSite(b)
	for b.Loop() {
		b.ReportMetric(float64(scanLargeSite(b, address).Steps), "steps")
	}
}
