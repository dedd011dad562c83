package web

import (
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

const maxCauses = 6

// design is the UX review.
type design struct {
	States int
	Found  string
	// Visit is nil for a group, whose personas have one each.
	Visit    *visit
	Problems []problem
	Opinions []opinion
}

type problem struct {
	digest.Problem
	Shown listed[cause]
}

type cause struct {
	Element, Measured, Where string
	Picture                  *picture
}

type opinion struct {
	journal.Comment
	Picture *picture
}

func designOf(run *journal.Run, logs journey.Logs, pictures *album) *design {
	review := reviewOf(run)
	if len(review.Measurements) == 0 {
		return nil
	}
	measurements, reported := digest.WithoutFindings(run, review.Measurements)
	problems := digest.Problems(measurements)
	d := &design{States: len(review.Measurements), Found: digest.ProblemsFound(problems, reported)}
	if len(run.Members) == 0 {
		d.Visit = new(visitOf(run, "", logs, pictures))
	}
	for _, found := range problems {
		causes := firstOf(found.Causes, maxCauses)
		p := problem{Problem: found, Shown: listed[cause]{More: causes.More}}
		for _, c := range causes.Items {
			where := c.Where(digest.ShortURL(run.Start.URL, c.Screen.URL))
			p.Shown.Items = append(p.Shown.Items, cause{c.Element, c.Measured, where, pictures.closeUp(c.Place, found.Title+". "+where)})
		}
		d.Problems = append(d.Problems, p)
	}
	for _, comment := range review.Comments {
		if comment.Report == journal.UXReport && len(comment.Remarks) > 0 && !digest.IsAdvice(comment) {
			d.Opinions = append(d.Opinions, opinion{comment, pictures.add(comment.Screen.Screenshot, nil, "What the model saw")})
		}
	}
	return d
}
