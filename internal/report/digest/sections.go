package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/peruse/peruse/session/journal"
)

// Sections are a run's findings as reports set them out, each in the order of journal.ByHarm.
type Sections struct {
	// Bugs and Notes, which are of severity info, hold no accessibility finding.
	Bugs, Notes []journal.Finding
	Barriers    []Barrier
}

// Barrier is an accessibility rule, with the components that break it.
type Barrier struct {
	Rule string
	// Title states the rule, and Severity is that of its worst finding.
	Title      string
	Severity   journal.Severity
	Components []Component
}

// Component is one entry under a Barrier: like elements, wherever they show.
type Component struct {
	// Name is as a person would say it.
	Name string
	// Findings has at least one, the worst first, and Places the pages of them all.
	Findings []journal.Finding
	Places   []string
}

// SectionsOf sorts the findings of a run into sections.
func SectionsOf(run *journal.Run) Sections {
	bugs, notes := Findings(run)
	return Sections{
		Barriers: Barriers(slices.Concat(bugs, notes)),
		Bugs:     slices.DeleteFunc(bugs, IsAccessibility), Notes: slices.DeleteFunc(notes, IsAccessibility),
	}
}

// Worst gives the three bugs that a first screen names. Minor accessibility findings are never among them.
func Worst(run *journal.Run) []journal.Finding {
	const most = 3
	bugs, _ := Findings(run)
	bugs = slices.DeleteFunc(bugs, func(f journal.Finding) bool { return IsAccessibility(f) && f.Severity == journal.Minor })
	return bugs[:min(len(bugs), most)]
}

// Barriers groups the accessibility findings among these by rule and component, and keeps their order.
func Barriers(findings []journal.Finding) []Barrier {
	var barriers []Barrier
	ruleAt, componentAt := map[string]int{}, map[[2]string]int{}
	for _, finding := range findings {
		if !IsAccessibility(finding) {
			continue
		}
		rule, name := cmp.Or(finding.Rule, finding.Title), cmp.Or(finding.Subject, finding.Element, "the page")
		if _, has := ruleAt[rule]; !has {
			ruleAt[rule] = len(barriers)
			barriers = append(barriers, Barrier{Rule: finding.Rule, Title: ruleOf(finding, name), Severity: finding.Severity})
		}
		barrier, key := &barriers[ruleAt[rule]], [2]string{rule, name}
		if _, has := componentAt[key]; !has {
			componentAt[key] = len(barrier.Components)
			barrier.Components = append(barrier.Components, Component{Name: name})
		}
		component := &barrier.Components[componentAt[key]]
		component.Findings = append(component.Findings, finding)
		for _, place := range finding.Places {
			if !slices.Contains(component.Places, place) {
				component.Places = append(component.Places, place)
			}
		}
	}
	return barriers
}

// ruleOf is a finding's title without the name of its element.
func ruleOf(finding journal.Finding, name string) string {
	if rule, found := strings.CutSuffix(finding.Title, ": "+name); found || name == "the page" {
		return rule
	}
	return strings.Replace(finding.Title, name, "an element", 1)
}
