package explore

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// saver records what a resumed scan needs, and takes it back in.
type saver struct {
	graph  *Graph
	memory *Memory
	// awaited has the place of each task that memory has as due, until it shows.
	awaited map[int64]*place
	// news has not been recorded yet, and newsOf is the route to its last place.
	news   journal.Frontier
	newsOf *route
}

// A graph is too large to save, and stale once the app has moved on. The journal
// only has which tasks are done, and the way to the screens of the others. A
// resumed graph returns to those screens and takes what is there, less what is done.

// Memory is what the earlier parts of a scan have left to a resumed one. The zero value knows nothing.
type Memory struct {
	places []journal.Place
	// due has the index in places of each task that is not done.
	due map[int64]int
	// done is true for a task that changed its page.
	done      map[int64]bool
	scopes    []journal.Scope
	unreached []journal.Unreached
}

// Add takes in a record of the journal.
func (m *Memory) Add(record journal.Record) {
	if m.due == nil {
		m.due, m.done = map[int64]int{}, map[int64]bool{}
	}
	if record.End != nil {
		m.unreached = record.End.Unreached
	}
	news := record.Frontier
	if news == nil {
		return
	}
	for _, place := range news.Places {
		for _, id := range slices.Concat(place.Links, place.Controls) {
			m.due[id] = len(m.places)
		}
		m.places = append(m.places, place)
	}
	for _, id := range news.Done {
		delete(m.due, id)
		m.done[id] = slices.Contains(news.Changed, id)
	}
	m.scopes = append(m.scopes, news.Scopes...)
}

func (m *Memory) isDone(key string) bool {
	if len(m.done) == 0 {
		return false
	}
	_, isDone := m.done[idOf(key)]
	return isDone && !m.isDue(key)
}

func (m *Memory) isDue(key string) bool {
	_, isDue := m.due[idOf(key)]
	return isDue
}

// idOf has 48 bits, which any reader of JSON keeps whole.
func idOf(key string) int64 {
	sum := sha256.Sum256([]byte(key))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 16)
}

func strollKey(home string) string { return home + " stroll" }

// lastingKey is the same for each round of a page's strolls.
func (t *task) lastingKey() string {
	if t.class == strolling {
		return strollKey(t.home)
	}
	return t.key
}

// place is a screen that has tasks left from an earlier part.
type place struct {
	// unseen are those that have not shown again, of size when the return began.
	unseen   map[int64]bool
	size     int
	hasLinks bool
}

// recall puts a return to each such screen on the frontier.
func (s *saver) recall(m *Memory) {
	for _, scope := range m.scopes {
		if scope.Alias != "" {
			s.graph.app.aliases[scope.Template] = scope.Alias
		} else {
			s.graph.app.pagesOf[scope.Template] = append(s.graph.app.pagesOf[scope.Template], scope.Page)
		}
	}
	for _, left := range m.unreached {
		if left.Reason != endedFirst && slices.Contains(reasons, left.Reason) {
			s.graph.unreached.add(left.Reason, left.What, left.URL, left.Count)
		}
	}
	for i, saved := range m.places {
		p := &place{unseen: map[int64]bool{}}
		for n, id := range slices.Concat(saved.Links, saved.Controls) {
			if at, isDue := m.due[id]; isDue && at == i && len(saved.Ways) > 0 {
				p.unseen[id], s.awaited[id], p.hasLinks = true, p, p.hasLinks || n < len(saved.Links)
			}
		}
		p.size = len(p.unseen)
		if p.size == 0 {
			continue
		}
		direct, around := pathOf(saved.Ways[0]), pathOf(saved.Ways[len(saved.Ways)-1])
		t := &task{
			offer: offer{class: returning, sameKey: "return", alikeKey: "return", scope: direct.address},
			place: p, address: direct.address, order: i,
			route: &route{direct: direct, around: around, walked: around, isOwn: saved.Own}, tally: s.graph.progress.of(direct.address),
		}
		t.tally.total++
		s.graph.push(t)
	}
}

func pathOf(way journal.Way) path {
	p := path{address: way.URL}
	for _, actions := range way.Hops {
		if len(actions) > 0 {
			p.hops = append(p.hops, actions)
		}
	}
	return p
}

func (p path) saved() journal.Way {
	way := journal.Way{URL: p.address}
	for _, h := range p.hops {
		way.Hops = append(way.Hops, []page.Action(h))
	}
	return way
}

// score puts a screen with links to follow before all controls,
// and any other after those that are known to be waiting.
func (p *place) score() int {
	if p.hasLinks {
		return resumedLinks
	}
	return resumedControls
}

// isBack reports whether a journey has shown what it will of the place's tasks.
func (p *place) isBack(j *journey) bool {
	return len(p.unseen) == 0 || j.hasBegun && len(j.ahead) == 0 && len(p.unseen) < p.size
}

// leavePlace gives up on the tasks that a return has not brought to light.
func (s *saver) leavePlace(t *task) {
	if n := len(t.place.unseen); n > 0 {
		s.graph.unreached.add(noWayBack, "links and controls", t.address, n)
	}
	for id := range t.place.unseen {
		s.noteDoneID(id)
	}
}

// recallTried takes in a task that an earlier part has done, as far as other tasks build on it.
func (s *saver) recallTried(t *task) {
	changed, twin := s.memory.done[idOf(t.key)], s.graph.ofSame.of(t.sameKey)
	twin.tries, twin.changed = twin.tries+1, twin.changed || changed
	s.graph.progress.count(t.tally, 0)
	if changed && s.memory.isDue(strollKey(t.home)) {
		s.graph.noteMove(t)
	}
	if t.form != nil && t.trial.IsValid() {
		s.graph.queueTrials(t, t.form.Trials(), s.memory.isDue)
	}
}

func (s *saver) noteSeen(id int64) {
	if p := s.awaited[id]; p != nil {
		delete(p.unseen, id)
		delete(s.awaited, id)
	}
}

func (s *saver) noteQueued(t *task) {
	if s.graph.options.Record == nil {
		return
	}
	id, way := idOf(t.lastingKey()), t.route
	s.noteSeen(id)
	if s.newsOf != way {
		ways := []journal.Way{way.direct.saved()}
		if way.around.address != way.direct.address {
			ways = append(ways, way.around.saved())
		}
		s.newsOf, s.news.Places = way, append(s.news.Places, journal.Place{Ways: ways, Own: way.isOwn})
	}
	if place := &s.news.Places[len(s.news.Places)-1]; t.link != nil {
		place.Links = append(place.Links, id)
	} else {
		place.Controls = append(place.Controls, id)
	}
}

func (s *saver) noteDone(key string) { s.noteDoneID(idOf(key)) }

func (s *saver) noteDoneID(id int64) {
	s.noteSeen(id)
	if s.graph.options.Record != nil {
		s.news.Done = append(s.news.Done, id)
	}
}

func (s *saver) noteTried(t *task, changed bool) {
	s.noteDone(t.key)
	if changed && s.graph.options.Record != nil {
		s.news.Changed = append(s.news.Changed, idOf(t.key))
	}
}

func (s *saver) noteScope(scope journal.Scope) {
	if s.graph.options.Record != nil {
		s.news.Scopes = append(s.news.Scopes, scope)
	}
}

// saveNews records what has changed in one piece, so that a link is never done without its page's tasks being due.
func (s *saver) saveNews() error {
	news := s.news
	s.news, s.newsOf = (journal.Frontier{}), nil
	if len(news.Places)+len(news.Done)+len(news.Scopes) == 0 {
		return nil
	}
	return s.graph.options.Record(journal.Record{Frontier: &news})
}
