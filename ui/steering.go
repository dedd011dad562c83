package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session/journal"
)

// steeringKeys turns keys into commands for the run.
type steeringKeys struct{ model *model }

// steering is what a run's steering records add up to. The view believes only
// these, never its own keys.
type steering struct {
	paused bool
	// asking is the held write that the run is waiting for an answer about.
	asking string
	// allowed only grows, so a snapshot may share it with the feed.
	allowed []string
	// pausedAtMS is when the latest pause began, and restedMS how long the earlier ones took.
	pausedAtMS, restedMS int64
}

func (s *steering) add(command journal.Steering) {
	if s.paused {
		s.restedMS += command.AtMS - s.pausedAtMS
	}
	s.pausedAtMS = command.AtMS
	switch command.Kind {
	case journal.Pause:
		s.paused = true
	case journal.Resume, journal.StepOnce:
		s.paused, s.asking = command.Kind == journal.StepOnce, ""
	case journal.Asking:
		s.paused, s.asking = true, command.Text
	case journal.Allow:
		s.allowed = append(s.allowed, command.Text)
		if command.Text == s.asking {
			s.paused, s.asking = false, ""
		}
	default:
	}
}

// describe words a command for the steps. It is empty if the header says enough.
func (f *feed) describe(command journal.Steering) string {
	switch command.Kind {
	case journal.Hint:
		return "Hint: " + command.Text
	case journal.FollowUp:
		return "Next task: " + command.Text
	case journal.Asking:
		return "The task needs " + command.Text + ", which was held."
	case journal.Allow:
		return "Allowed " + command.Text
	case journal.Mark:
		return fmt.Sprintf("Marked step %d", command.Step)
	case journal.Yes, journal.No:
		return fmt.Sprintf("Answered %s: %s", command.Kind, f.titles[command.Text])
	case journal.Mute:
		if title, found := f.titles[command.Text]; found {
			return "Muted: " + title
		}
	default:
	}
	return ""
}

// prompt is a command that waits for its text.
type prompt struct {
	label   string
	command journal.Steering
	to      []*tab
	input   textinput.Model
}

func (p *prompt) open() bool { return p.label != "" }

func (t *tab) listens() bool { return t.steer != nil && !t.run.closed }

// listeners are the runs that a key steers: the one in front, or all in the grid.
func (s *steeringKeys) listeners() []*tab {
	return slices.DeleteFunc(slices.Clone(s.model.tabs), func(t *tab) bool { return !t.listens() || !s.model.inGrid && t != s.model.tab })
}

// asker is the run whose question is on the screen, or nil.
func (s *steeringKeys) asker() *tab {
	for _, t := range append([]*tab{s.model.tab}, s.model.tabs...) {
		if t.listens() && t.run.asking != "" && !s.model.stopping {
			return t
		}
	}
	return nil
}

// asked is the run whose open question is on the screen, or nil. One stays there until it is answered, so that a key means what was read.
func (s *steeringKeys) asked() *tab {
	var next *tab
	for _, t := range slices.DeleteFunc(slices.Clone(s.model.tabs), func(t *tab) bool { return !t.listens() || len(t.run.questions) == 0 }) {
		if slices.ContainsFunc(t.run.questions, s.isShown) {
			return t
		}
		next = cmp.Or(next, t)
	}
	if next != nil {
		s.model.shownQuestion = next.run.questions[0].ID
	}
	return next
}

func (s *steeringKeys) isShown(q journal.Question) bool { return q.ID == s.model.shownQuestion }

func send(command journal.Steering, to ...*tab) {
	for _, t := range to {
		if t.listens() {
			t.steer(command)
		}
	}
}

// pressToSteer reports whether the key was one for steering.
func (s *steeringKeys) pressToSteer(msg tea.KeyPressMsg) bool {
	keys, to, asker := s.model.keys, s.listeners(), s.asker()
	switch {
	case asker != nil && key.Matches(msg, keys.allow):
		send(journal.Steering{Kind: journal.Allow, Text: asker.run.asking}, asker)
	case asker != nil && key.Matches(msg, keys.refuse):
		send(journal.Steering{Kind: journal.Resume}, asker)
	case s.asked() != nil && key.Matches(msg, keys.yes, keys.no):
		answer := map[bool]journal.SteeringKind{true: journal.Yes, false: journal.No}[key.Matches(msg, keys.yes)]
		send(journal.Steering{Kind: answer, Text: s.model.shownQuestion}, s.asked())
	case !key.Matches(msg, keys.pause, keys.step, keys.hint, keys.followUp, keys.allow, keys.mark, keys.mute):
		return false
	case len(to) == 0:
		s.model.notice = "Only a run that is still going can be steered."
	case key.Matches(msg, keys.pause) && s.model.inView().paused:
		send(journal.Steering{Kind: journal.Resume}, to...)
	case key.Matches(msg, keys.pause):
		send(journal.Steering{Kind: journal.Pause}, to...)
	case key.Matches(msg, keys.step):
		send(journal.Steering{Kind: journal.StepOnce}, to...)
	case key.Matches(msg, keys.hint):
		s.askForModel("Hint", journal.Hint, to)
	case key.Matches(msg, keys.followUp):
		s.askForModel("Next task", journal.FollowUp, to)
	case key.Matches(msg, keys.mark):
		s.markStep()
	case key.Matches(msg, keys.allow):
		s.allowWrite()
	case s.pickedFinding() == "":
		s.model.notice = "Pick a finding first; then x mutes it."
	default: // a cause has the same id in every persona's run
		send(journal.Steering{Kind: journal.Mute, Text: s.pickedFinding()}, s.model.tabs...)
	}
	return true
}

