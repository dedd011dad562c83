package urlshape

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/peruse/peruse/page"
)

const (
	// convincing is how many pages of one structure make a template of paths that only might be one.
	convincing = 3
	// plenty is a number of listed links that nobody wrote one by one.
	plenty = 12
	// mostLayouts bounds the structures that are told apart within a family.
	mostLayouts = 16
)

// Templates learns which pages are made from one template, slugs included.
// Paths that look related are only a family; its pages share a template if
// they also have one structure. It is safe for concurrent use.
type Templates struct {
	mu sync.Mutex
	// named holds the answer for each page that has been asked about, which never changes.
	named map[string]string
	// linked holds the shape of each link that has lately been seen.
	linked map[string]string
	inMenu map[string]bool
	// listed has the family of each shape that stood in a list, and families all by their pattern.
	listed, families map[string]*family
	// views are the layouts that one shape has shown under different queries.
	views map[string][]*layout
}

type family struct {
	pattern string
	// members counts the links listed, and wordy those of them that end like "my-first-post".
	members, wordy int
	layouts        []*layout
	// templates counts the layouts that have been named after the pattern.
	templates int
}

// layout is a structure that some pages have.
type layout struct {
	structure
	name  string
	pages int
}

// NewTemplates starts with nothing learned.
func NewTemplates() *Templates {
	return &Templates{
		named: map[string]string{}, linked: map[string]string{}, inMenu: map[string]bool{},
		listed: map[string]*family{}, families: map[string]*family{}, views: map[string][]*layout{},
	}
}

// Of names the template of a page, such as "/blog/:slug", and learns from the
// page and its links. An address always gets the name that it got first.
func (t *Templates) Of(page *page.Page) string {
	shape, query := Split(page.URL)
	if page.Status == http.StatusNotFound || page.Status == http.StatusGone || !strings.HasPrefix(page.URL, "http") {
		return shape // what is missing has no template
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.readLists(page)
	address := withoutIdentifiers(shape, query)
	if t.named[address] == "" {
		built := structureOf(page)
		if t.named[shape] == "" {
			t.named[shape] = t.name(shape, built)
		}
		t.named[address] = t.view(t.named[shape], query, built)
	}
	return t.named[address]
}

// withoutIdentifiers changes query, and gives the key of its page.
func withoutIdentifiers(shape string, query url.Values) string {
	for _, values := range query {
		for i, value := range values {
			if IsIdentifier(value) {
				values[i] = ":id"
			}
		}
	}
	return shape + "?" + query.Encode()
}

// Recall gives an address the name that it had in an earlier process.
func (t *Templates) Recall(address, template string) {
	shape, query := Split(address)
	t.mu.Lock()
	defer t.mu.Unlock()
	key, plain := withoutIdentifiers(shape, query), strings.SplitN(template, "?", 2)[0]
	t.named[key], t.named[shape] = cmp.Or(t.named[key], template), cmp.Or(t.named[shape], plain)
}

func (t *Templates) name(shape string, built structure) string {
	pattern := t.patternOf(shape)
	if pattern == shape && !t.inMenu[shape] {
		pattern = siblingsOf(shape)
	}
	if pattern == shape {
		return shape
	}
	f := t.family(pattern)
	found := matching(&f.layouts, built)
	if found.name == "" && (f.isPlainlyData() && len(f.layouts) == 1 || found.pages >= convincing && f.mayBeData()) {
		found.name, f.templates = pattern, f.templates+1
		if f.templates > 1 {
			found.name = fmt.Sprintf("%s (%d)", pattern, f.templates)
		}
	}
	if found.name == "" {
		return shape
	}
	return found.name
}

// view tells apart the pages of an app that routes by its query, as in /?view=billing.
func (t *Templates) view(template string, query url.Values, built structure) string {
	layouts := t.views[template]
	found := matching(&layouts, built)
	t.views[template] = layouts
	if found.name != "" {
		return found.name
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if value := query.Get(name); len(layouts) > 1 && len(layouts) < mostLayouts && value != ":id" {
			name += "=" + value
		}
		parts = append(parts, name)
	}
	found.name = template
	if len(parts) > 0 && (len(layouts) > 1 || !strings.Contains(template, Slug)) {
		found.name += "?" + strings.Join(parts, "&")
	}
	return found.name
}

// matching finds or adds the layout, and counts one more page of it.
func matching(layouts *[]*layout, built structure) *layout {
	found := &layout{structure: built}
	if i := slices.IndexFunc(*layouts, func(known *layout) bool { return known.resembles(built) }); i >= 0 {
		found = (*layouts)[i]
	} else if len(*layouts) < mostLayouts {
		*layouts = append(*layouts, found)
	}
	found.pages++
	return found
}

func (t *Templates) family(pattern string) *family {
	if t.families[pattern] == nil {
		t.families[pattern] = &family{pattern: pattern}
	}
	return t.families[pattern]
}

// mayBeData is false for a few pages at the top of a site, such as /about and /terms.
func (f *family) mayBeData() bool {
	return f.members >= plenty || !strings.HasPrefix(strings.TrimPrefix(f.pattern, "/#"), "/"+Slug)
}

// isPlainlyData lets the first page of a family bear its name, so that ids do not depend on the order of visits.
func (f *family) isPlainlyData() bool {
	return f.members >= plenty || f.mayBeData() && f.members >= shortestList && 2*f.wordy > f.members
}

// Family returns the pattern of the paths that a link seems to be one of, or else its own shape. It has no query.
func (t *Templates) Family(address string) string {
	shape, _ := Split(address)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.patternOf(shape)
}

func (t *Templates) patternOf(shape string) string {
	if f := t.familyOf(shape); f != nil {
		return f.pattern
	}
	// What lies below one of many alike lies below them all: /:slug/:slug/issues.
	for end := strings.LastIndex(shape, "/"); end > 0; end = strings.LastIndex(shape[:end], "/") {
		if f := t.familyOf(shape[:end]); f != nil && f.templates > 0 && f.members >= plenty {
			below := t.family(f.pattern + shape[end:])
			below.members = max(below.members, f.members)
			return below.pattern
		}
	}
	return shape
}

func (t *Templates) familyOf(shape string) *family {
	if f := t.listed[shape]; f != nil {
		return f
	}
	if f := t.families[siblingsOf(shape)]; f != nil && f.templates > 0 && !t.inMenu[shape] && !strings.HasPrefix(f.pattern, "/"+Slug) {
		return f
	}
	return nil
}
