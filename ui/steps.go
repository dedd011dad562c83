package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

const (
	// stepIndent is the width of the column of step numbers.
	stepIndent = 5
	// openLines is how many lines one text may take in an open row.
	openLines = 8
	maxHeld   = 3
	// roomySteps is the width from which a step's first line has its time beside its page.
	roomySteps = 60
)

// stepRow is a step, cut down to what is shown of it.
type stepRow struct {
	shot
	// aim is the page before the step with its target, if the page after it does not show that.
	aim                                        shot
	n, lane                                    int
	action, page, thought, result, nudge, cost string
	held                                       []string
	tookMS                                     int64
	failed, changed                            bool
}

func newStepRow(step journal.Step, at shot, start string, lane int) stepRow {
	if step.Action.Kind == page.Navigate {
		step.Action.Text = shortURL(step.Action.Text, start)
	}
	r := stepRow{
		shot: at, n: step.N, lane: lane, action: Clean(step.Action.String()), thought: Clean(step.Thought), result: Clean(step.Result),
		page: shortURL(step.URL, start), tookMS: step.TookMS, failed: step.Failed, changed: step.Changed,
	}
	if call := step.Model; call != nil {
		r.nudge = Clean(call.Nudge)
		r.cost = fmt.Sprintf("%s · %s in, %s out", took(call.TookMS), compact(call.PromptTokens), compact(call.CompletionTokens))
		if call.Strategy != "" {
			r.cost = Clean(call.Strategy) + " · " + r.cost
		}
	}
	for _, event := range step.Events {
		if event.Kind == page.WriteHeld && len(r.held) < maxHeld {
			r.held = append(r.held, "held "+Clean(event.Text))
		}
	}
	return r
}

func (r stepRow) lines(theme themes.Theme, width int, open bool) []string {
	limit := func(closed int) int {
		if open {
			return openLines
		}
		return closed
	}
	verbColour, resultColour, resultSign := theme.Accent, theme.Muted, "→"
	if r.failed { // not in red, which is for the app's faults
		verbColour, resultColour, resultSign = theme.Muted, theme.Minor, "✗"
	} else if !r.changed {
		verbColour = theme.Muted
	}

	var timing string
	switch page := theme.Link.Paint(tail(strings.SplitN(r.page, "?", 2)[0], width/4)); {
	case open:
		timing = theme.Muted.Paint(took(r.tookMS))
	case width >= roomySteps:
		timing = page + theme.Muted.Paint(fmt.Sprintf("%6s", took(r.tookMS)))
	default:
		timing = page
	}
	timing += laneTag(theme, r.lane)
	number := fmt.Sprintf("%*d ", stepIndent-1, r.n)
	action := Wrap(r.action, width-len(number)-ansi.StringWidth(timing)-1, openLines)
	if !open {
		action = []string{r.action}
	}
	verb, rest, _ := strings.Cut(action[0], " ")
	lines := []string{Spread(theme.Muted.Paint(number)+verbColour.Bold(verb)+" "+theme.Text.Paint(rest), timing, width)}
	for _, line := range action[1:] {
		lines = append(lines, spaces(stepIndent)+theme.Text.Paint(line))
	}

	add := func(colour themes.Colour, sign, text string, limit int) {
		lines = append(lines, signed(colour, stepIndent, sign, text, width, limit)...)
	}
	if open {
		add(theme.Link, "@", r.page, 2)
	}
	add(theme.Minor, "!", r.nudge, limit(2))
	if open || r.cost != "" { // the explorer's reasons only repeat its next step
		add(theme.Thought, "“", r.thought, limit(3))
	}
	add(resultColour, resultSign, r.result, limit(1))
	for _, held := range r.held {
		add(theme.Minor, heldSign, held, limit(1))
	}
	add(theme.Muted, "·", r.cost, limit(1))
	return lines
}

// signed wraps text in a column behind its sign. Empty text takes no line.
func signed(colour themes.Colour, indent int, sign, text string, width, limit int) []string {
	if text == "" {
		return nil
	}
	lines := []string{text}
	if limit > 1 {
		lines = Wrap(text, width-indent-2, limit)
	}
	for i, line := range lines {
		lines[i], sign = spaces(indent)+colour.Paint(sign+" "+line), " "
	}
	return lines
}

// remarkRow is something said about the whole run.
type remarkRow struct {
	shot
	text string
}

func (r remarkRow) lines(theme themes.Theme, width int, _ bool) []string {
	if r.text == "" {
		return []string{""}
	}
	return signed(theme.Link, stepIndent-2, "●", r.text, width, openLines)
}

// alertRow is a finding at its place among the steps.
type alertRow struct{ findingRow }

func (r alertRow) lines(theme themes.Theme, width int, _ bool) []string {
	return signed(theme.Severity(r.finding.Severity), stepIndent, findingSign,
		Clean(string(r.finding.Severity)+": "+r.finding.Title), width, 2)
}

// logRow is a row of the steps, which a card of the grid shows in one line.
type logRow interface {
	gist(theme themes.Theme) string
}

func (r stepRow) gist(theme themes.Theme) string {
	verb, rest, _ := strings.Cut(r.action, " ")
	colour := theme.Accent
	if r.failed || !r.changed {
		colour = theme.Muted
	}
	// A card is narrow, and a control's name says more than its role.
	if quote := strings.IndexByte(rest, '"'); quote > 0 {
		rest = rest[quote:]
	}
	return colour.Bold(verb) + " " + theme.Text.Paint(rest)
}

func (r remarkRow) gist(theme themes.Theme) string { return theme.Link.Paint("● " + r.text) }

func (r alertRow) gist(theme themes.Theme) string {
	return theme.Severity(r.finding.Severity).Paint(findingSign + " " + Clean(r.finding.Title))
}
