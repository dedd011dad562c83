package urlshape

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

// Slug stands in a template for a part of the path that is made of words.
const Slug = ":slug"

const (
	// A list has at least shortestList links; one in a menu, where people write them one by one, many more.
	shortestList, shortestMenuList = 4, 40
	// mostSections is how many parents the links of one list may have before those count as slugs too.
	mostSections = 12
)

// readLists takes links that look alike, and whose paths differ in the same places, as one family.
func (t *Templates) readLists(current *page.Page) {
	type look struct {
		shape    string
		segments int
		inMenu   bool
	}
	isNew := func(c page.Control) bool { return c.Href != "" && c.Forbidden == "" && t.linked[c.Href] == "" }
	if !slices.ContainsFunc(current.Controls, isNew) {
		return
	}
	const mostLinked = 5000
	if len(t.linked) > mostLinked {
		clear(t.linked)
	}
	var looks []look
	lists := map[look]map[string]bool{}
	for _, link := range current.Controls {
		if link.Href == "" || link.Forbidden != "" {
			continue
		}
		if isNew(link) {
			t.linked[link.Href], _ = Split(link.Href)
		}
		shape := t.linked[link.Href]
		alike := look{link.Shape, strings.Count(shape, "/"), link.InMenu}
		if lists[alike] == nil {
			lists[alike], looks = map[string]bool{}, append(looks, alike)
		}
		lists[alike][shape] = true
		if alike.inMenu {
			t.inMenu[shape] = true
		}
	}
	for _, alike := range looks {
		shortest := shortestList
		if alike.inMenu {
			shortest = shortestMenuList
		}
		t.readList(slices.Sorted(maps.Keys(lists[alike])), shortest)
	}
}

func (t *Templates) readList(shapes []string, shortest int) {
	if len(shapes) < shortest {
		return
	}
	sections := groupBy(shapes, siblingsOf)
	maps.DeleteFunc(sections, func(_ string, members []string) bool { return len(members) < shortest })
	if len(sections) > mostSections {
		clear(sections)
	}
	rest := slices.DeleteFunc(slices.Clone(shapes), func(shape string) bool { return sections[siblingsOf(shape)] != nil })
	for _, groups := range []map[string][]string{groupBy(rest, maskFor(rest)), sections} {
		for pattern, members := range groups {
			if len(members) >= shortest {
				t.enlist(pattern, members)
			}
		}
	}
}

func (t *Templates) enlist(pattern string, shapes []string) {
	family := t.family(pattern)
	for _, shape := range shapes {
		known := t.listed[shape]
		if known != nil && strings.Count(known.pattern, Slug) <= strings.Count(pattern, Slug) {
			continue
		}
		t.listed[shape] = family
		family.members++
		if strings.ContainsAny(path.Base(shape), "-_0123456789") {
			family.wordy++
		}
	}
}

func groupBy(shapes []string, keyOf func(string) string) map[string][]string {
	groups := map[string][]string{}
	for _, shape := range shapes {
		groups[keyOf(shape)] = append(groups[keyOf(shape)], shape)
	}
	return groups
}

// siblingsOf puts a slug in the place of the last segment: "/blog/:slug.html".
func siblingsOf(shape string) string {
	trimmed := strings.TrimSuffix(shape, "/")
	parent, last := path.Split(trimmed)
	if last == "" || strings.HasPrefix(last, ":id") || strings.HasSuffix(last, "#") {
		return shape
	}
	return parent + slugFor(last) + shape[len(trimmed):]
}

var pageExtension = regexp.MustCompile(`\.(html?|php|aspx?|jsp|md)$`)

func slugFor(segment string) string { return Slug + pageExtension.FindString(segment) }

// maskFor returns a function that puts slugs where shapes of one length mostly differ: "/:slug/:slug/issues".
func maskFor(shapes []string) func(string) string {
	distinct := map[int]map[string]bool{}
	for _, shape := range shapes {
		for i, segment := range strings.Split(shape, "/") {
			if distinct[i] == nil {
				distinct[i] = map[string]bool{}
			}
			distinct[i][segment] = true
		}
	}
	return func(shape string) string {
		segments := strings.Split(shape, "/")
		for i, segment := range segments {
			if n := len(distinct[i]); n > mostSections || n >= shortestList && 3*n >= len(shapes) {
				segments[i] = slugFor(segment)
			}
		}
		return strings.Join(segments, "/")
	}
}
