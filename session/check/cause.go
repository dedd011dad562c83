package check

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// loss is a set of things that a page can lose by a fault.
type loss int

const (
	lostCode loss = 1 << iota
	lostData
	lostImage
	// lostAnswer is the lostData of a script's own call.
	lostAnswer
)

func lossBy(event page.Event, finding journal.Finding) loss {
	switch noun := nounFor(event); {
	case finding.Severity == journal.Info:
	case event.Kind == page.Exception, event.Kind == page.Crash, noun == "script",
		event.Kind == page.ConsoleError && finding.Severity == journal.Major:
		return lostCode
	case noun == "API call":
		return lostData | lostAnswer
	case noun == "page", noun == "socket":
		return lostData
	case noun == "image":
		return lostImage
	}
	return 0
}

var missingData = lazyregexp.New(`TypeError: .*(Cannot (read|destructure) .*undefined|` +
	`is not iterable|\.(map|forEach|filter|slice) is not a function)`)

// missesAnswer reports whether an error is that of code which awaited a call and took its failure for data.
func missesAnswer(event page.Event) bool {
	isAwaited := event.Kind == page.ConsoleError || event.Kind == page.Exception && strings.Contains(event.Text, "(in promise)")
	return isAwaited && missingData.MatchString(event.Text)
}

// causeAmong returns the suspicion that best explains such a loss, or nil.
func causeAmong(suspicions []Suspicion, lost loss) *Suspicion {
	var cause *Suspicion
	for i := range suspicions {
		if s := &suspicions[i]; s.breaks&lost != 0 && (cause == nil || s.Severity.Rank() < cause.Severity.Rank()) {
			cause = s
		}
	}
	return cause
}

// fold adds effects to the suspicions. Where one of those explains them it
// stands for them instead, and takes on their harm.
func (s Step) fold(suspicions []Suspicion, lost loss, effects ...Suspicion) []Suspicion {
	cause := causeAmong(suspicions, lost)
	if cause == nil {
		return append(suspicions, effects...)
	}
	for _, effect := range effects {
		s.drop(effect.Title, "folded into "+cause.ID)
		// A failure that leaves more than a message is a fault however rare it is.
		cause.NeedsProof = cause.NeedsProof && (effect.Kind == "http" || effect.Severity == journal.Info)
	}
	for _, effect := range effects[:min(len(effects), maxListed)] {
		if effect.Severity.Rank() < cause.Severity.Rank() {
			cause.Severity = effect.Severity
		}
		if effect.Severity != journal.Info {
			cause.Evidence += "\n" + seenWithLead + effect.Title
		}
	}
	return suspicions
}

// maxListed is how many more of its kind a finding's evidence names.
const maxListed = 5

// withFoldersGrouped makes one finding of many images that are missing from one folder.
func withFoldersGrouped(step Step, suspicions []Suspicion) []Suspicion {
	const many = 4
	folderOf := func(s Suspicion) string {
		if s.breaks != lostImage || s.Symptom.Status != http.StatusNotFound {
			return ""
		}
		return path.Dir(endpointOf(s.Symptom.URL))
	}
	folders := map[string][]string{}
	for _, s := range suspicions {
		if folder := folderOf(s); folder != "" && !slices.Contains(folders[folder], s.ID) {
			folders[folder] = append(folders[folder], s.ID)
		}
	}
	var grouped []Suspicion
	first := map[string]int{}
	for _, s := range suspicions {
		folder := folderOf(s)
		at, begun := first[folder]
		switch {
		case len(folders[folder]) < many:
			grouped = append(grouped, s)
		case !begun:
			first[folder] = len(grouped)
			s.ID, s.Title = journal.IDOf("http", "images", folder), headline(fmt.Sprintf("%d missing images in %s", len(folders[folder]), folder))
			grouped = append(grouped, s)
		default:
			step.drop(s.Title, "folded into "+grouped[at].ID)
			if strings.Count(grouped[at].Evidence, "\n") < maxListed {
				grouped[at].Evidence += "\n" + s.Evidence
			}
		}
	}
	return grouped
}
