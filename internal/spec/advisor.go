package spec

import (
	"cmp"
	"context"
	_ "embed" // for the prompts
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

//go:embed prompts.tmpl
var promptFile string

var prompts = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(promptFile)) })

// What a prompt and a reply may hold, for a small model.
const (
	longestSentence, longestScreen = 600, 2500
	mostScreens, mostLines         = 8, 5
	mostSteps                      = 12
	replyTokens                    = 400
)

// Advisor asks the model. Once a call has failed it makes no more. It is safe for concurrent use.
type Advisor struct {
	Model *llm.Client

	mu     sync.Mutex
	spent  journal.ModelCall
	failed error
}

// Spent is what the calls so far have cost, or nil.
func (a *Advisor) Spent() *journal.ModelCall {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return new(a.spent)
}

// prompt fills a template. Data is from the spec or the app.
type prompt struct {
	Subject, Under string
	Data, Choices  string
}

var errUnusable = errors.New("its reply was not in the form asked for")

// ask decodes the first object in the reply into answer. properties are those of its schema, in the order of the prompt.
func (a *Advisor) ask(ctx context.Context, name string, p prompt, answer any, properties ...property) error {
	a.mu.Lock()
	failed := a.failed
	a.mu.Unlock()
	if failed != nil {
		return failed
	}
	var text strings.Builder
	p.Subject, p.Under, p.Data = brief(p.Subject), brief(p.Under), agent.Fence(strings.TrimSpace(p.Data))
	if err := prompts().ExecuteTemplate(&text, name, p); err != nil {
		return err
	}
	began := time.Now()
	reply, err := a.Model.Complete(ctx, llm.Request{
		Messages: []llm.Message{{Role: llm.User, Text: text.String()}}, Schema: schemaOf(properties), MaxTokens: replyTokens})
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spent.Calls++
	a.spent.PromptTokens += reply.PromptTokens
	a.spent.CompletionTokens += reply.CompletionTokens
	a.spent.TookMS += time.Since(began).Milliseconds()
	if err != nil {
		if !errors.Is(err, llm.ErrContextOverflow) {
			a.failed = err
		}
		return err
	}
	if _, object, found := strings.Cut(reply.Text, "{"); !found || json.NewDecoder(strings.NewReader("{"+object)).Decode(answer) != nil {
		return errUnusable
	}
	return nil
}

func brief(text string) string { return agent.Inert(inert.Cut(inert.Line(text), longestSentence)) }

// property is a key of a reply, with its schema.
type property struct{ key, schema string }

func oneOf(key string, choices ...string) property {
	return property{key, `{"type":"string","enum":[` + strings.Join(quoted(choices), ",") + `]}`}
}

func listOf(item property) property {
	return property{item.key, `{"type":"array","items":` + cmp.Or(item.schema, `{"type":"string"}`) + `}`}
}

func schemaOf(properties []property) json.RawMessage {
	var keys, members []string
	for _, p := range properties {
		keys, members = append(keys, strconv.Quote(p.key)), append(members, strconv.Quote(p.key)+":"+p.schema)
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(members, ","), strings.Join(keys, ","))
}

// lettered lists items as "S1. …", and gives their labels. A label is no number, so that a model writes it as a string.
func lettered[T any](letter string, items []T, words func(T) string) (list string, labels []string) {
	for i, item := range items {
		labels = append(labels, letter+strconv.Itoa(i+1))
		list += labels[i] + ". " + brief(words(item)) + "\n"
	}
	return list, labels
}

func textOf(r Requirement) string { return r.Text }

// pick gives the indexes of the sentences that state a requirement, and whether a model has read them.
func (a *Advisor) pick(ctx context.Context, sentences []Requirement) (picked []int, isRead bool) {
	var reply struct{ Sentences *[]string }
	list, labels := lettered("S", sentences, textOf)
	if a == nil || a.ask(ctx, "pick", prompt{Data: list}, &reply, listOf(oneOf("sentences", labels...))) != nil || reply.Sentences == nil {
		return nil, false
	}
	for _, label := range *reply.Sentences {
		picked = append(picked, slices.Index(labels, label))
	}
	return picked, true
}

// split gives the requirements of one sentence, which is the only one unless the model's parts add up to it.
func (a *Advisor) split(ctx context.Context, sentence string) []string {
	var reply struct{ Parts []string }
	if !strings.Contains(sentence, ",") && !strings.Contains(sentence, " and ") ||
		a.ask(ctx, "split", prompt{Subject: sentence}, &reply, listOf(property{key: "parts"})) != nil ||
		len(reply.Parts) > mostParts || !isSplitOf(reply.Parts, sentence) {
		return []string{sentence}
	}
	for i, part := range reply.Parts {
		reply.Parts[i] = inert.Line(part)
	}
	return slices.Compact(reply.Parts)
}

