package session

import (
	"slices"

	"github.com/peruse/peruse/session/explore"
)

// mapForTask is what this scan, or else an earlier one, has learned of the app.
// A persona gets none, since finding the way is part of what it judges.
func (p *planners) mapForTask() explore.Map {
	s := p.session
	switch {
	case s.options.Persona != "" || s.options.membership != nil:
		return explore.Map{}
	case p.graph != nil:
		known := p.graph.Map()
		known.Screens = slices.DeleteFunc(known.Screens, func(screen explore.MappedScreen) bool { return !s.mayOpen(screen.URL) })
		return known
	}
	if known := s.readMap(s.mapName(&s.options)); len(known.Screens) > 0 {
		return known
	}
	// A task that may write can go wherever a scan that could not has been.
	holding := s.options
	holding.AllowWrites, holding.OwnWrites, holding.AllowRequests = false, false, nil
	return s.readMap(s.mapName(&holding))
}
