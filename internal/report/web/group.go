package web

import (
	"path"
	"slices"

	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

const maxCompared = 60

// group is a focus group's personas, side by side.
type group struct {
	Personas []persona
	Rows     listed[comparison]
}

type persona struct {
	Name, Tally, Ending, Answer string
	Visit                       visit
	Picture                     *picture
}

// comparison says of each persona whether it "met" a finding, was "spared" it on one of its pages, or was "absent".
type comparison struct {
	journal.Finding
	Cells []string
}

func groupOf(run *journal.Run, findings []journal.Finding, logs journey.Logs, pictures *album) *group {
	if len(run.Members) == 0 || run.IsSuite() {
		return nil
	}
	g := &group{}
	for i, member := range run.Members {
		p := persona{
			Name: member.Start.Persona, Tally: journal.Tally(member.Findings()), Ending: digest.Ending(member), Answer: digest.Answer(member),
			Visit: visitOf(member, run.Start.Members[i].Slug, logs, pictures),
		}
		if screens := member.Review.Screens; len(screens) > 0 {
			p.Picture = pictures.add(path.Join(run.Start.Members[i].Slug, screens[0].Screenshot), nil, "The first page, as seen by "+p.Name)
		}
		g.Personas = append(g.Personas, p)
	}
	compared := firstOf(findings, maxCompared)
	g.Rows.More = compared.More
	for _, finding := range compared.Items {
		row := comparison{Finding: finding}
		for _, member := range run.Members {
			row.Cells = append(row.Cells, string(digest.Met(member, finding.Personas, finding.Places)))
		}
		g.Rows.Items = append(g.Rows.Items, row)
	}
	return g
}

// reviewOf is what the run gathered or, for a group, its personas. The data of
// a page is that of the first persona to read it.
func reviewOf(run *journal.Run) journal.Review {
	if len(run.Members) == 0 {
		return run.Review
	}
	var joint journal.Run
	reader := map[string]int{}
	for i, member := range run.Members {
		add := func(record journal.Record) {
			joint.Add(record.MovePictures(func(name string) string { return path.Join(run.Start.Members[i].Slug, name) }))
		}
		for _, reading := range member.Review.Readings {
			if first, read := reader[reading.Screen.URL]; !read || first == i {
				reader[reading.Screen.URL] = i
				add(journal.Record{Reading: &reading})
			}
		}
		for _, measurement := range member.Review.Measurements {
			add(journal.Record{Measurement: &measurement})
		}
		for _, comment := range member.Review.Comments {
			comment.Remarks = slices.Clone(comment.Remarks)
			for r, remark := range comment.Remarks {
				comment.Remarks[r] = "As " + member.Start.Persona + ": " + remark
			}
			add(journal.Record{Comment: &comment})
		}
	}
	return joint.Review
}
