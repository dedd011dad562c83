package session

import (
	"context"
	"slices"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/plan"
)

// withAccess adds to the inspector's options what it must know of the run, and how accessibility is to be checked.
func (s *Session) withAccess(inspecting check.Options) check.Options {
	o := s.options
	inspecting.Start, inspecting.Broke = s.start.String(), s.recorder.checkBroke
	inspecting.Axe, inspecting.Workers, inspecting.ContrastIsMeasured = o.Axe, s.workers(), slices.Contains(o.Reports, journal.UXReport)
	inspecting.AtLeisure, inspecting.IsRushed = s.mode.auditsAll, s.isRushed
	if o.membership != nil {
		inspecting.SkipSight, inspecting.SkipStructure = o.membership.skipsSight, o.membership.skipsStructure
	}
	return inspecting
}

// shareAudit spares a group from having each member run the same rules on the
// same pages. They go to those whom they concern, or else to the first member.
func (s *membership) shareAudit(group GroupOptions, index int) {
	members := make([]persona.Persona, len(group.Personas))
	for i, text := range group.Personas {
		members[i] = persona.Resolve(text, group.Defined)
	}
	skips := func(concerns func(persona.Persona) bool) bool {
		return !concerns(members[index]) && (index > 0 || slices.ContainsFunc(members, concerns))
	}
	s.skipsSight = skips(func(p persona.Persona) bool { return p.HasLowVision() })
	s.skipsStructure = skips(func(p persona.Persona) bool { return p.NamesOnly })
}

// auditTour returns to the pages that axe-core had no time for, once nothing is left to explore.
type auditTour struct{ pages []string }

func (*auditTour) Name() string { return string(plan.ByExplorer) }

func (t *auditTour) Next(context.Context, plan.Turn) (plan.Choice, error) {
	if len(t.pages) == 0 {
		return plan.Choice{Stop: journal.Completed}, nil
	}
	current := t.pages[0]
	t.pages = t.pages[1:]
	return plan.Choice{Action: page.Action{Kind: page.Navigate, Text: current},
		By: plan.ByExplorer, Thought: "its accessibility is still unchecked"}, nil
}
