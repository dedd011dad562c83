package review

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/disintegration/imaging"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*.tmpl"))

const (
	// maxQuestions is how many pages, screens and charts the model is asked about, each.
	maxQuestions = 3
	maxRemarks   = 4
	minRemark    = 20 // bytes
	maxEstimates = 24
	maxBrief     = 4000
	replyTokens  = 500

	remarksSchema  = `{"type":"object","properties":{"remarks":{"type":"array","items":{"type":"string"}}},"required":["remarks"],"additionalProperties":false}`
	estimateSchema = `{"type":"object","properties":{"points":{"type":"array","items":{"type":"object","properties":{"label":{"type":"string"},"value":{"type":"number"}},` +
		`"required":["label","value"],"additionalProperties":false}}},"required":["points"],"additionalProperties":false}`
)

// Critic asks the model about a run that has ended.
type Critic struct {
	// Model is nil for a run without one.
	Model                      *llm.Client
	Reports                    []string
	Persona, ExtraInstructions string
	// TextOnly shows the model no pictures.
	TextOnly bool
	// Note tells whoever is watching what the run is waiting for.
	Note func(text string) error
}

// Reserve is the part of a run's time limit to keep for Comment.
func (c Critic) Reserve(timeout time.Duration) time.Duration {
	if c.Model == nil || !slices.Contains(c.Reports, journal.InsightsReport) && !slices.Contains(c.Reports, journal.UXReport) {
		return 0
	}
	return min(timeout/4, 3*time.Minute)
}

// question asks the model one thing, and puts the answer in the comment.
type question struct {
	comment journal.Comment
	ask     func(context.Context, *journal.Comment) error
}

// Comment gives record each of the model's comments on the run. A model that
// fails is recorded too, and not asked again; errors come only from record and Note.
func (c Critic) Comment(ctx context.Context, run *journal.Run, record func(journal.Record) error) error {
	if c.Model == nil {
		return nil
	}
	questions := c.questions(run)
	if len(questions) > 0 {
		if err := c.Note(fmt.Sprintf("Asking the model %s for the reports.", journal.Count(len(questions), "question"))); err != nil {
			return err
		}
	}
	var failure string
	for _, q := range questions {
		comment := q.comment
		comment.Problem = failure
		if failure == "" {
			switch err := q.ask(ctx, &comment); {
			case err == nil:
			case errors.Is(context.Cause(ctx), context.Canceled):
				comment.Problem, failure = "the run was cancelled", "the run was cancelled"
			case ctx.Err() != nil:
				comment.Problem, failure = "the time limit was reached", "the time limit was reached"
			case errors.Is(err, errUnusable):
				comment.Problem = err.Error()
			default:
				comment.Problem, failure = err.Error(), err.Error()
			}
		}
		if err := record(journal.Record{Comment: &comment}); err != nil {
			return err
		}
	}
	return nil
}

// questions takes turns between the kinds, so that a slow model gets to each.
func (c Critic) questions(run *journal.Run) []question {
	kinds := [][]question{c.onVisit(run), c.onData(run)}
	if !c.TextOnly && c.Model.Vision() {
		kinds = append(kinds, c.onScreens(run), c.onCharts(run))
	}
	var questions []question
	for i := range maxQuestions {
		for _, kind := range kinds {
			if i < len(kind) {
				questions = append(questions, kind[i])
			}
		}
	}
	return questions
}

func (c Critic) onData(run *journal.Run) (questions []question) {
	for _, readings := range run.Review.DataPages() {
		if brief(readings, maxBrief) == "" {
			continue
		}
		questions = append(questions, question{
			comment: journal.Comment{Report: journal.InsightsReport, Screen: readings[0].Screen},
			ask: func(ctx context.Context, comment *journal.Comment) error {
				data := brief(readings, maxBrief)
				err := c.askForRemarks(ctx, comment, prompt{template: "insights.tmpl", Task: run.Start.Task, Page: data})
				if errors.Is(err, llm.ErrContextOverflow) {
					data = brief(readings, maxBrief/4)
					err = c.askForRemarks(ctx, comment, prompt{template: "insights.tmpl", Page: data})
				}
				comment.Remarks, comment.Dropped = grounded(comment.Remarks, data)
				return err
			},
		})
	}
	return questions
}

