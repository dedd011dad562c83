package digest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Coverage is what a run tested and what it left, route by route.
type Coverage struct {
	// Summary counts the routes, and names some of what was never tried.
	Summary string
	// Routes has those with findings, the others that were opened, and then the rest, each in the order of the alphabet.
	Routes []*Route
	// Elsewhere is what was left on no one route.
	Elsewhere []string
}

// Route is one row of the coverage.
type Route struct {
	Name string
	// Pages counts its addresses that were opened, and Controls those that were used on them.
	Pages, Controls, Findings int
	// Untried counts the actions that were waiting when the run ended.
	Untried int
	// Left has a sentence for each other kind of thing that was not tested.
	Left []string

	unopened []string
}

// What package explore calls a page that was not opened, and the reason for what still waits on one that was.
const wholePage, endedFirst = "everything", "the run ended first"

type routeTable struct {
	Router
	rows map[string]*Route
}

func (t routeTable) rowOf(address string) *Route {
	name := t.Of(address)
	if t.rows[name] == nil {
		t.rows[name] = &Route{Name: name}
	}
	return t.rows[name]
}

// CoverageOf joins what all of a group's personas did.
func CoverageOf(run *journal.Run, logs journey.Logs) Coverage {
	t := routeTable{RouterOf(run), map[string]*Route{}}
	for _, address := range run.URLs.Items() {
		t.rowOf(address).Pages++
	}
	for _, finding := range run.Findings() {
		for _, name := range t.OfAll(finding.Places) {
			if row := t.rows[name]; row != nil {
				row.Findings++
			}
		}
	}
	never, outward := t.addSkipped(t.addUses(logs))
	c := Coverage{Elsewhere: t.addUnreached()}
	if len(outward) > 0 {
		c.Elsewhere = append(c.Elsewhere, "Not followed out of the app: "+someOf(outward)+".")
	}
	opened, unopened := t.sorted()
	c.Routes = slices.Concat(opened, foldSiblings(unopened))
	c.Summary = fmt.Sprintf("Opened %s on %s.", journal.Count(run.URLs.Len(), "page"), journal.Count(len(opened), "route"))
	if len(unopened) > 0 {
		c.Summary += fmt.Sprintf(" Never opened: %s.", journal.Count(len(unopened), "more route"))
	}
	if len(never) > 0 {
		c.Summary += fmt.Sprintf(" Never tried, in case they do harm: %s.", someOf(never))
	}
	return c
}

// parts are the runs that may have steps.
func parts(run *journal.Run) []*journal.Run { return slices.Concat([]*journal.Run{run}, run.Members) }

// addUses returns the controls that were used, by the names that a Skip has for them.
func (t routeTable) addUses(logs journey.Logs) map[string]bool {
	type onRoute struct {
		row     *Route
		control page.Locator
	}
	used, counted := map[string]bool{}, map[onRoute]bool{}
	for _, part := range parts(t.run) {
		for _, use := range logs.Of(part).Uses {
			if key := (onRoute{t.rowOf(use.URL), use.Locator}); use.Worked && !counted[key] {
				counted[key], used[page.Locator{Role: use.Locator.Role, Name: use.Locator.Name, Icon: use.Locator.Icon}.String()] = true, true
				key.row.Controls++
			}
		}
	}
	return used
}

// addSkipped leaves out what a test of writes has pressed after all, and returns the rest: the app's own controls, and links out of it.
func (t routeTable) addSkipped(used map[string]bool) (never, outward []string) {
	byRow := map[*Route][]string{}
	for _, skip := range t.run.Skipped {
		if skip.Reason == guard.OutsideScope || skip.Reason == "is not a web link" {
			outward = append(outward, skip.Control)
		} else if row := t.rowOf(skip.URL); !used[skip.Control] {
			byRow[row], never = append(byRow[row], skip.Control), append(never, skip.Control)
		}
	}
	for row, controls := range byRow {
		verb := "were"
		if len(controls) == 1 {
			verb = "was"
		}
		row.Left = append(row.Left, fmt.Sprintf("%s %s never tried.", capital(someOf(controls)), verb))
	}
	return never, outward
}

