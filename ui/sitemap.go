package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

const (
	gaugeCells = 8
	maxDepth   = 4
	pathColumn = 36
)

// siteMap holds the pages found, by their address, and shows them by their route.
type siteMap struct {
	pages map[string]*sitePage
	// found has them in the order in which they came.
	found []*sitePage
	// routed counts those that there were when their routes were last worked out.
	routed int
	// stale is set when the rows have changed since they were last taken.
	stale bool
}

// sitePage is an address, and how many of the actions first seen on it were tried.
type sitePage struct {
	shot
	address, path, route, title string
	tried, total, steps         int
}

func (s *siteMap) add(step *journal.Step, at shot, run *journal.Run) {
	if s.pages == nil {
		s.pages = map[string]*sitePage{}
	}
	if s.pages[step.URL] == nil && step.URL != "" && len(s.pages) < maxRows {
		s.pages[step.URL] = &sitePage{address: step.URL, path: shortURL(step.URL, run.Start.URL), title: Clean(step.Title),
			route: Clean(digest.Template(run, step.URL))}
		s.found = append(s.found, s.pages[step.URL])
	}
	if page := s.pages[step.URL]; page != nil {
		page.steps++
		if page.shot.path == "" {
			page.shot = at
		}
	}
	for _, progress := range step.Progress {
		if page := s.pages[progress.URL]; page != nil {
			page.total = max(progress.Total, 0)
			page.tried = min(max(progress.Tried, 0), page.total)
		}
	}
	s.stale = true
}

// reroute applies what later pages have taught, such as that /blog/hello is /blog/:slug. It waits
// longer as the map grows, since it goes through every page.
func (s *siteMap) reroute(run *journal.Run) {
	const growth = 16
	if len(s.found) <= s.routed+s.routed/growth && (run.End == nil || len(s.found) == s.routed) {
		return
	}
	router := digest.RouterOf(run)
	for _, page := range s.found {
		page.route = Clean(router.Of(page.address))
	}
	s.routed, s.stale = len(s.found), true
}

// take gives the routes as a tree, or nil if they are as last time.
// here holds the addresses at which the workers are, and watched that in the preview.
func (s *siteMap) take(here map[string]bool, watched string) []row {
	if !s.stale {
		return nil
	}
	s.stale = false
	routes := map[string]*routeRow{}
	for _, page := range s.found {
		r := routes[page.route]
		if r == nil {
			r = &routeRow{route: page.route, title: page.title}
			routes[page.route] = r
		}
		r.add(page)
		r.here, r.watched = r.here || here[page.address], r.watched || page.address == watched
	}
	rows := make([]row, 0, len(routes))
	var parents []string
	for _, route := range slices.Sorted(maps.Keys(routes)) {
		r := *routes[route]
		for len(parents) > 0 && !isBelow(route, parents[len(parents)-1]) {
			parents = parents[:len(parents)-1]
		}
		r.depth = len(parents)
		if r.depth > 0 {
			r.shared = len(parents[r.depth-1])
		}
		if route != "/" {
			parents = append(parents, strings.TrimSuffix(route, "/"))
		}
		rows = append(rows, r)
	}
	return rows
}

func isBelow(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && strings.IndexAny(rest, "/?#") == 0
}

// routeRow adds up the pages of a route, such as /orders/:id.
type routeRow struct {
	shot
	route, title string
	// examples has the paths of the first of its pages.
	examples                   []string
	pages, tried, total, steps int
	// depth counts the routes above it, and shared the bytes of route that they spell.
	depth, shared int
	here, watched bool
}

func (r *routeRow) add(page *sitePage) {
	const mostExamples = 3
	r.pages, r.tried, r.total, r.steps = r.pages+1, r.tried+page.tried, r.total+page.total, r.steps+page.steps
	if r.path == "" {
		r.shot = page.shot
	}
	if len(r.examples) < mostExamples {
		r.examples = append(r.examples, page.path)
	}
}

func (r routeRow) lines(theme themes.Theme, width int, open bool) []string {
	gauge := theme.Muted.Paint(journal.Count(r.steps, "step"))
	if r.total > 0 {
		colour, done := theme.Accent, gaugeCells*r.tried/r.total
		if r.tried == r.total {
			colour = theme.Good
		}
		gauge = theme.Muted.Paint(fmt.Sprintf("%d/%d ", r.tried, r.total)) +
			colour.Paint(strings.Repeat("━", done)) + theme.Border.Paint(strings.Repeat("─", gaugeCells-done))
	}
	path := theme.Text.Paint(r.route[r.shared:])
	if r.here {
		path = theme.Accent.Bold(r.route[r.shared:] + " ◂")
	}
	if r.depth > 0 {
		path = spaces(2*min(r.depth, maxDepth)-2) + theme.Border.Paint("└ ") + path
	}
	if r.pages > 1 {
		path += theme.Muted.Paint(fmt.Sprintf(" ×%d", r.pages))
	}
	if column := min(width*2/5, pathColumn); ansi.StringWidth(path) < column {
		path = Fit(path, column+1) + theme.Muted.Paint(r.title)
	}
	lines := []string{Spread(path, gauge, width)}
	if open && (r.depth > 0 || r.pages > 1 || r.examples[0] != r.route) {
		examples := strings.Join(r.examples, ", ")
		if more := r.pages - len(r.examples); more > 0 {
			examples += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, signed(theme.Link, 2, "→", examples, width, 2)...)
	}
	return lines
}

// showPages replaces the rows of l. The pick stays on its route, and the one
// that is in the preview stays in view.
func showPages(l *list, rows []row) {
	if l.picked {
		route := l.rows[l.cursor].(routeRow).route
		l.cursor = max(slices.IndexFunc(rows, func(r row) bool { return r.(routeRow).route == route }), 0)
	}
	l.rows, l.anchor = rows, max(slices.IndexFunc(rows, func(r row) bool { return r.(routeRow).watched }), 0)
}

// triedShare words how much of all the pages has been tried, if that is known.
func triedShare(rows []row) string {
	var tried, total int
	for _, r := range rows {
		tried, total = tried+r.(routeRow).tried, total+r.(routeRow).total
	}
	if total <= 0 {
		return ""
	}
	return fmt.Sprintf("%d%% tried", 100*tried/total)
}
