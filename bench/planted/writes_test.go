//go:build unix

package main

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/peruse/peruse/session/journal"
)

func TestWriteFaultsHaveWordsAndAreFewOnEachKindOfRecord(t *testing.T) {
	for _, set := range []string{writes, unseenWrites} {
		for name, faults := range faultSets()[set] {
			onPage := map[string]int{}
			for _, f := range faults {
				onPage[f.sign]++
				if _, err := regexp.Compile(f.words); err != nil || f.words == "" || f.kind == "" || onPage[f.sign] > 3 {
					t.Errorf("%s of %s: %q lacks words or a kind, or is the fourth at %s (%v)", name, set, f.what, f.sign, err)
				}
			}
		}
	}
}

func TestAFindingCountsForOneWriteFault(t *testing.T) {
	a := app{name: "pets"}
	for _, words := range []string{"edit", "age", "age", "delet"} {
		a.faults = append(a.faults, fault{silent: true, kind: "write", sign: "/pets", words: words})
	}
	got := tables([]score{newScore(a, journal.Result{
		Findings: []journal.Finding{
			{Kind: "write", URL: "/pets", Title: "An edit is lost", Evidence: "Age: 3", Proof: journal.Reproduced},
			{Kind: "write", URL: "/pets", Title: "Editing makes a copy"},
			{Kind: "write", URL: "/pets", Title: "Cancel saves"},
		},
		Questions:  []journal.Question{{Text: "May two pets share a name?"}},
		LeftBehind: []string{"peruseabcdef", "peruseghijkl"},
		Tested:     []journal.Tested{{Subject: "pet", Part: "edit", Outcome: journal.TestPassed}, {Subject: "vet", Why: "no form"}},
	}, nil, unchanged)})
	for _, want := range []string{"| pets | 4 | 2 | 1 | 2 | 1 | 1 | 2 |", "Question: May two", "Not passed: vet"} {
		if !strings.Contains(got, want) || strings.Contains(got, "pet edit") {
			t.Errorf("want %q, and no test that passed, in\n%s", want, got)
		}
	}
}

func TestAScanThatWritesMayOnlyAddRecordsThatItLists(t *testing.T) {
	for after, want := range map[string]string{
		"Max\nRex\n":               unchanged,
		"Rex\nMax\nPERUSEabcdef\n": onlyListed,
		"Rex\nMax\nperuseghijkl\n": changed,
		"Rex\nMax\nMax\n":          changed,
		"Rex\nMax peruseabcdef\n":  changed,
		"Rex\n":                    changed,
	} {
		if got := compareRecords("Rex\nMax\n", after, []string{"Peruseabcdef at /pets"}); got != want {
			t.Errorf("%q: got %s, want %s", after, got, want)
		}
	}
}

func TestSendsChangeWhatTheAppKeeps(t *testing.T) {
	for _, c := range []struct {
		method, path string
		send         send
		want         string
	}{
		{"POST", "/api/pets", twice, `"id":7,"name":"Io"`},
		{"POST", "/api/pets", setField("age", "0"), `{"age":0,"born":"2020-03-01","id":6,"name":"Io"}`},
		{"PUT", "/api/pets/1", shiftDate("born", 0, -1), `"born":"2020-02-29","id":1`},
		{"PUT", "/api/pets/1", divert("POST", "/api/pets"), `"id":6,"name":"Io"`},
		{"DELETE", "/api/pets/1", divert("GET", ""), `"id":1,"name":"Rex"`},
	} {
		pets, err := startStore(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		faulty, err := plant(pets.client, []fault{{method: c.method, path: c.path, send: c.send}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(faulty.Close)
		const pet = `{"name":"Io","age":2,"born":"2020-03-01"}`
		if _, err := (client{url: faulty.URL}).call(t.Context(), c.method, c.path, pet); err != nil {
			t.Error(err)
		}
		if got, err := pets.data(t.Context()); !strings.Contains(got, c.want) {
			t.Errorf("%s %s: got %s, %v; want %s", c.method, c.path, got, err, c.want)
		}
	}
}

func TestFieldsOfBothKindsOfFormAreChanged(t *testing.T) {
	var parts bytes.Buffer
	form := multipart.NewWriter(&parts)
	_, _, _ = form.WriteField("age", "2"), form.WriteField("name", "Io"), form.Close() // a buffer does not fail
	for kind, body := range map[string]string{
		"application/x-www-form-urlencoded": "age=2&name=Io",
		form.FormDataContentType():          parts.String(),
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
		request.Header.Set("Content-Type", kind)
		if got := string(setField("age", "0")(request, []byte(body))); got != "age=0&name=Io" {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}
