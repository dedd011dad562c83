package digest

import (
	"slices"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

// Encounter is what one persona has to do with a finding.
type Encounter string

// The encounters.
const (
	MetIt  Encounter = "met"
	Spared Encounter = "spared" // it was on one of the finding's pages
	Absent Encounter = "absent"
)

// Met gives a member's encounter with what these personas met in these places. A page is the same under any query.
func Met(member *journal.Run, personas, places []string) Encounter {
	if slices.Contains(personas, member.Start.Persona) {
		return MetIt
	}
	screens := map[string]bool{}
	for _, place := range places {
		screens[urlshape.Screen(place)] = true
	}
	if slices.ContainsFunc(member.URLs.Items(), func(address string) bool { return screens[urlshape.Screen(address)] }) {
		return Spared
	}
	return Absent
}
