package session_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/session"
)

func TestParseURL(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:3000":         "http://localhost:3000/",
		"HTTP://LocalHost/A?b\r": "http://localhost/A?b",
		"[::1]:8080/a":           "http://[::1]:8080/a",
		"192.168.1.5":            "http://192.168.1.5/",
		"app.localhost":          "http://app.localhost/",
		"example.com":            "https://example.com/",
		"bücher.test:81":         "http://xn--bcher-kva.test:81/",
		"localhost/?to=http://a": "http://localhost/?to=http://a",
	} {
		if got, err := session.ParseURL(typed); err != nil || got.String() != want {
			t.Errorf("ParseURL(%q) = %v, %v; want %s", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", "http://", "3000", ":3000", "localhost:99999", "two words", "http:/localhost", "file:///a", "javascript:alert(1)", "./dist"} {
		if got, err := session.ParseURL(typed); err == nil {
			t.Errorf("ParseURL(%q) = %s, want an error", typed, got)
		}
	}
}

func TestParsedURLReadsBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u, err := session.ParseURL(rapid.StringMatching(`(https?://)?[a-cA.é1]{0,6}(:[0-9]{0,5})?(/[a-c %?#]{0,5})?`).Draw(t, "typed"))
		if err != nil {
			return
		}
		if again, err := session.ParseURL(u.String()); err != nil || again.String() != u.String() {
			t.Fatalf("%s reads back as %v, %v", u, again, err)
		}
	})
}
