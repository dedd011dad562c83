package digest

import (
	"net/url"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

// Router names the route of any address in a run, opened or not.
type Router struct {
	run  *journal.Run
	host string
	// byScreen has the routes of the pages that were opened, and slugged the segments of those that have a slug.
	byScreen map[string]string
	slugged  [][]string
}

// RouterOf reads what the run has learned of the app's templates so far.
func RouterOf(run *journal.Run) Router {
	r := Router{run: run, host: hostOf(run.Start.URL), byScreen: map[string]string{}}
	var slugged []string
	for _, address := range run.URLs.Items() {
		route := Template(run, address)
		r.byScreen[urlshape.Screen(address)] = route
		// Any address would fit a route that begins with a slug.
		if strings.Contains(route, urlshape.Slug) && !strings.HasPrefix(strings.TrimPrefix(route, "/#"), "/"+urlshape.Slug) {
			slugged = append(slugged, route)
		}
	}
	for _, route := range slices.Compact(slices.Sorted(slices.Values(slugged))) {
		r.slugged = append(r.slugged, strings.Split(route, "/"))
	}
	return r
}

// Of gives a route without ids or a query, such as "/orders/:id". One of another host begins with that.
func (r Router) Of(address string) string {
	route, isKnown := r.byScreen[urlshape.Screen(address)]
	if !isKnown {
		route = Template(r.run, address)
		segments := strings.Split(route, "/")
		if i := slices.IndexFunc(r.slugged, func(pattern []string) bool {
			return slices.EqualFunc(pattern, segments, func(want, got string) bool { return want == got || want == urlshape.Slug && got != "" })
		}); i >= 0 {
			route = strings.Join(r.slugged[i], "/")
		}
	}
	if host := hostOf(address); host != r.host {
		return host + route
	}
	return route
}

// OfAll gives the distinct routes of the addresses, in their order.
func (r Router) OfAll(addresses []string) (routes []string) {
	seen := map[string]bool{}
	for _, address := range addresses {
		if route := r.Of(address); !seen[route] {
			seen[route], routes = true, append(routes, route)
		}
	}
	return routes
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}
