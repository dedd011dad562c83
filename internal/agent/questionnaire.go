package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/page"
)

const (
	// maxAsked is the number of fields beyond which only the required ones, and those that the task names, are asked for.
	maxAsked = 20
	// maxChoices is the longest list whose options are put into the schema.
	maxChoices = 60

	pressKey, pressNothing, pressEnter = "press", "nothing", "Enter"
	sampleFile                         = "sample"
)

// questionnaire asks the model for a whole form at once, with a key for each field.
type questionnaire struct {
	entries []entry
	// endings are the names of the form's buttons, or Enter, and then pressNothing.
	endings []string
}

// entry is a field, or a group of radio buttons.
type entry struct {
	key    string
	fields []page.Control
	// choices are nil where any text will do.
	choices []string
}

func newQuestionnaire(f form.Form, task string, files []string) questionnaire {
	var q questionnaire
	for _, field := range f.Fields {
		isWanted := len(f.Fields) <= maxAsked || form.IsRequired(field) || speaksOf(task, field.Name+" "+strings.Join(field.Options, " "))
		if isWanted && !field.Disabled && field.Forbidden == "" && len(q.entries) < 2*maxAsked {
			q.add(field, files)
		}
	}
	for _, button := range f.Buttons {
		q.endings = append(q.endings, cmp.Or(button.Name, button.Role))
	}
	if len(f.Buttons) == 0 {
		q.endings = []string{pressEnter}
	}
	q.endings = append(q.endings, pressNothing)
	return q
}

func (q *questionnaire) add(field page.Control, files []string) {
	added, name := entry{fields: []page.Control{field}}, cmp.Or(field.Name, field.Field)
	switch {
	case field.Role == "radio":
		if i := slices.IndexFunc(q.entries, func(e entry) bool { return e.fields[0].Role == "radio" && e.fields[0].Field == field.Field }); i >= 0 &&
			(field.Field != "" || i == len(q.entries)-1) {
			q.entries[i].fields, q.entries[i].choices = append(q.entries[i].fields, field), append(q.entries[i].choices, field.Name)
			return
		}
		added.choices, name = []string{field.Name}, cmp.Or(field.Field, "choice")
	case checkable(field):
		added.choices = []string{string(reply.Check), string(reply.Uncheck)}
	case field.Role == page.RoleFile:
		added.choices = append([]string{sampleFile}, files...)
	case field.Type == "select" && len(field.Options) <= maxChoices:
		added.choices = field.Options
	}
	const keyWords = 4
	words := page.Words(plain(name, maxName/2))
	added.key = strings.Join(words[:min(len(words), keyWords)], "_")
	if added.key == "" || added.key == pressKey || slices.ContainsFunc(q.entries, func(e entry) bool { return e.key == added.key }) {
		added.key = fmt.Sprintf("%s_%d", cmp.Or(added.key, "field"), field.ID)
	}
	q.entries = append(q.entries, added)
}

// question has the keys in its order too, since the model is not shown the schema.
func (q questionnaire) question(f form.Form) question {
	var keys, told, properties []string
	var controls []page.Control
	ask := func(key string, choices []string, isListed bool) {
		property := fmt.Sprintf(`%s:{"type":"string"`, encoded(key))
		if choices != nil {
			property += `,"enum":` + encoded(choices)
		}
		keys, properties = append(keys, key), append(properties, property+"}")
		if choices != nil && !isListed {
			key += " (" + options(slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" }), "") + ")"
		}
		told = append(told, key)
	}
	for _, e := range q.entries {
		choices := e.choices
		if choices != nil && !slices.Contains(choices, "") {
			choices = append([]string{""}, choices...)
		}
		ask(e.key, choices, e.fields[0].Type == "select")
		controls = append(controls, e.fields...)
	}
	ask(pressKey, q.endings, false)
	return question{
		order: `Give the form's values, and "" where the task has none. Reply with one JSON object that has the keys ` +
			strings.Join(told, ", ") + ":",
		schema: fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
			strings.Join(properties, ","), encoded(keys)),
		tokens: longReply, controls: append(controls, f.Buttons...),
	}
}

func encoded[T string | []string](value T) string {
	data, _ := json.Marshal(value) // strings always encode
	return string(data)
}

// read gives the values of a reply by their keys, or nil if it is no answer to the questionnaire.
func (q questionnaire) read(said string) map[string]string {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(firstJSON(reply.WithoutThinking(said)), &members) // anything else has no members
	var values map[string]string
	for name, member := range members {
		key := strings.Join(page.Words(name), "_")
		if key != pressKey && !slices.ContainsFunc(q.entries, func(e entry) bool { return e.key == key }) {
			continue
		}
		var value string
		if json.Unmarshal(member, &value) != nil && member[0] != '{' && member[0] != '[' {
			value = string(member) // a number or a truth value
		}
		if values == nil {
			values = map[string]string{}
		}
		values[key] = value
	}
	return values
}

// wish gives the action that a value stands for, and its field. It reports false for a value that the entry cannot take.
func (e entry) wish(value string) (reply.Action, page.Control, bool) {
	field := e.fields[0]
	switch said := strings.ToLower(value); {
	case field.Role == "radio":
		named := page.Named(e.fields, value, page.Starts) // the prompt cuts a long name short
		if len(named) != 1 {
			return reply.Action{}, field, false
		}
		return reply.Action{Verb: reply.Check}, named[0], true
	case !checkable(field):
		return reply.Action{Verb: reply.Type, Text: value}, field, true
	case slices.Contains([]string{"check", "checked", "true", "yes"}, said):
		return reply.Action{Verb: reply.Check}, field, true
	default:
		return reply.Action{Verb: reply.Uncheck}, field, slices.Contains([]string{"uncheck", "unchecked", "false", "no"}, said)
	}
}

// isSet reports whether the entry says something as it is, as even an optional box that is not ticked does.
func (e entry) isSet() bool {
	first := e.fields[0]
	return checkable(first) && first.Role != "radio" && !form.IsRequired(first) ||
		slices.ContainsFunc(e.fields, func(field page.Control) bool { return !form.IsBlank(field) })
}
