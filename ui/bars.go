package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// bars draws what stands above and below the panes.
type bars struct{ model *model }

// maxNotes is how many notes stay in the header of a window that is tallFrom rows high. The steps and the summary have them all.
const maxNotes, tallFrom = 2, 30

func (b *bars) header() []string {
	theme, start, width := b.model.theme, b.model.inView().start, b.model.size.X-1
	model := theme.Muted.Paint("no model")
	if start.Model != "" {
		model = theme.Thought.Paint(ansi.Truncate(Clean(start.Model), width/3, "…"))
	}
	if start.AllowWrites {
		model = theme.Major.Paint("writes allowed") + b.dot() + model
	}
	if start.OwnWrites {
		model = theme.Minor.Paint("own writes") + b.dot() + model
	}
	command := Clean(start.Command)
	if b.model.isGroup() {
		command = "focus group"
	}
	if b.model.player != nil {
		command = "replay of " + command
	}
	lines := []string{
		Spread(" "+theme.Accent.Badge("peruse")+" "+theme.Text.Bold(command)+" "+theme.Link.Paint(Clean(start.URL)), model, width),
		b.progressLine(width),
	}
	if b.showsShelves() {
		lines = append(lines, b.model.reader.personaTabs(theme, b.model.size.X))
	}
	if b.model.reading || b.model.helping {
		return lines
	}
	if b.model.isGroup() {
		lines = append(lines, Fit(strings.Join(b.model.tabLabels(), ""), b.model.size.X))
	}
	for _, fact := range b.facts() {
		lines = append(lines, Fit(" "+theme.Muted.Paint(fact.label)+" "+theme.Text.Paint(Clean(fact.text)), width))
	}
	return lines
}

// headerHeight is len(m.header()), without the cost of drawing it.
func (b *bars) headerHeight() int {
	switch {
	case b.showsShelves():
		return tabRow + 1
	case b.model.reading || b.model.helping:
		return tabRow
	case b.model.isGroup():
		return tabRow + 1 + len(b.facts())
	}
	return tabRow + len(b.facts())
}

func (b *bars) showsShelves() bool {
	return b.model.reading && !b.model.helping && len(b.model.reader.shelves) > 1
}

type fact struct{ label, text string }

// facts are the caveat, the task and notes. They are the same on every tab, which keeps the
// panes still, and a group has room for fewer.
func (b *bars) facts() []fact {
	var facts []fact
	start, notes := b.model.all.start, maxNotes
	if b.model.all.caveat != "" {
		facts = append(facts, fact{"no pass", b.model.all.caveat})
	}
	if start.Task != "" {
		facts = append(facts, fact{"task", start.Task})
	}
	if b.model.size.Y < tallFrom {
		notes = 1
	}
	if b.model.isGroup() {
		notes = max(0, 1-len(facts))
	}
	for _, note := range start.Notes[:min(len(start.Notes), notes)] {
		facts = append(facts, fact{"note", note})
	}
	return facts
}

func (b *bars) dot() string { return b.model.theme.Border.Paint(" · ") }

// barCells gives the bar the room that the counts leave. A replay's bar is also
// its scrubber, and gets more.
func (b *bars) barCells() int {
	const leastBar, mostBar, countsRoom = 6, 40, 75
	if b.model.player != nil {
		return max(b.model.size.X/2-stateWidth, b.model.size.X/3, leastBar)
	}
	return min(max(b.model.size.X-countsRoom, leastBar), mostBar)
}

func (b *bars) progressLine(width int) string {
	theme, run := b.model.theme, b.model.inView()
	timing := clock(run.spent(b.model.now))
	if run.start.TimeoutMS > 0 {
		timing += "/" + clock(time.Duration(run.start.TimeoutMS)*time.Millisecond)
	}
	cells := b.barCells()
	done := int(run.progress(b.model.now) * float64(cells))
	bar := theme.Accent.Paint(strings.Repeat("━", done)) + theme.Border.Paint(strings.Repeat("─", cells-done))
	left := " " + b.status(run, true) + " " + bar + " " + theme.Muted.Paint(timing)
	if b.model.player != nil {
		left = b.model.replay.timeline()
	}

	count := func(text string) string {
		number, noun, _ := strings.Cut(text, " ")
		return theme.Text.Bold(number) + " " + theme.Muted.Paint(noun)
	}
	counts := []string{count(journal.Count(run.last.N, "step")), count(journal.Count(len(run.urls), "page"))}
	if b.model.inGrid {
		counts = slices.Insert(counts, 0, count(journal.Count(len(run.findings), "finding")))
	}
	if len(run.writes) > 0 {
		counts = append(counts, theme.Minor.Bold(fmt.Sprint(len(run.writes)))+theme.Minor.Paint(" held"))
	}
	if run.sent > 0 {
		counts = append(counts, count(fmt.Sprint(run.sent, " sent")))
	}
	if run.unjudged > 0 {
		counts = append(counts, count(fmt.Sprint(run.unjudged, " unjudged")))
	}
	if run.modelCalls > 0 {
		counts = append(counts, count(compact(run.tokens)+" tokens"))
	}
	if run.last.Untried > 0 {
		counts = append(counts, count(compact(run.last.Untried)+" untried"))
	}
	return Spread(left, joinWithin(counts, b.dot(), width-ansi.StringWidth(left)-1), width)
}