// leftover is one kind of thing that was left on a route, or on none.
type leftover struct {
	row          *Route
	what, reason string
}

// addUnreached returns what belongs to no route. Of a group's personas, the one who left most counts.
func (t routeTable) addUnreached() (elsewhere []string) {
	var order []leftover
	most := map[leftover]int{}
	for _, part := range parts(t.run) {
		counts := map[leftover]int{}
		for _, left := range part.Unreached() {
			key := leftover{what: left.What, reason: left.Reason}
			if left.URL != "" && !strings.HasPrefix(left.What, "templates ") { // whose URL is only an example
				key.row = t.rowOf(left.URL)
			}
			if key.row != nil && left.What == wholePage {
				if _, isOpened := t.byScreen[urlshape.Screen(left.URL)]; !isOpened {
					key.row.unopened = append(key.row.unopened, ShortURL(t.run.Start.URL, left.URL))
				}
				continue
			}
			if _, isKnown := most[key]; !isKnown {
				order = append(order, key)
			}
			counts[key] += left.Count
			most[key] = max(most[key], counts[key])
		}
	}
	return describe(order, most)
}

// describe gives each row a sentence for each reason, and returns those that have no row.
func describe(leftovers []leftover, counts map[leftover]int) (elsewhere []string) {
	var reasons []leftover
	names := map[leftover][]string{}
	for _, left := range leftovers {
		if left.row != nil && left.reason == endedFirst {
			left.row.Untried += counts[left]
			continue
		}
		reason, name := leftover{row: left.row, reason: left.reason}, left.what
		if counts[left] > 1 {
			name += fmt.Sprintf(" (%d)", counts[left])
		}
		if names[reason] = append(names[reason], name); len(names[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	for _, reason := range reasons {
		sentences := &elsewhere
		if reason.row != nil {
			sentences = &reason.row.Left
		}
		*sentences = append(*sentences, capital(someOf(names[reason]))+": "+reason.reason+".")
	}
	return elsewhere
}

func (t routeTable) sorted() (opened, unopened []*Route) {
	for _, name := range slices.Sorted(maps.Keys(t.rows)) {
		row := t.rows[name]
		row.unopened = slices.Compact(slices.Sorted(slices.Values(row.unopened)))
		if row.Pages == 0 {
			row.Left, unopened = append([]string{"Never opened."}, row.Left...), append(unopened, row)
			continue
		}
		if len(row.unopened) > 0 {
			row.Left = append(row.Left, "Not opened: "+someOf(row.unopened)+".")
		}
		opened = append(opened, row)
	}
	slices.SortStableFunc(opened, func(a, b *Route) int { return min(b.Findings, 1) - min(a.Findings, 1) })
	return opened, unopened
}

// foldSiblings makes one row of many routes that differ only in their last part, such as those of an API's manual.
func foldSiblings(routes []*Route) (rows []*Route) {
	const many = 4
	below := map[string][]*Route{}
	for _, route := range routes {
		parent := route.Name[:strings.LastIndex(route.Name, "/")+1]
		below[parent] = append(below[parent], route)
	}
	for parent, siblings := range below {
		if len(siblings) < many || parent == "/" {
			rows = append(rows, siblings...)
			continue
		}
		names := make([]string, len(siblings))
		for i, sibling := range siblings {
			names[i] = strings.TrimPrefix(sibling.Name, parent)
		}
		rows = append(rows, &Route{Name: parent + "*", Left: []string{"Never opened: " + someOf(names) + "."}})
	}
	slices.SortFunc(rows, func(a, b *Route) int { return cmp.Compare(a.Name, b.Name) })
	return rows
}

// someOf names the first few, and counts the rest: "a, b, c, d and 9 more".
func someOf(names []string) string {
	const named = 4
	if len(names) > named+1 {
		names = append(names[:named:named], fmt.Sprintf("%d more", len(names)-named))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func capital(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
