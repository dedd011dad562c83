package journal

import "slices"

// MovePictures returns a copy of the record in which move has changed the name of each picture.
func (r Record) MovePictures(move func(name string) string) Record {
	moved := func(names ...*string) {
		for _, name := range names {
			if *name != "" {
				*name = move(*name)
			}
		}
	}
	film := func(names *[]string) {
		*names = slices.Clone(*names)
		for i := range *names {
			moved(&(*names)[i])
		}
	}
	switch {
	case r.Step != nil:
		r.Step = new(*r.Step)
		moved(&r.Step.Screenshot)
		if r.Step.Aim != nil {
			r.Step.Aim = new(*r.Step.Aim)
			moved(&r.Step.Aim.Screenshot)
		}
	case r.Finding != nil:
		r.Finding = new(*r.Finding)
		moved(&r.Finding.Screenshot, &r.Finding.Animation)
		film(&r.Finding.Film)
	case r.Question != nil:
		r.Question = new(*r.Question)
		moved(&r.Question.Screenshot)
	case r.Change != nil:
		r.Change = new(*r.Change)
		moved(&r.Change.Screenshot, &r.Change.Old.Screenshot, &r.Change.New.Screenshot)
	case r.Trial != nil:
		r.Trial = new(*r.Trial)
		film(&r.Trial.Film)
		if r.Trial.Account != nil {
			r.Trial.Account = new(*r.Trial.Account)
			moved(&r.Trial.Account.Screenshot, &r.Trial.Account.Animation)
		}
	case r.Check != nil:
		r.Check = new(*r.Check)
		moved(&r.Check.Screenshot)
	case r.Reading != nil:
		r.Reading = new(*r.Reading)
		r.Reading.Datasets = slices.Clone(r.Reading.Datasets)
		moved(&r.Reading.Screen.Screenshot)
		for i := range r.Reading.Datasets {
			moved(&r.Reading.Datasets[i].Screenshot)
		}
	case r.Measurement != nil:
		r.Measurement = new(*r.Measurement)
		r.Measurement.Flaws = slices.Clone(r.Measurement.Flaws)
		moved(&r.Measurement.Screen.Screenshot)
		for i := range r.Measurement.Flaws {
			moved(&r.Measurement.Flaws[i].Screenshot)
		}
	case r.Comment != nil:
		r.Comment = new(*r.Comment)
		moved(&r.Comment.Screen.Screenshot)
		if r.Comment.Estimate != nil {
			r.Comment.Estimate = new(*r.Comment.Estimate)
			moved(&r.Comment.Estimate.Screenshot)
		}
	}
	return r
}