func (s *steeringKeys) ask(label string, command journal.Steering, to []*tab) {
	input := textinput.New()
	input.Prompt, input.CharLimit = "", maxShown
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; this would start a clipboard program
	style := textinput.StyleState{Text: s.model.theme.Text.Style()}
	input.SetStyles(textinput.Styles{Focused: style, Cursor: textinput.CursorStyle{Color: s.model.theme.Accent.Style().GetForeground()}})
	input.Focus()
	s.model.prompt = prompt{label: label, command: command, to: to, input: input}
}

func (s *steeringKeys) askForModel(label string, kind journal.SteeringKind, to []*tab) {
	to = slices.DeleteFunc(to, func(t *tab) bool { return t.run.start.Model == "" })
	if len(to) == 0 {
		s.model.notice = "Hints and tasks need a model, and this run has none."
		return
	}
	if len(to) > 1 {
		label += " for all"
	}
	s.ask(label, journal.Steering{Kind: kind}, to)
}

func (s *steeringKeys) markStep() {
	if !s.model.listens() {
		s.model.notice = "This persona has finished; pick another."
		return
	}
	n := s.model.run.last.N
	switch r := s.pickedRow().(type) {
	case stepRow:
		n = r.n
	case alertRow:
		n = r.finding.Step
	case proofRow:
		n = r.finding.Step
	}
	s.ask(fmt.Sprintf("Mark step %d", n), journal.Steering{Kind: journal.Mark, Step: n}, []*tab{s.model.tab})
}

// allowWrite lets through only a write that is picked, and so in plain view.
// Otherwise it picks the latest, for the next press.
func (s *steeringKeys) allowWrite() {
	if write := s.pickedWrite(); write != "" {
		send(journal.Steering{Kind: journal.Allow, Text: write}, s.model.tab)
		return
	}
	for i, r := range slices.Backward(s.model.lists[coveragePane].rows) {
		if write := r.(coverageRow).write; write != "" && !slices.Contains(s.model.run.allowed, write) {
			s.model.inGrid = false
			s.model.setFocus(coveragePane)
			s.model.focusedList().pick(i)
			s.model.notice = "Press a again to let " + Clean(write) + " reach the server."
			return
		}
	}
	s.model.notice = "No write is being held."
}

func (s *steeringKeys) pickedRow() row {
	if l := s.model.focusedList(); l.picked && !s.model.inGrid {
		return l.rows[l.cursor]
	}
	return nil
}

func (s *steeringKeys) pickedWrite() string {
	if r, ok := s.pickedRow().(coverageRow); ok && !slices.Contains(s.model.run.allowed, r.write) {
		return r.write
	}
	return ""
}

func (s *steeringKeys) pickedFinding() string {
	if r, ok := s.pickedRow().(interface{ id() string }); ok {
		return r.id()
	}
	return ""
}

const promptKeys = "enter sends · esc cancels"

func (s *steeringKeys) typeInPrompt(msg tea.Msg) tea.Cmd {
	p := &s.model.prompt
	press, _ := msg.(tea.KeyPressMsg)
	switch {
	case !p.open():
	case press.Code == tea.KeyEnter:
		p.command.Text = strings.TrimSpace(p.input.Value())
		if p.command.Text != "" || p.command.Kind == journal.Mark {
			send(p.command, p.to...)
		}
		*p = prompt{}
	case press.Code == tea.KeyEscape:
		*p = prompt{}
	default:
		var cmd tea.Cmd
		p.input.SetWidth(max(s.model.size.X-len(p.label)-ansi.StringWidth(promptKeys)-len("        "), 1))
		p.input, cmd = p.input.Update(msg)
		return cmd
	}
	return nil
}

// question is the line that takes the footer's place while something waits for
// the user. It is empty otherwise.
func (s *steeringKeys) question() string {
	theme, width := s.model.theme, s.model.size.X-2
	switch asker := s.asker(); {
	case s.model.prompt.open():
		return Spread(theme.Accent.Badge(s.model.prompt.label)+" "+s.model.prompt.input.View(), theme.Muted.Paint(promptKeys), width)
	case asker != nil:
		who := "The task"
		if s.model.isGroup() {
			who = ansi.Truncate(asker.name, width/5, "…")
		}
		answers := theme.Text.Bold("a") + theme.Muted.Paint(" allow") +
			s.model.bars.dot() + theme.Text.Bold("n") + theme.Muted.Paint(" keep holding")
		return Spread(theme.Major.Badge(who+" needs a write")+" "+theme.Text.Bold(Clean(asker.run.asking)), answers, width)
	case s.model.notice != "":
		return theme.Minor.Paint(s.model.notice)
	case s.asked() != nil:
		questions := s.asked().run.questions
		answers := theme.Text.Bold("y") + theme.Muted.Paint(" yes") + s.model.bars.dot() + theme.Text.Bold("n") + theme.Muted.Paint(" no")
		return Spread(theme.Minor.Badge("?")+" "+theme.Text.Bold(Clean(questions[slices.IndexFunc(questions, s.isShown)].Text)), answers, width)
	}
	return ""
}
