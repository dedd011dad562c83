package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/urlshape"
)

const (
	// pagesPerShape is how many addresses made from one template are opened.
	pagesPerShape = 4
	// queriesPerShape is higher, since some apps route by their query alone.
	queriesPerShape = 12
	// maxRoute keeps the explorer out of endless chains, such as a calendar's next month.
	maxRoute = 12
)

// task is an offer that has not been tried, with the way back to it.
type task struct {
	offer
	route route
	// area is the path that the task works in: its link's, or else its page's.
	area string
	// shape is the shape of its link.
	shape   string
	retried bool
	page    *tally
}

// frontier holds the untried tasks and ranks them.
type frontier struct {
	tasks []*task
	known map[string]bool
	// twins counts the tries of each control that has been seen, on all pages.
	twins map[string]int
	// queued counts the links taken on for each URL shape, and opened those tried.
	queued, opened map[string]int
	// barren counts a family's latest tries that brought nothing new to light.
	barren map[string]int
	// effort counts the tries in each area.
	effort map[string]int
	links  int
	// sampledOut counts links left out because enough like them were taken on.
	sampledOut int
	unreached  int
	// tallies are in the order in which their pages were found.
	tallies     []*tally
	tallyByPage map[string]*tally
}

func newFrontier() frontier {
	return frontier{
		known: map[string]bool{}, twins: map[string]int{}, queued: map[string]int{}, opened: map[string]int{},
		barren: map[string]int{}, effort: map[string]int{}, tallyByPage: map[string]*tally{},
	}
}

func (f *frontier) size() int { return len(f.tasks) }

// visited notes an address that was reached, by whatever way.
func (f *frontier) visited(address string) {
	key := linkKey(address)
	f.known[key] = true
	f.tasks = slices.DeleteFunc(f.tasks, func(t *task) bool { return t.key == key && !t.retried })
}

// add takes on the offers that are new, and returns how many of them no other page has.
func (f *frontier) add(offers []offer, here route, address string) int {
	if len(here.actions) > maxRoute {
		return 0
	}
	novel, area := 0, areaOf(address)
	// The last task wins a tie, so this order tries the newest first and each page from its top.
	var fresh []*task
	for _, o := range offers {
		if f.known[o.key] {
			continue
		}
		f.known[o.key] = true
		t := &task{offer: o, route: here, area: area}
		if o.link != "" {
			t.area, t.shape = areaOf(o.link), urlshape.Of(o.link)
			if f.queued[t.shape]++; f.queued[t.shape] > quota(t.shape) {
				f.sampledOut++
				continue
			}
		}
		if _, seen := f.twins[o.twin]; !seen {
			f.twins[o.twin] = 0
			novel++
		}
		t.page = f.tallyOf(urlshape.Page(address))
		t.page.total++
		fresh = append(fresh, t)
	}
	slices.Reverse(fresh)
	f.tasks = append(f.tasks, fresh...)
	return novel
}

func areaOf(address string) string {
	shape := urlshape.Of(address)
	return shape[:strings.IndexAny(shape+"?", "?#")]
}

func quota(shape string) int {
	if strings.Contains(shape, "?") && !strings.Contains(shape, ":id") {
		return queriesPerShape
	}
	return pagesPerShape
}

// take removes and returns the most promising task, or nil. When usable is
// set, what the current page offers is cheaper than the rest.
func (f *frontier) take(offers []offer, usable bool) *task {
	here := make(map[string]bool, len(offers))
	for _, o := range offers {
		here[o.key] = usable
	}
	best, bestScore := -1, 0
	for i, t := range f.tasks {
		if score := f.score(t, here[t.key]); best < 0 || score >= bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		return nil
	}
	t := f.tasks[best]
	f.tasks = slices.Delete(f.tasks, best, best+1)
	return t
}

// score puts new kinds of page first, then menus that may hide more of them,
// then the rest, spread over the pages. Whatever stops paying off sinks.
func (f *frontier) score(t *task, isHere bool) int {
	var score int
	switch {
	case t.link != "":
		score = max(70, 120-f.links/5) - min(60, 6*f.effort[t.area]) - 30*min(f.opened[t.shape], 3) - 8*min(f.barren[t.family], 12)
	case slices.ContainsFunc(t.unfolds, f.isUnknownLink):
		score = 90
	case t.inMenu && len(t.route.actions) == 0:
		score = 60 - 6*min(f.barren[t.family], 12)
	default:
		score = 50 - 12*min(f.barren[t.family], 12)
	}
	if score -= f.effort[t.area]; t.link == "" {
		score -= 30 * min(f.twins[t.twin], 4)
	}
	if isHere {
		return score + 15
	}
	return score - len(t.route.actions)
}

func (f *frontier) isUnknownLink(key string) bool { return !f.known[key] }

func (f *frontier) retry(t *task) {
	t.retried = true
	f.tasks = append(f.tasks, t)
}

func (f *frontier) tried(t *task, discovered int) {
	f.twins[t.twin]++
	if f.barren[t.family]++; discovered > 0 {
		f.barren[t.family] = 0
	}
	if t.link != "" {
		f.links++
		f.opened[t.shape]++
	}
	f.effort[t.area]++
}

// verdict says what an empty frontier means.
func (f *frontier) verdict() string {
	verdict := "Nothing is left to try."
	if f.sampledOut > 0 {
		verdict += fmt.Sprintf(" Left out: %s to pages like those visited.", journal.Count(f.sampledOut, "link"))
	}
	if f.unreached > 0 {
		verdict += fmt.Sprintf(" Seen but could not be used: %s.", journal.Count(f.unreached, "control"))
	}
	return verdict
}
