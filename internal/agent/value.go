package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

const (
	// maxMisfits is how many values that do not fit end a run.
	maxMisfits = 4
	// A value may be a long list, read from most of a page.
	valueReply, valueText = 4096, 12000
	// maxNotes bounds the thoughts kept as partial work.
	maxNotes = 100
)

// deliver gives a claim of success its value: the one in the reply, or else one
// that the model is asked for. Its error is an objection if neither fits.
func (p *Planner) deliver(ctx context.Context, turn plan.Turn,
	done plan.Choice, said string, call *journal.ModelCall) (plan.Choice, error) {
	value, misfit := p.valueIn(said, done.Thought)
	if misfit != nil {
		if value != nil {
			p.notes = []string{misfitNote(misfit)}
		}
		answer, err := p.askForValue(ctx, turn, call, "Reply with the result of the task")
		if err != nil {
			return plan.Choice{}, err
		}
		value, misfit = p.valueIn(answer, "")
	}
	if misfit == nil {
		if json.Valid([]byte(done.Thought)) {
			done.Thought = "The model gave a result that fits the schema."
		}
		done.Output = value
		return done, nil
	}
	p.misfits++
	if p.misfits == maxMisfits {
		return plan.Choice{Stop: journal.Stuck,
			Thought: fmt.Sprintf("The model's result did not fit the schema in %d tries: %v.", maxMisfits, misfit)}, nil
	}
	return plan.Choice{}, objection(misfitNote(misfit) + " Find what is missing, or reply done with a corrected one.")
}

func misfitNote(misfit error) string {
	return "Your result does not fit the schema: " + plain(misfit.Error(), 4*maxDetail) + "."
}

// askForValue asks for the value alone, which a server can hold to the schema.
func (p *Planner) askForValue(ctx context.Context, turn plan.Turn, call *journal.ModelCall, order string) (string, error) {
	answer, err := p.ask(ctx, turn, call, question{
		order:  order + ", as JSON that fits the schema, and nothing else. Use only what you have seen:",
		schema: []byte(p.options.Schema.String()), tokens: valueReply,
	}, p.misfits > 0)
	p.notes = nil
	return answer.Text, err
}

// valueIn finds the value in a reply, which is the value itself or a done that
// holds it; text is that of the done, if known. With an error, the value is the one that it is about.
func (p *Planner) valueIn(said, text string) (json.RawMessage, error) {
	said = reply.WithoutThinking(said)
	whole := firstJSON(said)
	candidates := []json.RawMessage{whole}
	var members map[string]json.RawMessage
	isAction := json.Unmarshal(whole, &members) == nil && members["action"] != nil && !strings.Contains(p.options.Schema.String(), `"action"`)
	if isAction || text != "" {
		candidates = nil
		parsed, err := reply.Parse(said, false)
		if err != nil || parsed.Actions[0].Verb != reply.Done {
			return nil, errors.New("it is an action, not a result")
		}
		for _, key := range []string{"output", "result", "value", "answer", "text"} {
			if member := members[key]; len(member) > 0 && member[0] != '"' && string(member) != "null" {
				candidates = append(candidates, member)
			}
		}
		text = parsed.Actions[0].Text
		if text != "" {
			quoted, _ := json.Marshal(text) // a string always encodes
			candidates = append(candidates, firstJSON(text), quoted)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c json.RawMessage) bool { return c == nil })
	for _, candidate := range candidates {
		if p.options.Schema.Check(candidate) == nil {
			return candidate, nil
		}
	}
	if len(candidates) == 0 {
		return nil, errors.New("it is not complete JSON")
	}
	if candidates[0][0] != '"' {
		p.draft = candidates[0]
	}
	return candidates[0], p.options.Schema.Check(candidates[0])
}

// firstJSON gives the text if it is JSON, fenced or not, or else the object or
// list that its first bracket opens. A part of a value that was cut off is never taken for the whole.
func firstJSON(text string) json.RawMessage {
	bare := strings.TrimSpace(strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json"))
	if json.Valid([]byte(bare)) {
		return json.RawMessage(bare)
	}
	var value json.RawMessage
	if start := strings.IndexAny(text, "{["); start < 0 || json.NewDecoder(strings.NewReader(text[start:])).Decode(&value) != nil {
		return nil
	}
	return value
}

// remember keeps a thought, which is all that the model has of a page once it has left.
func (p *Planner) remember(next plan.Choice, turn plan.Turn) {
	if next.Model == nil || next.Thought == "" || p.chosen.filler {
		return
	}
	p.thoughts = slices.Compact(append(p.thoughts, path(turn.Page.URL)+": "+next.Thought))
	p.thoughts = p.thoughts[max(len(p.thoughts)-maxNotes, 0):]
}

// Conclude adds what the model had found to the end of an unfinished task. At
// the step limit there is still time to ask it for that in the schema's shape.
func (p *Planner) Conclude(ctx context.Context, turn plan.Turn, end *journal.End) {
	if turn.Last.N != p.reviewed {
		p.review(turn)
	}
	if end.Status == journal.MaxSteps && p.options.Schema != nil {
		end.Model = cmp.Or(end.Model, &journal.ModelCall{})
		// The notes stand if the model does not answer.
		if answer, err := p.askForValue(ctx, turn, end.Model,
			"There are no steps left. Reply with as much of the result as you have"); err == nil {
			if value, _ := p.valueIn(answer, ""); value != nil {
				p.draft = value
			}
		}
	}
	if end.Status != journal.Completed && p.options.Task != "" && len(p.thoughts)+len(p.draft) > 0 {
		end.Partial = &journal.Partial{Value: p.draft, Notes: p.thoughts}
	}
}

// FollowUp starts on another task, with the steps and answers so far.
func (p *Planner) FollowUp(options Options) {
	next := New(p.model, options)
	next.history, next.resumed = p.history, true
	next.history.mark("(the current task began here)")
	next.earlier = append(next.earlier, p.earlier...)
	next.earlier = append(next.earlier,
		quote(cmp.Or(p.options.Task, "explore"), maxReminder)+" -> "+plain(cmp.Or(p.answer, "not finished"), 5*maxReminder))
	next.earlier = next.earlier[max(len(next.earlier)-maxPlaces/2, 0):]
	// A question about what is on show needs no action.
	next.ending.worked, next.ending.background = p.ending.worked, p.ending.background
	*p = *next
}
