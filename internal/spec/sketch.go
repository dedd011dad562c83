package spec

import (
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// The types of field that the sketches add to those of HTML.
const (
	textField   = "text"
	searchField = "search"
	emailField  = "email"
	numberField = "number"
)

func sketchOf(shown *page.Page, content *page.Content) journal.Sketch {
	sketch := journal.Sketch{Headings: content.Headings, Text: inert.Cut(shown.Text, longestText)}
	told := map[int]bool{}
	for _, found := range first(form.Find(shown), mostParts) {
		f := journal.SketchedForm{OfAccount: found.Purpose != form.Ordinary}
		for _, field := range first(found.Fields, mostControls) {
			f.Fields, told[field.ID] = append(f.Fields, sketchControl(field)), true
		}
		if len(found.Buttons) > 0 {
			f.Button, told[found.Buttons[0].ID] = sketchControl(found.Buttons[0]), true
		}
		sketch.Forms = append(sketch.Forms, f)
	}
	for _, list := range first(content.Lists, mostParts) {
		sketch.Lists = append(sketch.Lists, sketchList(list, shown))
		for _, record := range list.Records {
			for _, id := range record.Controls {
				told[id] = true
			}
		}
	}
	for _, control := range shown.Controls {
		c := sketchControl(control)
		isSame := func(other journal.SketchedControl) bool { return targetOf(other) == targetOf(c) }
		isLabel := c.Role == page.RoleClickable && slices.ContainsFunc(shown.Controls, func(field page.Control) bool {
			return field.Name == c.Name && fact.RoleOf(field) == "field"
		})
		if !told[control.ID] && !isLabel && c.Name+c.Icon != "" && len(sketch.Controls) < mostControls && !slices.ContainsFunc(sketch.Controls, isSame) {
			sketch.Controls = append(sketch.Controls, c)
		}
	}
	for _, value := range first(content.Values, mostParts) {
		sketch.Values = append(sketch.Values, value.Label+": "+inert.Cut(value.Text, longestName))
	}
	return sketch
}

func sketchList(list page.List, shown *page.Page) journal.SketchedList {
	sketch := journal.SketchedList{Title: list.Title, Count: len(list.Records) + list.Omitted}
	for _, column := range list.Columns {
		if column.Name != "" {
			sketch.Columns = append(sketch.Columns, column.Name)
		}
	}
	for i, record := range first(list.Records, mostRecords) {
		cells := []string{record.Title}
		for _, cell := range first(record.Cells, mostParts) {
			if cell != "" && cell != record.Title {
				cells = append(cells, inert.Cut(cell, longestName))
			}
		}
		sketch.Records = append(sketch.Records, cells)
		if i == 0 {
			for _, control := range first(shown.ControlsOf(record.Controls), mostParts) {
				if control.Role != "link" || !strings.Contains(control.Name, record.Title) { // that one goes without saying
					sketch.Controls = append(sketch.Controls, sketchControl(control))
				}
			}
		}
	}
	return sketch
}

func sketchControl(c page.Control) journal.SketchedControl {
	sketch := journal.SketchedControl{Role: fact.RoleOf(c), Name: c.Name, Icon: c.Icon}
	if sketch.Role != "field" {
		return sketch
	}
	sketch.Type, sketch.Options, sketch.Required = c.Type, first(c.Options, mostParts), c.Required
	sketch.Value = inert.Cut(c.Value, longestName/2)
	switch {
	case !c.Editable():
		sketch.Type = "select"
	case form.IsSearch(c):
		sketch.Type = searchField
	case form.IsEmail(c):
		sketch.Type = emailField
	case form.IsNumber(c):
		sketch.Type = numberField
	case form.TakesMark(c):
		sketch.Type = textField
	case c.Type == textField:
		sketch.Type = "" // it asks for something of its own, such as a postcode
	}
	return sketch
}

func targetOf(c journal.SketchedControl) script.Target {
	if c.Name != "" {
		c.Icon = ""
	}
	return script.Target{Role: c.Role, Name: c.Name, Icon: c.Icon}
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