// nearest lists the screens that share the most words with a claim.
func (m Map) nearest(c claim) Map {
	closeness := map[int]int{}
	for _, screen := range m {
		closeness[screen.N] = shared(c.topics, topicsOf(nameOf(screen))) + shared(c.topics, topicsOf(describe(screen, map[string]bool{}, briefly)))
	}
	near := m.byWay()
	slices.SortStableFunc(near, func(a, b journal.Sketch) int { return cmp.Compare(closeness[b.N], closeness[a.N]) })
	return first(near, mostScreens)
}

// choice is the model's way to a requirement. Each part may be unset.
type choice struct {
	experiment *experiment
	screen     *journal.Sketch
	isMissing  bool
}

func (a *Advisor) choose(ctx context.Context, r Requirement, experiments []experiment, screens Map) (chosen choice, _ error) {
	const other, missing = "other", "missing"
	places, placeLabels := lettered("P", screens, func(screen journal.Sketch) string {
		// Links are much the same on each page.
		controls := slices.DeleteFunc(controlsOf(screen), func(c journal.SketchedControl) bool { return c.Role == "link" || c.Name+c.Icon == "" })
		names := slices.Compact(namesOf(controls))
		return nameOf(screen) + ": " + inert.Cut(strings.Join(names, ", "), longestSentence/2)
	})
	tests, testLabels := lettered("T", experiments, func(e experiment) string { return "On " + nameOf(e.screen) + ", " + e.what })
	var reply struct{ Page, Test string }
	err := a.ask(ctx, "choose", prompt{Subject: r.Text, Under: r.heading + " " + r.lead, Data: places, Choices: tests}, &reply,
		oneOf("page", append(placeLabels, "none")...), oneOf("test", append(testLabels, other, missing)...))
	if i := slices.Index(placeLabels, reply.Page); i >= 0 {
		chosen.screen = &screens[i]
	}
	if i := slices.Index(testLabels, reply.Test); i >= 0 {
		chosen.experiment = &experiments[i]
	} else if err == nil && reply.Test != other && reply.Test != missing {
		err = errUnusable
	}
	chosen.isMissing = reply.Test == missing
	return chosen, err
}

// write has the model word steps for a screen. They open no address, which could only be made up.
func (a *Advisor) write(ctx context.Context, r Requirement, screen journal.Sketch) (steps []string, _ error) {
	var reply struct{ Steps []string }
	told := describe(screen, map[string]bool{}, briefly)
	_, told, _ = strings.Cut(told, "\n") // the way there is not the model's business
	err := a.ask(ctx, "write", prompt{Subject: r.Text, Data: inert.Cut(told, longestScreen)}, &reply, listOf(property{key: "steps"}))
	if err != nil || len(reply.Steps) == 0 || len(reply.Steps) > mostSteps {
		return nil, cmp.Or(err, errUnusable)
	}
	for _, line := range reply.Steps {
		step, isPlain := script.Line(line)
		if !isPlain || step.Action != nil && step.Action.Kind == page.Navigate || strings.Contains(line, "{{") {
			return nil, fmt.Errorf("`%s` is no step that it may take", inert.Cut(inert.Line(line), longestName))
		}
		steps = append(steps, step.String())
	}
	return steps, nil
}

// Answer has the model answer a question by a line of the spec that is about the same things. It is nil if there is none.
func (a *Advisor) Answer(ctx context.Context, d Document, question string) *journal.SpecAnswer {
	const allowed, forbidden, leastShared = "allowed", "forbidden", 2
	fact, _, _ := strings.Cut(question, ". Should")
	near := func(line Requirement) int { return shared(topicsOf(fact), topicsOf(line.lead, line.Text)) }
	lines := slices.DeleteFunc(slices.Concat(d.Items, d.prose), func(line Requirement) bool { return near(line) < leastShared })
	slices.SortStableFunc(lines, func(a, b Requirement) int { return cmp.Compare(near(b), near(a)) })
	list, labels := lettered("L", first(lines, mostLines), textOf)
	var reply struct{ Line, Says string }
	if a == nil || len(lines) == 0 || a.ask(ctx, "answer", prompt{Subject: fact, Data: list}, &reply,
		oneOf("line", append(labels, "none")...), oneOf("says", allowed, forbidden, "nothing")) != nil {
		return nil
	}
	if i := slices.Index(labels, reply.Line); i >= 0 && (reply.Says == allowed || reply.Says == forbidden) {
		return &journal.SpecAnswer{Meant: reply.Says == allowed, Quote: lines[i].Text}
	}
	return nil
}
