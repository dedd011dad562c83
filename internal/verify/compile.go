package verify

import (
	"context"
	_ "embed" // for the prompt
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/session/journal"
)

//go:embed prompt.txt
var prompt string

const (
	// maxAsks bounds the calls for one clause.
	maxAsks     = 3
	replyTokens = 200
	// retryTemperature keeps a model that is asked again from saying the same.
	retryTemperature = 0.5
	howToExpect      = `say what the page should show, as in: Expect "Saved"`
)

func isVacuous(check script.Check) bool {
	isBlank := func(text string) bool { return fact.Same(text, "") }
	return check.Kind != script.Value && slices.ContainsFunc(check.Texts, isBlank) ||
		check.Relation == "at least" && strings.Trim(check.Number, "0") == ""
}

// compile has the model word each expectation that is not in plain step form.
// It sees no page, so neither the app's state nor its text can shape a check.
func (p *Planner) compile(ctx context.Context) error {
	var earlier []script.Step
	var unworded []string
	for i, sentence := range p.given {
		for j := range sentence.Steps {
			step := &sentence.Steps[j]
			if step.Action == nil && step.Check == nil && step.Intent != script.ToDo {
				isLast := i == len(p.given)-1 && j == len(sentence.Steps)-1
				err := p.word(ctx, step, newClause(*step, earlier, isLast))
				if why, isUnworded := errors.AsType[halt](err); isUnworded {
					unworded = append(unworded, why.reason)
				} else if err != nil {
					return err
				}
			}
			earlier = append(earlier, *step)
		}
	}
	if len(unworded) > 0 {
		return undecided("%s Nothing was done.", strings.Join(unworded, " "))
	}
	if len(p.given.Checks()) == 0 {
		return undecided("The instructions expect nothing that can be checked; %s.", howToExpect)
	}
	return nil
}

// word asks until the model gives a check that stands for the whole clause.
func (p *Planner) word(ctx context.Context, step *script.Step, c clause) error {
	kinds := c.kinds()
	question := fmt.Sprintf("Sentence: %s\nKinds: %s", c.words, strings.Join(kinds, ", "))
	if len(c.given) > 0 {
		question = fmt.Sprintf("Given earlier: %q\n%s", c.given, question)
	}
	request := llm.Request{Messages: []llm.Message{{Role: llm.System, Text: prompt}, {Role: llm.User, Text: question}},
		Schema: schemaFor(kinds), MaxTokens: replyTokens}
	var problem error
	for range maxAsks {
		began := time.Now()
		reply, err := p.options.Model.Complete(ctx, request)
		p.spend(&journal.ModelCall{Calls: 1, PromptTokens: reply.PromptTokens, CachedTokens: reply.CachedTokens,
			CompletionTokens: reply.CompletionTokens, TookMS: time.Since(began).Milliseconds()})
		if err != nil {
			return err
		}
		var said proposal
		said, problem = readProposal(reply.Text)
		if problem == nil && said.Kind == kindAction && slices.Contains(kinds, kindAction) {
			step.Intent = script.ToDo
			return nil
		}
		if problem == nil {
			step.Check, problem = c.check(said)
		}
		if problem == nil {
			step.Intent = script.ToExpect
			return nil
		}
		request.Temperature = retryTemperature
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Text: reply.Text},
			llm.Message{Role: llm.User, Text: fmt.Sprintf("No: %v. Reply again.", problem)})
	}
	return undecided("The model gave no check for `%s` (%v). Try: %s", c.words, problem, reword(*step))
}

// proposal is a model's reply.
type proposal struct{ Kind, Text, Where string }

func schemaFor(kinds []string) json.RawMessage {
	list, _ := json.Marshal(kinds) // strings always encode
	return fmt.Appendf(nil, `{"type":"object","properties":{"kind":{"type":"string","enum":%s},"text":{"type":"string"},"where":{"type":"string"}},`+
		`"required":["kind","text","where"],"additionalProperties":false}`, list)
}

// readProposal takes the first object with a kind, whatever prose or fence is around it.
func readProposal(text string) (proposal, error) {
	for i, r := range text {
		var said struct {
			Kind, Where string
			// Text is a number where the model takes it for one.
			Text json.RawMessage
		}
		if r != '{' || json.NewDecoder(strings.NewReader(text[i:])).Decode(&said) != nil || said.Kind == "" {
			continue
		}
		words := string(said.Text)
		if words == "null" {
			words = ""
		}
		_ = json.Unmarshal(said.Text, &words) // anything but a string stays as it is written
		return proposal{strings.ToLower(strings.TrimSpace(said.Kind)), strings.TrimSpace(words), strings.TrimSpace(said.Where)}, nil
	}
	return proposal{}, errors.New(`the reply must be one JSON object with "kind", "text" and "where"`)
}
