package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// onVisit asks what to do about the dead ends and refusals that the run met, if any. It needs no picture.
func (c Critic) onVisit(run *journal.Run) []question {
	if !slices.Contains(c.Reports, journal.UXReport) {
		return nil
	}
	logs := journey.Logs{}
	// The reports say what is wrong with a journal.
	_ = journal.Each(run.Dir, func(record journal.Record) error {
		logs.Add(run.Dir, record)
		return nil
	})
	visit := logs.Journey(run)
	if len(visit.DeadEnds)+len(visit.Refusals) == 0 {
		return nil
	}
	return []question{{
		comment: journal.Comment{Report: journal.UXReport},
		ask: func(ctx context.Context, comment *journal.Comment) error {
			facts, names := factsOf(visit)
			err := c.askForRemarks(ctx, comment, prompt{template: "visit.tmpl", Task: run.Start.Task, Page: facts})
			remarks, dropped := grounded(comment.Remarks, facts)
			// Advice that names nothing from the visit would suit any app.
			comment.Remarks = slices.DeleteFunc(slices.Clone(remarks), func(remark string) bool {
				return !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(page.Fold(remark), page.Fold(name)) })
			})
			comment.Dropped = dropped + len(remarks) - len(comment.Remarks)
			return err
		},
	}}
}

var quoted = lazyregexp.New(`"([^"]{2,})"`)

// factsOf gives a line for each of the worst troubles, and the controls and routes that they name.
func factsOf(visit journey.Journey) (facts string, names []string) {
	const ofEachKind, longest = 4, 300
	var lines []string
	for _, topic := range visit.Topics() {
		for _, trouble := range topic.Troubles[:min(len(topic.Troubles), ofEachKind)] {
			route := urlshape.WithoutQuery(urlshape.Of(trouble.URL))
			lines = append(lines, inert.Cut(fmt.Sprintf("- On %s, %s: %s.", route, trouble.What, trouble.Outcome()), longest))
			if route != "/" {
				names = append(names, route)
			}
			for _, match := range quoted.FindAllStringSubmatch(trouble.What, -1) {
				names = append(names, match[1])
			}
		}
	}
	return strings.Join(lines, "\n"), names
}