// onScreens asks about kinds of page from all over the run.
func (c Critic) onScreens(run *journal.Run) (questions []question) {
	var screens []journal.Screen
	shapes := map[string]bool{}
	for _, measurement := range run.Review.Measurements {
		if screen := measurement.Screen; screen.Screenshot != "" && !shapes[urlshape.Of(screen.URL)] {
			screens, shapes[urlshape.Of(screen.URL)] = append(screens, screen), true
		}
	}
	n := min(len(screens), maxQuestions)
	for i := range n {
		screen := screens[i*len(screens)/n]
		questions = append(questions, question{
			comment: journal.Comment{Report: journal.UXReport, Screen: screen},
			ask: func(ctx context.Context, comment *journal.Comment) error {
				jpeg, err := os.ReadFile(filepath.Join(run.Dir, screen.Screenshot))
				if err != nil {
					return err
				}
				return c.askForRemarks(ctx, comment, prompt{template: "ux.tmpl", Task: run.Start.Task, Page: screen.Title, picture: jpeg})
			},
		})
	}
	return questions
}

func (c Critic) onCharts(run *journal.Run) (questions []question) {
	for _, reading := range run.Review.Readings {
		for _, chart := range reading.Datasets {
			if chart.Source == page.FromPicture && chart.Screenshot != "" {
				questions = append(questions, question{
					comment: journal.Comment{Report: journal.InsightsReport, Screen: reading.Screen},
					ask: func(ctx context.Context, comment *journal.Comment) error {
						return c.estimate(ctx, comment, chart, run.Dir)
					},
				})
			}
		}
	}
	return questions
}

func (c Critic) estimate(ctx context.Context, comment *journal.Comment, chart page.Dataset, dir string) error {
	screenshot, err := imaging.Open(filepath.Join(dir, chart.Screenshot))
	if err != nil {
		return err
	}
	const margin = 30 // axis labels and legends are often elements of their own
	box := chart.Box
	area := box.Rectangle().Inset(-margin)
	var jpeg bytes.Buffer
	if err := imaging.Encode(&jpeg, imaging.Crop(screenshot, area), imaging.JPEG); err != nil {
		return err
	}
	var answer struct {
		Points []struct {
			Label string
			Value json.Number
		}
	}
	if err := c.ask(ctx, comment, prompt{template: "chart.tmpl", Page: chart.Title, picture: jpeg.Bytes()},
		estimateSchema, &answer); err != nil {
		return err
	}
	chart.Columns = []string{"", ""}
	for _, point := range answer.Points[:min(len(answer.Points), maxEstimates)] {
		if point.Value != "" && !slices.ContainsFunc(chart.Rows, func(row []string) bool { return row[0] == point.Label }) {
			chart.Rows = append(chart.Rows, []string{point.Label, point.Value.String()})
		}
	}
	if len(chart.Rows) > 1 {
		comment.Estimate = &chart
	}
	return nil
}

// prompt is a template with what fills it.
type prompt struct {
	template                               string
	picture                                []byte
	Persona, ExtraInstructions, Task, Page string
}

var errUnusable = errors.New("its reply was not in the form asked for")

func (c Critic) askForRemarks(ctx context.Context, comment *journal.Comment, p prompt) error {
	var answer struct{ Remarks []string }
	if err := c.ask(ctx, comment, p, remarksSchema, &answer); err != nil {
		return err
	}
	if answer.Remarks == nil {
		return errUnusable
	}
	for _, remark := range answer.Remarks {
		// Small models repeat themselves, and echo a word or two of the page.
		remark = strings.TrimSpace(remark)
		if len(remark) >= minRemark && !slices.Contains(comment.Remarks, remark) && len(comment.Remarks) < maxRemarks {
			comment.Remarks = append(comment.Remarks, remark)
		}
	}
	return nil
}

// ask decodes the first JSON object in the model's reply into answer.
func (c Critic) ask(ctx context.Context, comment *journal.Comment, p prompt, schema string, answer any) error {
	p.Persona, p.ExtraInstructions = c.Persona, c.ExtraInstructions
	p.Page = strings.ReplaceAll(p.Page, "</page", "< /page")
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, p.template, p); err != nil {
		return err
	}
	began := time.Now()
	reply, err := c.Model.Complete(ctx, llm.Request{
		Messages: []llm.Message{{Role: llm.User, Text: text.String(), Image: p.picture}}, Schema: json.RawMessage(schema), MaxTokens: replyTokens,
	})
	if err != nil {
		return err
	}
	comment.Model = &journal.ModelCall{
		Calls:        1,
		PromptTokens: reply.PromptTokens, CachedTokens: reply.CachedTokens,
		CompletionTokens: reply.CompletionTokens, TookMS: time.Since(began).Milliseconds(),
	}
	if p.picture != nil && !c.Model.Vision() {
		return fmt.Errorf("%s takes no pictures", c.Model.Name())
	}
	_, object, _ := strings.Cut(reply.Text, "{")
	// A list that was cut off is good up to its last whole item.
	for end := len(object); end > 0; end = strings.LastIndexAny(object[:end-1], `"}`) + 1 {
		if json.NewDecoder(strings.NewReader("{"+object[:end]+"]}")).Decode(answer) == nil {
			return nil
		}
	}
	return errUnusable
}
