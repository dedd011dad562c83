package guard

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	// kindField matches fields that tell calls apart but are too vague to prove a read.
	kindField = regexp.MustCompile(`(?i)^(\w*(action|method|command)|act|call|job|req|request|verb|type|kind|event|msg|name|mode|task|fn|func|function|query|sql|extensions)$`)
	// contentField matches what an app that saves on every change, its first included, sends.
	contentField = regexp.MustCompile(`(?i)^(text|content|body|value|title|notes?|state|draft|html)$`)
	// argumentField matches the structures that reads carry.
	argumentField = regexp.MustCompile(`(?i)^(variables|params|args|input|options)$`)
)

// signature is equal for requests that do the same thing: by method, URL and
// operation. One that looks like a write matches only its exact repeat, which
// changes nothing more. It reports false when the operation cannot be seen.
func (r Request) signature() (string, bool) {
	if r.Streamed {
		return "", false
	}
	query, headers := formCall(r.URL.Query()), r.headerOperations()
	head := fmt.Sprintf("%s %s%s %q ", r.Method, origin(r.URL), r.URL.Path, headers)
	calls, decoded := r.calls()
	switch {
	case r.Method != http.MethodPost || writeVerbs.has(words(r.URL.Path)...) || query.namesWrite() ||
		writeVerbs.has(words(strings.Join(headers, " "))...) || slices.ContainsFunc(calls, call.namesWrite):
		return head + r.URL.RawQuery + " " + string(r.Body), true
	case len(headers) > 0:
		return head + query.signature(), true
	case !decoded:
		return head + query.signature() + string(r.Body), true
	}
	signatures := make([]string, len(calls))
	for i, c := range calls {
		signatures[i] = c.signature()
	}
	slices.Sort(signatures)
	return head + query.signature() + strings.Join(slices.Compact(signatures), " "), true
}

func (c call) namesWrite() bool {
	if isGraphQL, reads := c.graphQL(); isGraphQL {
		return !reads
	}
	return writeVerbs.has(words(strings.Join(c.operations(), " "))...)
}

// signature holds the names of the fields, and the values that say what is done or saved.
func (c call) signature() string {
	var parts []string
	for _, field := range slices.Sorted(maps.Keys(c)) {
		value := c[field]
		isStructure := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
		switch {
		case operationField.MatchString(field) || kindField.MatchString(field) || contentField.MatchString(field):
			parts = append(parts, field+"="+value)
		case filterFields.hasAll([]string{field}):
		case isStructure && !argumentField.MatchString(field):
			parts = append(parts, field+"="+value)
		default:
			parts = append(parts, field)
			// Some protocols name the real operation among the arguments.
			nested, _ := jsonCalls([]byte(value))
			for _, arguments := range nested {
				parts = append(parts, arguments.operations()...)
			}
		}
	}
	return fmt.Sprintf("%q", parts)
}
