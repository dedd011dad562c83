package journal

import (
	"cmp"
	"slices"
)

// novelties sorts a run's findings, as they come, into those of the baseline and the rest.
type novelties struct {
	known     map[string]Known
	namesakes map[[2]string]*namesakes
}

// namesakes are errors of one kind and message. The function that throws may have
// a new name, so each missing one of the baseline is paired with an unknown one.
type namesakes struct{ missing, unknown []string }

func (k Known) namesake() [2]string { return [2]string{k.Kind, cmp.Or(k.Message, k.Title)} }

func newNovelties(baseline *Baseline) (n novelties) {
	if baseline == nil {
		return n
	}
	n.known, n.namesakes = map[string]Known{}, map[[2]string]*namesakes{}
	for _, old := range baseline.Findings {
		n.known[old.ID] = old
		if old.Kind != "exception" && old.Kind != "console" {
			continue
		}
		alike := n.of(old)
		alike.missing = append(alike.missing, old.ID)
		n.namesakes[old.namesake()] = alike
	}
	return n
}

func (n novelties) of(finding Known) *namesakes {
	if alike := n.namesakes[finding.namesake()]; alike != nil {
		return alike
	}
	return &namesakes{}
}

func (n novelties) add(finding Known) {
	if old, isKnown := n.known[finding.ID]; isKnown {
		alike := n.of(old)
		alike.missing = slices.DeleteFunc(alike.missing, func(id string) bool { return id == finding.ID })
	} else {
		alike := n.of(finding)
		alike.unknown = append(alike.unknown, finding.ID)
	}
}

// hasHeir reports whether a finding of the baseline is still there under another id.
func (n novelties) hasHeir(old Known) bool {
	alike := n.of(old)
	return slices.Contains(alike.missing[:alike.pairs()], old.ID)
}

func (n novelties) has(finding Known) bool {
	_, isKnown := n.known[finding.ID]
	alike := n.of(finding)
	return isKnown || slices.Contains(alike.unknown[:alike.pairs()], finding.ID)
}

func (n *namesakes) pairs() int { return min(len(n.missing), len(n.unknown)) }

// compared gives the finding its standing to the baseline, if there is one.
func (r *Run) compared(finding Finding) Finding {
	switch baseline := r.Start.Baseline; {
	case baseline == nil:
	case r.novelties.has(finding.Known()):
		finding.Baseline = IsKnown
	case baseline.couldHaveMissed(finding):
		finding.Baseline = IsUncompared
	default:
		finding.Baseline = IsNew
	}
	return finding
}
