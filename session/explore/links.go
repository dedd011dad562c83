package explore

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
)

// A family of links is opened in full up to a size at which people could have
// written them one by one. A larger one is sampled.
const (
	allQueries, allNumbered, allSlugs, allInMenus = 12, 24, 50, 100
	// longestSeries bounds pages that each lead to the next, such as a calendar's months.
	longestSeries = 10
	// mostLooks and mostMembers bound what one family puts on the frontier.
	mostLooks, mostMembers = 20, 150
	// deepest is a number of path segments beyond which links are taken to be going in circles.
	deepest = 14
)

// family is the links that seem to lead to pages of one template.
type family struct {
	// name is the pattern of the path, with the names in the query.
	name, pattern string
	// all is how many members it may have and still be opened in full.
	all          int
	seen, opened int
	// surprises counts the visits that showed something new to the family, and dull those since the last.
	surprises, dull int
	shown, looks    digests
	// members are the tasks that nothing singles out.
	members []*task
	// isOthers is set once its pages have turned out to be another shard's.
	isOthers bool
}

// digests is a small set of texts, as a family needs, of which there may be thousands.
type digests []uint32

// add reports whether the text is new.
func (d *digests) add(text string) bool {
	digest := hash(text, 0)
	i, known := slices.BinarySearch(*d, digest)
	if !known {
		*d = slices.Insert(*d, i, digest)
	}
	return !known
}

// link is what a task knows of the link that it follows.
type link struct {
	address string
	family  *family
	// namesake is equal for links such as /ann/notes/issues and /bob/site/issues, before that is known to be a template.
	namesake string
	// standsOut is set for the first link of its look, which is always followed.
	standsOut bool
	// isVariant is set when it changes only the query of the page that it is on, and inSeries when it leads to one of that page's kind.
	isVariant, inSeries bool
}

// isKnown reports whether further visits have stopped showing anything new.
// The more a family has varied, the longer that takes.
func (f *family) isKnown() bool { return f.opened >= mostMembers || f.dull >= 2+2*f.surprises }

func (l *link) isNeedless() bool {
	f := l.family
	return !l.standsOut && f.isKnown() && (f.seen > f.all || f.isOthers || l.inSeries && f.opened >= longestSeries)
}

// addLinks takes on the screen's links that are new.
func (g *Graph) addLinks(s *screen, fresh []offer, way *route) {
	lists, names := map[string][]*task{}, []string{}
	here, hereQuery := urlshape.Split(s.address)
	hereFamily := g.patternOf(s.address)
	if _, known := g.app.onlyFiles[hereFamily]; !known || !s.page.IsFile {
		g.app.onlyFiles[hereFamily] = s.page.IsFile
	}
	for _, o := range fresh {
		l := &link{address: urlshape.Page(o.control.Href)}
		shape, query := urlshape.Split(l.address)
		pattern := g.patternOf(l.address)
		l.isVariant, l.inSeries = shape == here && !strings.Contains(shape, ":id"), pattern == hereFamily
		if l.isVariant {
			maps.DeleteFunc(query, func(name string, values []string) bool { return slices.Equal(values, hereQuery[name]) })
		}
		l.family = g.app.familyOf(pattern, query, o.control)
		l.family.seen++
		if g.saver.memory.isDone(o.key) {
			g.tasks[o.key] = nil
			l.family.opened++
			continue
		}
		l.namesake = fmt.Sprint(o.control.Shape, strings.Count(shape, "/"),
			strings.TrimPrefix(l.family.name, areaOf(pattern)), withoutNumbers(o.control.Name))
		list := l.family.name + o.control.Shape
		if lists[list] == nil {
			names = append(names, list)
		}
		lists[list] = append(lists[list], &task{offer: o, link: l})
	}
	for _, name := range names {
		g.addList(s, lists[name], way)
	}
}

func (g *Graph) patternOf(address string) string {
	if pattern := g.options.Templates.Family(address); strings.Count(pattern, "/") <= deepest {
		return pattern
	}
	return "/" + urlshape.Slug + "/…"
}

func (g *Graph) addList(s *screen, tasks []*task, way *route) {
	const shortestList = 4
	rows := make([]page.Control, len(tasks))
	for i, t := range tasks {
		rows[i] = *t.control
	}
	picked := standouts(rows)
	for i, t := range tasks {
		l, f, look := t.link, t.link.family, picked[i]
		if len(tasks) < shortestList {
			// A link that stands by itself was written by itself, and can be wrong by itself.
			look = "alone"
			if !l.inSeries && !l.isVariant {
				look = withoutNumbers(t.control.Name)
			}
		} else {
			l.inSeries = false
		}
		l.standsOut = look != "" && len(f.looks) < mostLooks && f.looks.add(t.control.Shape+look)
		if l.isNeedless() || !l.standsOut && len(f.members) >= mostMembers {
			g.tasks[t.key] = nil
			g.saver.noteDone(t.key)
			g.unreached.add(likeOthers, "links to "+f.name, s.address, 1)
			continue
		}
		if !l.standsOut {
			f.members = append(f.members, t)
		}
		g.queue(t, s, way)
	}
}

// opened takes in the page that a link has led to.
func (g *Graph) opened(l *link, s *screen, events []page.Event) {
	f := l.family
	before := len(f.shown)
	f.shown.add(fmt.Sprint(s.page.Status))
	for _, kind := range s.page.Outline {
		f.shown.add(kind)
	}
	for _, control := range s.page.Controls {
		f.shown.add(control.Role + control.Shape + withoutNumbers(control.Field))
		if g.app.queryRouted[f.pattern] && control.Editable() && control.Row == "" {
			f.shown.add(withoutNumbers(control.Name))
		}
	}
	for _, event := range events {
		f.shown.add(fmt.Sprint(event.Kind, event.Status, event.Resource))
	}
	f.dull++
	if len(f.shown) > before {
		f.surprises, f.dull = f.surprises+1, 0
	}
	if l.isVariant && !g.app.queryRouted[f.pattern] {
		g.ranking.dullVariants++
		if strings.Contains(s.template, "=") { // it is built unlike the page without that query
			g.app.queryRouted[f.pattern], g.ranking.dullVariants = true, 0
			g.rerank()
		}
	}
	f.isOthers = strings.HasPrefix(f.name, s.template) && !g.owns(s.template)
	if !f.isKnown() {
		return
	}
	for _, t := range f.members {
		if t.isWaiting() && t.link.isNeedless() {
			g.drop(t, likeOthers)
		}
	}
}

// recounts offers a link again when the count in its name has changed, as
// "Cart (0)" does, since its page has probably changed too.
func (g *Graph) recounts(s *screen) {
	const longestName = 30
	for _, o := range s.offers {
		if o.class != following || len(o.control.Name) > longestName || o.control.Row != "" && !o.control.InMenu {
			continue
		}
		words := strings.Trim(numbers.ReplaceAllString(o.control.Name, ""), " ()")
		if words == "" && !o.control.InMenu {
			continue
		}
		label := o.key + o.control.Shape + words
		count := numbers.FindString(o.control.Name)
		if len(count) > 1 || count > "2" {
			count = "2"
		}
		if first, seen := g.app.counts[label]; !seen && g.tasks[o.key] != nil {
			g.app.counts[label] = count
		} else if seen && first != count {
			s.add(offer{class: operating, sameKey: label + count, alikeKey: label + count, control: o.control, action: o.action})
		}
	}
}
