package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// composeJourney tells how the visit went, in one run's UX review.
func composeJourney(p *markdown, run *journal.Run, visit journey.Journey) {
	p.heading(2, "The visit")
	p.add(journal.Sentences(visit.Goal, visit.Effort, visit.Pace))
	if visit.Way != "" {
		p.add("**Its way:** " + inert.Markdown(visit.Way))
	}
	for _, topic := range visit.Topics() {
		if len(topic.Troubles) > 0 {
			p.heading(3, topic.Title)
			p.add(inert.Bullets(topic.Troubles, digest.MaxTroubles, func(t journey.Trouble) string {
				return joined(" ", describeTrouble(run, t), link("Screenshot", t.Screenshot))
			}))
		}
	}
	composeRemarks(p, run, "**The model's advice** (an opinion on the facts above)", digest.Advice(run))
}

func describeTrouble(run *journal.Run, t journey.Trouble) string {
	text := fmt.Sprintf("On %s, %s: %s.", shortURL(run, t.URL), inert.Markdown(t.What), inert.Markdown(t.Outcome()))
	if t.Finding != "" {
		text += " See " + inert.Code(t.Finding) + "."
	}
	return text
}

// composeMembers sets the personas side by side, and then tells how each one's visit went.
func composeMembers(p *markdown, group *journal.Run) {
	const listed = 5
	p.heading(2, "Personas")
	if group.Start.Task != "" {
		p.add("**Task:** " + inert.Markdown(group.Start.Task))
	}
	rows := [][]string{{"Persona", "Steps", "Findings"}}
	for _, topic := range (journey.Journey{}).Topics() {
		rows[0] = append(rows[0], topic.Title)
	}
	var accounts []string
	for i, member := range group.Members {
		name, visit := inert.Markdown(member.Start.Persona), p.logs.Journey(member)
		row := []string{name, strconv.Itoa(member.Last.N), strconv.Itoa(len(member.Findings()))}
		for _, topic := range visit.Topics() {
			row = append(row, strconv.Itoa(len(topic.Troubles)))
		}
		rows, accounts = append(rows, row), append(accounts,
			fmt.Sprintf("**%s:** %s Its own reports are in %s.", name,
				inert.Markdown(journal.Sentences(digest.Unfinished(member), visit.Goal, digest.Answer(member), visit.Effort, visit.Pace)),
				inert.Code(group.Start.Members[i].Slug+"/")),
			inert.Bullets(slices.Concat(visit.Refusals, visit.DeadEnds, visit.Waits), listed,
				func(t journey.Trouble) string { return describeTrouble(group, t) }))
	}
	p.add(table(rows))
	p.add(accounts...)
}
