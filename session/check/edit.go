package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func editCheck() *Check {
	return &Check{
		Kind: "write", Patience: glancePatience, Remembers: true, Page: onChange(judgeEditForm),
		Doc: "A row's form opens with a wrong value, or with those of another row. Major.",
	}
}

func judgeEditForm(p *Pass, c change) {
	judgeOpening(true)(p, c)
	for list, i := range c.openedRows() {
		record := list.Records[i]
		var right int
		var wrong []int
		fields := map[int]page.Control{}
		for column, cell := range record.Cells {
			named := page.Where(p.Page.Controls, func(field page.Control) bool { return isFieldOf(field, nameOf(list.Columns[column])) })
			if len(named) != 1 || cell == "" || c.Before.Document == p.Page.Document && hasControl(c.Before, named[0]) {
				continue
			}
			fields[column] = named[0]
			if value := named[0].Value; page.Compare(value, strings.TrimSuffix(cell, "…")) >= page.Holds {
				right++
			} else if contradicts(value, cell, list.Cells(column)) {
				wrong = append(wrong, column)
			}
		}
		if right == 0 || len(wrong) != 1 || record.Cells[wrong[0]] == record.Title || saysNone.MatchString(record.Cells[wrong[0]]) {
			continue
		}
		name, field := nameOf(list.Columns[wrong[0]]), fields[wrong[0]]
		symptom := &journal.Symptom{Kind: journal.FieldLacks, Text: record.Cells[wrong[0]]}
		if hasDigit(symptom.Text) { // the field has another notation
			symptom = &journal.Symptom{Kind: journal.FieldHolds, Locator: &field.Locator, Text: field.Value}
		}
		p.Report(Report{
			Cause: []string{screenOf(c.Before.URL), name}, URL: c.Before.URL, Severity: journal.Major, Box: &field.Box,
			Title:    fmt.Sprintf("The form of %s opens with the %s %q, not %q", record.Title, name, field.Value, record.Cells[wrong[0]]),
			Evidence: fmt.Sprintf("Expected, as in its row: %s\nGot: %q in %s", rowsOf(list)[i], field.Value, field.Locator),
			Symptom:  symptom,
		})
	}
}

// contradicts reports whether a field's value is surely not a cell's in another notation: it is blank, another row's, or another sum.
func contradicts(value, cell string, column []string) bool {
	if amount, slack, isAmount := amountOf(cell); isAmount {
		isSame := func(notation page.Notation) bool {
			n, isNumber := page.ParseNumber(value, notation)
			return isNumber && math.Abs(math.Abs(n.Value)-math.Abs(amount)) <= slack
		}
		hasCents := slack < 0.01
		return amount != 0 && (hasCents || hasCurrency(cell)) && !isSame(page.DecimalPoint) && !isSame(page.DecimalComma)
	}
	if hasDigit(cell) {
		return value == ""
	}
	return hasLetter(cell) && (lettersOf(value) == "" || slices.Contains(column, value))
}

// saysNone matches what a list shows for a value that is not set.
var saysNone = lazyregexp.New(`(?i)^\W*(un\pL+|no(ne|t)?\b.*|n/a|default|other|general|auto\pL*|anonymous|kein\pL*)\W*$`)

func hasControl(shown *page.Page, control page.Control) bool {
	_, has := shown.Find(control.Locator)
	return has
}

// isFieldOf reports whether a field's label is a column's name, which a kit may say twice, and before what is chosen.
func isFieldOf(field page.Control, column string) bool {
	words := page.Words(strings.Replace(field.Name, field.Value, "", 1))
	name := page.Words(column)
	isNamed := len(name) > 0 &&
		(slices.Equal(words, name) || len(words) >= 2*len(name) && slices.Equal(words[:2*len(name)], slices.Concat(name, name)))
	return isNamed && !field.Disabled &&
		(field.Editable() && field.Type != "password" && field.Role != "combobox" || field.Role == "combobox" && !field.Editable())
}

// saveWithOwnValues types a word of its own after each text of a record's form, and saves that, which the guard holds.
func saveWithOwnValues(d plan.Driver, opened page.Step, record page.Record) error {
	for _, f := range form.Find(opened.Page) {
		if len(f.Buttons) == 0 || !isUsable(f.Buttons[0]) ||
			!slices.ContainsFunc(f.Fields, func(c page.Control) bool { return c.Value == record.Title }) {
			continue
		}
		fields := page.Where(f.Fields, func(c page.Control) bool {
			return isUsable(c) && (c.Type == "text" || c.Type == "textarea") && c.Role == "textbox" && hasLetter(c.Value) && !hasDigit(c.Value)
		})
		var actions []page.Action
		for i, field := range fields[:min(len(fields), len(ownWords))] {
			actions = append(actions, page.Action{Kind: page.Type, On: field.Target(), Text: ownWords[i] + field.Value})
		}
		for _, phone := range page.Where(f.Fields, isPhone) {
			actions = append(actions, page.Action{Kind: page.Type, On: phone.Target(), Text: phone.Value[:len(phone.Value)-2] + "73"})
		}
		_, err := doAll(d, append(actions, click(f.Buttons[0]))...)
		return err
	}
	return nil
}
