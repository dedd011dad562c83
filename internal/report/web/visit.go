package web

import (
	"path"

	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// visit is how one run, or one persona of a group, fared.
type visit struct {
	journey.Journey
	Name   string
	Lists  []troubleList
	Advice []string
}

type troubleList struct {
	Title string
	listed[trouble]
}

type trouble struct {
	journey.Trouble
	Where   string
	Picture *picture
}

// visitOf takes the folder of the run's pictures within the report's.
func visitOf(run *journal.Run, folder string, logs journey.Logs, pictures *album) visit {
	v := visit{Journey: logs.Journey(run), Name: run.Start.Persona, Advice: digest.Advice(run)}
	for _, topic := range v.Topics() {
		first := firstOf(topic.Troubles, digest.MaxTroubles)
		list := troubleList{topic.Title, listed[trouble]{More: first.More}}
		for _, t := range first.Items {
			shown := trouble{Trouble: t, Where: digest.ShortURL(run.Start.URL, t.URL)}
			if t.Screenshot != "" {
				shown.Picture = pictures.add(path.Join(folder, t.Screenshot), nil, "After: "+t.What)
			}
			list.Items = append(list.Items, shown)
		}
		if len(list.Items) > 0 {
			v.Lists = append(v.Lists, list)
		}
	}
	return v
}
