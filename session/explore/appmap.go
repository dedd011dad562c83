package explore

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// appMap is what has been learned of the app, whatever is left to try in it.
type appMap struct {
	exits    exits
	families map[string]*family
	pagesOf  map[string][]string
	// onlyFiles says of each path pattern that has been opened whether it has only ever given files, as an export does.
	onlyFiles map[string]bool
	// aliases gives the scope of a template that is only a view of another.
	aliases map[string]string
	// queryRouted holds the path patterns whose query has chosen another screen.
	queryRouted map[string]bool
	// keepsLinks holds the scopes in which a link of a menu has not led to its address, as in a page of tabs.
	keepsLinks map[string]bool
	// entries holds the click in a menu that opens each screen without a load.
	entries map[string]page.Action
	// counts holds the number that a link's name had at first.
	counts map[string]string
	// serverRouted counts links that loaded a document, less those that a script handled.
	serverRouted int
	// notes holds what has been learned of each form.
	notes map[string]*form.Notes
}

func newAppMap() appMap {
	return appMap{
		exits: exits{}, families: map[string]*family{}, pagesOf: map[string][]string{}, onlyFiles: map[string]bool{},
		keepsLinks: map[string]bool{}, entries: map[string]page.Action{}, queryRouted: map[string]bool{},
		aliases: map[string]string{}, counts: map[string]string{}, notes: map[string]*form.Notes{},
	}
}

func (m *appMap) isServerRouted() bool { return m.serverRouted > 0 }

// pageOf leaves out the fragment where the server does the routing: there it only marks
// a place in a page, such as an open section of a manual, which may have hundreds.
func (m *appMap) pageOf(address string) string {
	if m.isServerRouted() {
		address, _, _ = strings.Cut(address, "#")
	}
	return address
}

func (m *appMap) familyOf(pattern string, query url.Values, control *page.Control) *family {
	name, all := pattern, allSlugs
	switch {
	case control.InMenu || strings.HasPrefix(pattern, "/"+urlshape.Slug) && len(query) == 0:
		all = allInMenus
	case len(query) > 0:
		all = allQueries
	case strings.Contains(pattern, ":id"):
		all = allNumbered
	}
	if len(query) > 0 {
		name += "?" + strings.Join(slices.Sorted(maps.Keys(query)), "&")
	}
	if m.families[name] == nil {
		m.families[name] = &family{name: name, pattern: pattern, all: all}
	}
	return m.families[name]
}