// joinWithin joins as many of the first parts as fit in width.
func joinWithin(parts []string, separator string, width int) string {
	for len(parts) > 0 && ansi.StringWidth(strings.Join(parts, separator)) > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, separator)
}

// status is a sign for the state of a run, and its word too if worded.
func (b *bars) status(run snapshot, worded bool) string {
	theme := b.model.theme
	say := func(colour themes.Colour, sign, word string) string {
		if worded {
			sign += " " + word
		}
		return colour.Bold(sign)
	}
	frames := spinner.MiniDot.Frames
	wheel := frames[int(run.elapsed(b.model.now).Abs()/frameEvery)%len(frames)]
	switch {
	case !run.closed && b.model.stopping:
		return say(theme.Minor, wheel, "stopping")
	case !run.closed && run.asking != "":
		return say(theme.Major, "?", "asking")
	case !run.closed && run.proving:
		return say(theme.Good, wheel, "proving")
	case !run.closed && run.paused:
		return say(theme.Minor, "‖", "paused")
	case !run.closed:
		return say(theme.Good, wheel, "running")
	case run.end == nil:
		return say(theme.Critical, "✗", "unfinished")
	case run.caveat != "" && run.end.Status != journal.Cancelled && run.end.Status != journal.Failed:
		return say(theme.Major, "!", "no pass")
	}
	return cmp.Or(map[journal.Status]string{
		journal.Completed: say(theme.Good, "●", "finished"),
		journal.MaxSteps:  say(theme.Good, "●", "step limit"),
		journal.Timeout:   say(theme.Good, "●", "time limit"),
		journal.Cancelled: say(theme.Minor, "■", "stopped"),
		journal.Stuck:     say(theme.Critical, "✗", "stuck"),
	}[run.end.Status], say(theme.Critical, "✗", "failed"))
}

func (b *bars) severityCounts(findings []journal.Finding) string {
	counts := journal.BySeverity(findings)
	var text string
	for _, severity := range journal.Severities() {
		if counts[severity] > 0 {
			text += "  " + b.model.theme.Severity(severity).Paint(fmt.Sprintf("%d %s", counts[severity], severity))
		}
	}
	return text
}

// footer names the keys that matter now, the most needed first.
func (b *bars) footer() string {
	var hints []string
	hint := func(when bool, key, meaning string) {
		if when {
			hints = append(hints, b.model.theme.Text.Bold(key)+" "+b.model.theme.Muted.Paint(meaning))
		}
	}
	if b.model.helping {
		hint(true, "any key", "closes the help")
		return " " + hints[0]
	}
	if b.model.reading {
		return b.model.readerFooter()
	}
	if b.model.review.isOpen {
		return b.model.review.footer()
	}
	if line := b.model.steering.question(); line != "" {
		return Fit(" "+line, b.model.size.X-1)
	}
	panes, grid := !b.model.inGrid, b.model.inGrid
	hint(!b.model.over() && !b.model.stopping, "q", "stop")
	hint(b.model.over() || b.model.stopping, "q", "quit")
	for pair := range slices.Chunk(b.model.actions.hints(), 2) {
		hint(true, pair[0], pair[1])
	}
	if b.model.player != nil {
		hint(b.model.player.playing, "space", "pause")
		hint(!b.model.player.playing, "space", "play")
		hint(true, "< >", "scrub")
		hint(true, "- +", "speed")
		hint(len(b.model.player.findings) > 0, "n", "finding")
	}
	hint(b.model.reader.ready(), "r", "reports")
	hint(b.model.review.exists(), "c", "changes")
	steering := len(b.model.steering.listeners()) > 0
	hint(steering && !b.model.inView().paused, "p", "pause")
	hint(steering && b.model.inView().paused, "p", "go on")
	hint(steering && b.model.inView().paused, "s", "step")
	hint(steering && panes && b.model.steering.pickedWrite() != "", "a", "allow")
	hint(steering && panes && b.model.steering.pickedFinding() != "", "x", "mute")
	hint(steering && b.model.run.start.Model != "", "i", "hint")
	hint(steering && panes, "m", "mark")
	member := map[bool]string{true: "build", false: "persona"}[b.model.tabs[0].name == OldBuild]
	hint(grid, "←→", member)
	hint(grid, "enter", "open")
	hint(panes && b.model.isGroup(), "0", "all")
	hint(panes && b.model.isGroup(), "[ ]", member)
	hint(panes && b.model.zoomed, "esc", "unzoom")
	hint(panes && !b.model.zoomed && b.model.focusedList().picked, "esc", "follow")
	hint(panes, "tab", "pane")
	hint(panes, "↑↓", "pick")
	hint(panes, "v", strings.ToLower(b.model.facet.next().String()))
	hint(panes && !b.model.zoomed, "z", "zoom")
	hint(panes && b.model.layout[mapPane].Empty() && !b.model.zoomed, "4", "map")
	hint(panes && b.model.layout[coveragePane].Empty() && !b.model.zoomed, "5", "left alone")
	help := b.model.theme.Text.Bold("?") + " " + b.model.theme.Muted.Paint("help")
	return Spread(" "+joinWithin(hints, b.dot(), b.model.size.X-ansi.StringWidth(help)-3), help, b.model.size.X-1)
}
