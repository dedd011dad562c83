package agent

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/peruse/peruse/internal/reply"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*.tmpl"))

const (
	// A reply gets few tokens, so that a rambling one ends soon, until one needs more.
	shortReply, longReply = 300, 1200
	// retryTemperature keeps a model that is asked again from saying the same.
	retryTemperature = 0.5
	// maxReminder is the longest task that is repeated after the page, where a small model heeds it best.
	maxReminder = 400
	// minText is the page text below which a prompt is not worth sending.
	minText = 150
)

// budget is how much a prompt and its reply may hold.
type budget struct {
	// controls is 0 for all; text is in characters.
	controls, text, steps, replyTokens int
	noPicture                          bool
}

func fullBudget(maxElements int) budget {
	return budget{controls: maxElements, text: 3000, steps: 40, replyTokens: shortReply}
}

// halved gives the budget to try after an overflow. The picture goes at the second.
func (b budget) halved(listed int) budget {
	return budget{
		controls: max(listed/2, 10), text: b.text / 2, steps: max(b.steps/2, 4), replyTokens: shortReply,
		noPicture: b.text < fullBudget(0).text,
	}
}

// question is what the model is asked for. The zero value is its next action.
type question struct {
	order  string
	schema []byte
	tokens int
	// controls, if set, are all that it is about.
	controls []page.Control
}

// ask calls the model, with a smaller prompt for the rest of the run if it must.
func (p *Planner) ask(ctx context.Context, turn plan.Turn, call *journal.ModelCall, asked question, again bool) (llm.Reply, error) {
	var content *page.Content
	if turn.Content != nil {
		content, _ = turn.Content(ctx) // a page whose content cannot be read still has its text
	}
	for {
		listed := asked.controls
		if listed == nil {
			listed = p.list(turn.Page)
		}
		request, err := p.request(ctx, turn, p.pageData(turn, content, listed), listed, asked)
		if err != nil {
			return llm.Reply{}, err
		}
		if again {
			request.Temperature = retryTemperature
		}
		began := time.Now()
		answer, err := p.model.Complete(ctx, request)
		call.TookMS += time.Since(began).Milliseconds()
		if errors.Is(err, llm.ErrContextOverflow) && p.budget.text/2 >= minText {
			p.budget = p.budget.halved(len(listed))
			continue
		}
		call.Calls++
		call.PromptTokens += answer.PromptTokens
		call.CachedTokens += answer.CachedTokens
		call.CompletionTokens += answer.CompletionTokens
		if answer.Truncated {
			p.budget.replyTokens = longReply
		}
		return answer, err
	}
}

// request puts what never changes first, then what only grows, then the page,
// so that the server can reuse its work on all but the last.
func (p *Planner) request(ctx context.Context, turn plan.Turn, told pageData, listed []page.Control, asked question) (llm.Request, error) {
	sees := p.sees()
	p.history.compact(p.budget.steps)
	system, systemErr := render("system.tmpl", systemData{p.options, reply.Example, sees})
	task, taskErr := render("task.tmpl", taskData{p.options.Task, p.options.Schema.String(), p.earlier, p.history.lines()})
	told.Order = asked.order
	if asked.order == "" {
		told.Screens = p.atlas.offer(turn.Page, listed)
		for _, f := range p.forms(turn.Page, listed) {
			told.Forms = append(told.Forms, firstListed(f, listed))
		}
	} else if asked.controls != nil {
		told.LeftOut, told.Scroll, told.Unexplored = "", "", nil
	}
	page, pageErr := render("page.tmpl", told)
	if err := errors.Join(systemErr, taskErr, pageErr); err != nil {
		return llm.Request{}, fmt.Errorf("writing the prompt: %w", err)
	}
	last := llm.Message{Role: llm.User, Text: page}
	if sees && turn.Screenshot != nil && (asked.controls == nil || turn.Page.ShowsGraphics) {
		// A page that cannot be pictured just now can still be read.
		if screenshot, err := turn.Screenshot(ctx); err == nil {
			last.Image, _ = drawNumbers(screenshot, listed, p.shrinkFor(turn, listed, told))
		}
	}
	request := llm.Request{
		Messages:  []llm.Message{{Role: llm.System, Text: system}, {Role: llm.User, Text: task, Grows: true}, last},
		Schema:    p.schemaFor(turn.Page, listed, sees, len(told.Forms) > 0),
		MaxTokens: p.budget.replyTokens,
	}
	if asked.order != "" {
		request.Schema, request.MaxTokens = asked.schema, asked.tokens
	}
	return request, nil
}

