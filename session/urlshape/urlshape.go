// Package urlshape reduces a URL to the template that it was made from, so that
// /orders/17 and /orders/18 count as one kind of page.
package urlshape

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Of returns the path, the names in the query and any hash route, with
// identifiers replaced: "/orders/:id?tab". It leaves out the origin, so a
// shape survives a change of port.
func Of(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return raw
	}
	shape := ofPath(u.Path)
	if names := slices.Sorted(maps.Keys(u.Query())); len(names) > 0 {
		shape += "?" + strings.Join(names, "&")
	}
	if isRoute(u.Fragment) {
		shape += "#" + Of(strings.TrimPrefix(u.Fragment, "!"))
	}
	return shape
}

// Page returns the URL without a fragment that only scrolls.
func Page(raw string) string {
	page, fragment, _ := strings.Cut(raw, "#")
	if isRoute(fragment) {
		return raw
	}
	return page
}

func isRoute(fragment string) bool { return strings.Contains(fragment, "/") }

func ofPath(p string) string {
	segments := strings.Split(p, "/")
	for i, segment := range segments {
		extension := path.Ext(segment)
		if isIdentifier(strings.TrimSuffix(segment, extension)) {
			segments[i] = ":id" + extension
		}
	}
	return "/" + strings.TrimPrefix(strings.Join(segments, "/"), "/")
}

var (
	numberOrHash = regexp.MustCompile(`^([\d-]+|[\da-fA-F-]{7,}|[A-Za-z]{1,8}[-_]\d+)$`)
	randomToken  = regexp.MustCompile(`^\w{16,}$`)
	caseChange   = regexp.MustCompile(`[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]`)
)

func isIdentifier(segment string) bool {
	const randomAfter = 4 // changes of case, or between letters and digits
	return numberOrHash.MatchString(segment) && strings.ContainsAny(segment, "0123456789") ||
		randomToken.MatchString(segment) && len(caseChange.FindAllString(segment, randomAfter)) == randomAfter
}
