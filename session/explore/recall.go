package explore

import (
	"maps"
	"net/http"
	"slices"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/play"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Map is what a scan leaves to the next scan of its app. It only changes the order of
// that one's work: nothing counts as tried for being in it. The zero value knows nothing.
type Map struct {
	Screens []MappedScreen `json:"screens"`
	// Tasks says what came of each, by a digest of its key and its handlers' code.
	Tasks map[int64]outcome `json:"tasks"`
	// Forms holds what had to be learned to pass them.
	Forms    map[int64][]form.Lesson `json:"forms"`
	Findings []journal.Finding       `json:"findings"`
}

// MappedScreen is a page that has opened without an error.
type MappedScreen struct {
	URL   string `json:"url"`
	State string `json:"state"`
	// Title, Template and the labels of its Fields say what it is for.
	Title    string   `json:"title,omitempty"`
	Template string   `json:"template,omitempty"`
	Fields   []string `json:"fields,omitempty"`
}

func (s *screen) mapped() MappedScreen {
	const mostFields = 12
	known := MappedScreen{URL: s.address, State: s.state, Title: s.page.Title, Template: s.template}
	for _, c := range s.page.Controls {
		if (c.Editable() || c.Type == "select") && c.Name != "" && !c.InMenu && !form.IsSearch(c) && len(known.Fields) < mostFields {
			known.Fields = append(known.Fields, c.Name)
		}
	}
	return known
}

// LessonsOf gives what had to be learned to pass a form on the pages of a template.
func (m Map) LessonsOf(f form.Form, template string) []form.Lesson {
	return m.Forms[idOf("form "+f.Key()+template)]
}

// outcome is what came of a task in an earlier scan.
type outcome int

const (
	unheardOf outcome = iota
	leftUntried
	wasBarren
	hasPaid
)

// The bounds of a Map.
const mostMappedScreens, mostMappedTasks = 500, 30_000

// recall is a graph's use of the earlier Map, and the making of the next.
type recall struct {
	// earlier loses its screens and findings as they are taken up.
	earlier, next Map
}

func (t *task) mapID() int64 { return idOf(t.key + t.code()) }

// outcomeOf tells what is new to the app from what is only new to this run.
func (r *recall) outcomeOf(t *task) outcome {
	if known := r.earlier.Tasks[t.mapID()]; known != unheardOf || len(r.earlier.Tasks) > 0 {
		return known
	}
	return leftUntried
}

func (r *recall) noteTask(t *task, what outcome) {
	// What pays depends on what came before, so one barren try does not undo it.
	if id := t.mapID(); len(r.next.Tasks) < mostMappedTasks {
		r.next.Tasks[id] = max(what, r.earlier.Tasks[id])
	}
}

// dropForbidden forgets the addresses whose links the guard now keeps from being followed.
func (r *recall) dropForbidden(s *screen) {
	for _, c := range s.page.Controls {
		if c.Forbidden != "" && c.Href != "" && len(r.earlier.Screens) > 0 {
			address := urlshape.Page(c.Href)
			r.earlier.Screens = slices.DeleteFunc(r.earlier.Screens, func(known MappedScreen) bool { return known.URL == address })
		}
	}
}

// noteScreen takes in the first page of a template.
func (r *recall) noteScreen(s *screen, last journal.Step, way route) {
	r.earlier.Screens = slices.DeleteFunc(r.earlier.Screens, func(known MappedScreen) bool {
		return known.State == s.state || known.URL == s.address
	})
	if s.page.Status == http.StatusOK && !s.page.IsFile && !way.leftTraces && len(r.next.Screens) < mostMappedScreens &&
		!slices.ContainsFunc(last.Events, plan.IsAppFailure) {
		r.next.Screens = append(r.next.Screens, s.mapped())
	}
}

// Map gives what the next scan should know, but for the findings.
func (g *Graph) Map() Map {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := &g.recall
	for _, t := range g.frontier {
		r.noteTask(t, leftUntried)
	}
	for id, what := range r.earlier.Tasks {
		if r.next.Tasks[id] == unheardOf && len(r.next.Tasks) < mostMappedTasks {
			r.next.Tasks[id] = what
		}
	}
	screens := slices.Concat(r.next.Screens, r.earlier.Screens)
	return Map{Screens: screens[:min(len(screens), mostMappedScreens)], Tasks: maps.Clone(r.next.Tasks), Forms: maps.Clone(r.next.Forms)}
}

// notesOf gives what is known of a form, which at first is what an earlier scan had to learn.
func (g *Graph) notesOf(o offer, shown *page.Page) *form.Notes {
	key := o.alikeKey + o.scope
	if g.app.notes[key] == nil {
		g.app.notes[key] = form.NewNotes(*o.form, shown)
		g.app.notes[key].Teach(*o.form, g.recall.next.Forms[idOf(key)])
	}
	return g.app.notes[key]
}

// noteForm keeps the lessons of a form that has passed. Of one that has not, it reports whether old lessons may be to blame.
func (g *Graph) noteForm(o offer, hasPassed bool) (isMisled bool) {
	key, forms := o.alikeKey+o.scope, g.recall.next.Forms
	isMisled = !hasPassed && forms[idOf(key)] != nil
	delete(forms, idOf(key))
	if isMisled {
		delete(g.app.notes, key)
	} else if lessons := g.app.notes[key].Lessons(); hasPassed && lessons != nil {
		forms[idOf(key)] = lessons
	}
	return isMisled
}

// fromMap gives a step toward a known finding or screen, unless changed code comes first.
func (e *Explorer) fromMap(turn plan.Turn) (plan.Choice, bool) {
	if e.graph.focus.Wants != nil {
		return plan.Choice{}, false
	}
	if choice, isChosen := e.continueRecheck(turn); isChosen {
		return choice, true
	}
	return e.recalledScreen()
}

// recheck is the replay of a known finding.
type recheck struct {
	finding journal.Finding
	player  *play.Player
}

// continueRecheck gives the next step toward a known finding, or false once all have been replayed.
func (e *Explorer) continueRecheck(turn plan.Turn) (plan.Choice, bool) {
	for waiting := &e.graph.recall.earlier.Findings; e.recheck != nil || len(*waiting) > 0; e.recheck = nil {
		if e.recheck == nil {
			e.recheck = &recheck{(*waiting)[0], play.New((*waiting)[0].Actions, play.Options{Loose: true, Hasty: true})}
			*waiting = (*waiting)[1:]
		} else if turn.Last.Failed || turn.Restarted || len(turn.Raised) > 0 {
			continue
		}
		if move, more := e.recheck.player.Next(turn.Page); more {
			e.isSpoiled = e.isSpoiled || move.Action.Kind == page.FailRead || move.Action.Kind == page.DelayRead
			choice := plan.Choice{Action: move.Action, Remembered: true, Passing: !move.IsLast, Thought: "rechecking: " + e.recheck.finding.Title}
			if e.recheck.player.Given() == len(e.recheck.finding.Actions) {
				choice.Seeking = &e.recheck.finding
			}
			return choice, true
		}
	}
	return plan.Choice{}, false
}

// recalledScreen opens a known screen by its address, unless a link to a new one is waiting.
func (e *Explorer) recalledScreen() (plan.Choice, bool) {
	g := e.graph
	for waiting := &g.recall.earlier.Screens; len(*waiting) > 0; {
		if _, lead := g.best(e); lead > recalledScreen+g.ranking.headStartOfScreens() {
			break
		}
		known := (*waiting)[0]
		*waiting = (*waiting)[1:]
		if t, isSeen := g.tasks[linkKey(known.URL)]; (!isSeen || t != nil && t.isWaiting()) && g.focus.Only.Has(known.URL) {
			g.ranking.screensOpened++
			return plan.Choice{Action: page.Action{Kind: page.Navigate, Text: known.URL},
				Remembered: true, State: known.State, Thought: "known from an earlier scan"}, true
		}
	}
	return plan.Choice{}, false
}
