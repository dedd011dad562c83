package report

import (
	"slices"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

func composeQuestions(p *markdown, run *journal.Run) {
	questions := run.Questions()
	if len(questions) > 0 {
		p.heading(2, "Questions")
		p.add(digest.HowToReply)
	}
	for _, question := range questions {
		p.heading(3, inert.Markdown(question.Text))
		p.add(inert.Code(question.ID)+" · "+shortURL(run, question.URL), inert.Block("text", question.Evidence), numbered(question.Steps))
		if question.SpecAnswer != nil {
			p.add(inert.Markdown(question.SpecAnswer.String()))
		}
		p.screenshot("Screenshot", question.Screenshot)
	}
}

func composeWrites(p *markdown, run *journal.Run) {
	if writes := digest.Writes(run); writes != nil {
		p.heading(2, "Writes")
		p.add(writeTable(slices.Concat([]string{"Record"}, writes.Parts), writes.Kinds),
			writeTable([]string{"Endpoint", "Outcome"}, writes.Endpoints))
	}
	for _, left := range digest.LeftBehind(run) {
		composeGap(p, 2, left)
	}
}

func writeTable(head []string, subjects []digest.WriteRow) string {
	if len(subjects) == 0 {
		return ""
	}
	rows := [][]string{append(head, "Why")}
	for _, subject := range subjects {
		row := []string{inert.Markdown(subject.Subject)}
		for _, outcome := range subject.Outcomes {
			row = append(row, inert.Markdown(string(outcome)))
		}
		rows = append(rows, append(row, inert.Markdown(subject.Why)))
	}
	return table(rows)
}
