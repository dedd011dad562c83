package journal

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
)

// IgnoreRule keeps findings out of a run's results. A finding must fit each field that is set.
type IgnoreRule struct {
	ID   string `json:"id,omitempty"`
	Kind string `json:"kind,omitempty"`
	// Text is part of the title, the message or the evidence, in any letter case.
	Text string `json:"text,omitempty"`
	// Path must fit every page on which the finding was seen; * stands for anything.
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason"`
}

// MutedReason is the reason for ignoring a finding that was muted.
const MutedReason = "muted in the live view"

// wording is all that a rule's Text may be part of.
func (f *Finding) wording() string { return f.Title + "\n" + f.Message + "\n" + f.Evidence }

// fits also takes the wording with which the finding was first seen, which a replay may have replaced.
func (rule IgnoreRule) fits(finding Finding, firstWording string) bool {
	switch {
	case rule.ID != "" && !strings.EqualFold(rule.ID, finding.ID) && !strings.EqualFold(rule.ID, finding.BundleID),
		rule.Kind != "" && !strings.EqualFold(rule.Kind, finding.Kind):
		return false
	case rule.Text != "" && !strings.Contains(strings.ToLower(finding.wording()+"\n"+firstWording), strings.ToLower(rule.Text)):
		return false
	case rule.Path == "":
		return rule.ID+rule.Kind+rule.Text != ""
	}
	isOutside := func(place string) bool { return !urlshape.Fits(place, rule.Path) }
	return len(finding.Places) > 0 && !slices.ContainsFunc(finding.Places, isOutside)
}

func (r *Run) reasonToIgnore(finding Finding) string {
	for _, rule := range r.Start.Ignore {
		if rule.fits(finding, r.firstWordings[finding.ID]) {
			return rule.Reason
		}
	}
	if r.muted.Has(finding.ID) {
		return MutedReason
	}
	return ""
}

// Findings returns the findings that are not ignored, in the order of ByHarm, and otherwise as they were found.
func (r *Run) Findings() []Finding { return append([]Finding{}, r.sift(false)...) }

// Ignored returns the findings that a rule or the mute key keeps out of Findings.
func (r *Run) Ignored() []Finding { return r.sift(true) }

// Finding returns the one of Findings that has this id.
func (r *Run) Finding(id string) (_ Finding, found bool) {
	i, has := r.byID[id]
	if !has || r.reasonToIgnore(r.findings[i]) != "" {
		return Finding{}, false
	}
	return r.compared(r.findings[i]), true
}

func (r *Run) sift(ignored bool) []Finding {
	var findings []Finding
	for _, finding := range r.findings {
		finding.Ignored = r.reasonToIgnore(finding)
		if (finding.Ignored != "") == ignored {
			findings = append(findings, r.compared(finding))
		}
	}
	slices.SortStableFunc(findings, ByHarm)
	return findings
}
