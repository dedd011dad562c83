package web

import (
	"slices"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// coverage is what was tested, what was left, and how to test more.
type coverage struct {
	digest.Coverage
	Writes *digest.WriteTable
	Gaps   []gap
	Next   digest.Next
}

type gap struct {
	Title, Why   string
	Items, Flags listed[string]
	Count        int
}

func coverageOf(run *journal.Run, logs journey.Logs) coverage {
	c := coverage{Coverage: digest.CoverageOf(run, logs), Writes: digest.Writes(run), Next: digest.NextOf(run)}
	for _, g := range slices.Concat(digest.LeftBehind(run), digest.RequestGaps(run), digest.Sent(run)) {
		items := make([]string, len(g.Items))
		for i, item := range g.Items {
			items[i] = item.Format(inert.Line, func(address string) string { return digest.ShortURL(run.Start.URL, address) })
		}
		c.Gaps = append(c.Gaps, gap{g.Title, g.Why, firstOf(items, g.Most(maxListed)), firstOf(g.Flags, maxListed), len(items) + len(g.Flags)})
	}
	return c
}