func (p *Planner) sees() bool { return !p.options.TextOnly && !p.budget.noPicture && p.model.Vision() }

type systemData struct {
	Options
	Example string
	Picture bool
}

type taskData struct {
	Task, Schema   string
	Earlier, Steps []string
}

type pageData struct {
	Heading, LeftOut, Scroll, Task, Order          string
	Tabs, Text, Controls, Notes, Unexplored, Files []string
	Screens                                        []string
	// Forms has the number of a field of each.
	Forms []int
}

func render[T systemData | taskData | pageData](name string, data T) (string, error) {
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name, data)
	return strings.TrimSpace(text.String()), err
}

func (p *Planner) pageData(turn plan.Turn, content *page.Content, listed []page.Control) pageData {
	page := turn.Page
	data := pageData{
		Heading:  quote(page.Title, maxName) + " at " + plain(page.URL, maxURL),
		Text:     excerpt(page, p.before, content, p.options.Task, p.budget.text),
		Controls: p.describe(page, listed),
		LeftOut:  p.leftOut(page, listed),
		Notes:    slices.Concat(p.hints, p.notes),
	}
	for _, name := range p.files() {
		data.Files = append(data.Files, quote(name, maxDetail))
	}
	if page.Status >= 400 {
		data.Heading += fmt.Sprintf(" (HTTP %d)", page.Status)
	}
	for _, link := range turn.Unexplored {
		data.Unexplored = append(data.Unexplored, quote(link.Name, maxName)+" at "+plain(link.Href, maxURL))
	}
	for i, tab := range page.Tabs {
		line := fmt.Sprintf("Tab %d: %s", i+1, plain(tab.URL, maxURL))
		if tab.Active {
			line += " (this one)"
		}
		data.Tabs = append(data.Tabs, line)
	}
	switch {
	case page.Above > 0 && page.Below > 0:
		data.Scroll = "above and below"
	case page.Above > 0:
		data.Scroll = "above"
	case page.Below > 0:
		data.Scroll = "below"
	}
	if len(p.options.Task) <= maxReminder {
		data.Task = p.options.Task
	}
	return data
}

// schemaFor allows the listed controls, and the verbs that have a use on the
// page. Where that would cost the server its cache, it allows all on every page.
func (p *Planner) schemaFor(current *page.Page, listed []page.Control, sees, hasForm bool) []byte {
	isSteady := p.model.CachesSchema()
	ids := []int{}
	for _, c := range listed {
		if !slices.Contains(p.deadEnds, c.ID) {
			ids = append(ids, c.ID)
		}
	}
	ids = append(ids, p.atlas.ids()...)
	verbs := []reply.Verb{reply.Key, reply.Scroll, reply.Navigate, reply.Back, reply.Wait, reply.Done, reply.Fail}
	if isSteady || len(current.Controls)+len(p.atlas.offered) > 0 || sees {
		verbs = append(verbs, reply.Click, reply.DoubleClick, reply.Hover, reply.Drag, reply.Select, reply.Check, reply.Uncheck, reply.Upload)
	}
	if isSteady || slices.ContainsFunc(current.Controls, func(c page.Control) bool { return c.Editable() || isList(c) }) {
		verbs = append(verbs, reply.Type)
	}
	if isSteady && !p.options.Stepwise || hasForm {
		verbs = append(verbs, reply.FillForm)
	}
	if isSteady || len(current.Tabs) > 1 {
		verbs = append(verbs, reply.SwitchTab)
	}
	if isSteady {
		ids = nil
	}
	return reply.Schema(verbs, ids)
}
