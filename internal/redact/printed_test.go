package redact_test

import (
	"testing"

	"github.com/peruse/peruse/internal/redact"
)

func TestAServersLogLosesWhateverStandsUnderASecretsName(t *testing.T) {
	var r redact.Redactor
	r.Add("PIN", "918273")
	for text, want := range map[string]string{
		"login user=ann password=hunter2 ok":               "login user=ann password=REDACTED ok",
		`{"name": "Ann", "apiKey": "two words", "n": 1}`:   `{"name": "Ann", "apiKey": REDACTED, "n": 1}`,
		`<QueryDict: {'password1': ['abc'], 'q': ['tea']}`: `<QueryDict: {'password1': [REDACTED], 'q': ['tea']}`,
		`Parameters: {"user"=>{"password"=>"abc"}}`:        `Parameters: {"user"=>{"password"=>REDACTED}}`,
		"Cookie: a=b; c=d\nnext":                           "Cookie: REDACTED\nnext",
		"token=918273":                                     "token={{PIN}}",
		`    password = form["password"]`:                  `    password = form["password"]`,
		"KeyError: 'token'":                                "KeyError: 'token'",
		"    at check (/app/token.js:12:3)":                "    at check (/app/token.js:12:3)",
	} {
		if got := r.Printed(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
