package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func zoneCheck() *Check {
	return &Check{
		Kind: "locale", Patience: glancePatience, Remembers: true, Page: onChange(judgeZone), Probes: onContent(proposeZones),
		Doc: "A date with no time shows as the day before in another time zone. Minor.",
	}
}

const movesDays = "a page moves its days"

// An hour moves all days that were read as midnight in UTC, and one instant in 24.
const homeZone, westZone, eastZone = "UTC", "Atlantic/Cape_Verde", "Africa/Lagos"

var (
	aDay   = lazyregexp.New(`\b(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|[A-Z][a-z]{2,8}\.? \d\d?(, \d{4})?|\d\d? [A-Z][a-z]{2,8} \d{4})\b`)
	aClock = lazyregexp.New(`\d:\d\d|\d ?[apAP]\.?[mM]\b`)
)

func daysOn(shown *page.Page) (days []string) {
	for line := range strings.Lines(shown.Text) {
		if !aClock.MatchString(line) {
			days = append(days, aDay.FindAllString(line, -1)...)
		}
	}
	return slices.DeleteFunc(days[:min(len(days), 40)], func(day string) bool { return len(page.ReadDates([]string{day})) == 0 })
}

func judgeZone(p *Pass, c change) {
	i := slices.IndexFunc(c.history, func(s Step) bool {
		return s.Action == page.Action{Kind: page.Reload, Text: homeZone} && s.Page.URL == p.Page.URL
	})
	// Around midnight, days that are counted from today move too.
	if hour := time.Now().UTC().Hour(); i < 0 || c.Action.Kind != page.Reload ||
		c.Action.Text == "" || c.Action.Text == homeZone || hour == 0 && c.Action.Text == westZone {
		return
	}
	home, away := daysOn(c.history[i].Page), daysOn(p.Page)
	var moved []int
	for n := range min(len(home), len(away)) {
		isDayBefore := func(d page.Dates) bool { return d.Times[0].AddDate(0, 0, -1).Equal(d.Times[1]) }
		if slices.ContainsFunc(page.ReadDates([]string{home[n], away[n]}), isDayBefore) {
			moved = append(moved, n)
		}
	}
	switch {
	case len(home) != len(away) || len(home) == 0:
	case len(moved) == 0:
		p.Uphold(p.keyOf(page.List{}))
	case len(moved)*2 > len(home) && slices.ContainsFunc(moved, func(n int) bool { return home[n] != home[moved[0]] }):
		p.inspector.remember(movesDays)
		p.Report(Report{
			Cause: []string{"day"}, Title: fmt.Sprintf("%s shows as %s in another time zone", home[moved[0]], away[moved[0]]),
			Evidence: fmt.Sprintf("Expected, as in UTC: %s\nGot in %s, an hour away: %s", listed(home), c.Action.Text, listed(away)),
			Symptom:  &journal.Symptom{Kind: journal.Lacks, Text: home[moved[0]]},
		})
	}
}

// proposeZones tries each kind of page with days, until one has moved them.
func proposeZones(p *Pass, _ *page.Content) []plan.Probe {
	days := daysOn(p.Page)
	if !p.Loaded || p.inspector.hasSeen(movesDays) || len(slices.Compact(days)) < 2 {
		return nil
	}
	reload := func(zone string) page.Action { return page.Action{Kind: page.Reload, Text: zone} }
	probe := probeOf(p.keyOf(page.List{}), "to see its days in other time zones",
		reload(homeZone), reload(westZone), reload(eastZone), reload(""))
	probe.CanWait = true
	return []plan.Probe{probe}
}
