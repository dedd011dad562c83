package report

import (
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// composeCoverage ends with the command that tests more.
func composeCoverage(p *markdown, run *journal.Run) {
	if !digest.Checked(run) {
		return
	}
	coverage := digest.CoverageOf(run, p.logs)
	p.heading(2, "Coverage")
	rows := [][]string{{"Route", "Pages", "Findings", "Controls used", "Actions untried", "Also left"}}
	for _, route := range coverage.Routes {
		rows = append(rows, []string{inert.Code(route.Name), strconv.Itoa(route.Pages), strconv.Itoa(route.Findings),
			strconv.Itoa(route.Controls), strconv.Itoa(route.Untried), inert.Markdown(strings.Join(route.Left, " "))})
	}
	p.add(inert.Markdown(coverage.Summary), table(rows), inert.Bullets(coverage.Elsewhere, maxListed, inert.Markdown))
	for _, gap := range append(digest.RequestGaps(run), digest.Sent(run)...) {
		composeGap(p, 3, gap)
	}
	if next := digest.NextOf(run); next.Command != "" {
		p.heading(3, "To test more")
		p.add(digest.WithFlags(next.Why), inert.Block("sh", next.Command))
	}
}
