package start

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// aboveRows is the lines of the list's frame above its first run.
const aboveRows = 2

// runs is the list of saved sessions.
type runs struct {
	all, shown []archive.Entry
	loaded     bool
	query      textinput.Model
	statuses   []journal.Status
	// cursor is the picked run, top the first in view and rows how many fit.
	cursor, top, rows int
	// doomed are the runs that a y would delete.
	doomed []archive.Entry
}

type runsMsg struct {
	entries []archive.Entry
	err     error
}

// refilter keeps the pick on its run, if that is still shown.
func (r *runs) refilter() {
	before, _ := r.picked()
	r.shown = archive.Filter{Text: r.query.Value(), Statuses: r.statuses}.Apply(r.all)
	r.pick(slices.IndexFunc(r.shown, func(e archive.Entry) bool { return e.Dir == before.Dir }))
}

func (r *runs) filtered() bool { return r.query.Value() != "" || len(r.statuses) > 0 }

func (r *runs) pick(index int) { r.cursor = max(min(index, len(r.shown)-1), 0) }

func (r *runs) picked() (archive.Entry, bool) {
	if r.cursor >= len(r.shown) {
		return archive.Entry{}, false
	}
	return r.shown[r.cursor], true
}

// nextStatus shows only the next status that some run has and, after the last, all.
func (r *runs) nextStatus() {
	statuses := archive.Statuses()
	if len(r.statuses) > 0 {
		statuses = statuses[slices.Index(statuses, r.statuses[0])+1:]
	}
	statuses = slices.DeleteFunc(statuses, func(s journal.Status) bool {
		return !slices.ContainsFunc(r.all, func(e archive.Entry) bool { return e.Status == s })
	})
	r.statuses = statuses[:min(len(statuses), 1)]
	r.refilter()
}

func (r *runs) dropFilter() {
	r.query.Reset()
	r.query.Blur()
	r.statuses = nil
	r.refilter()
}

// typeIn takes a key or a paste while the filter is being typed.
func (r *runs) typeIn(msg tea.Msg, pressed string) {
	switch pressed {
	case "esc":
		r.dropFilter()
	case "enter", "tab":
		r.query.Blur()
	case "up", "down", "pgup", "pgdown":
		r.press(pressed)
	default:
		r.query, _ = r.query.Update(msg) // no blinking, so no commands
		r.refilter()
	}
}

func (r *runs) press(pressed string) {
	switch pressed {
	case "up", "k":
		r.pick(r.cursor - 1)
	case "down", "j":
		r.pick(r.cursor + 1)
	case "pgup", "b", "ctrl+u":
		r.pick(r.cursor - r.rows)
	case "pgdown", "space", "ctrl+d":
		r.pick(r.cursor + r.rows)
	case "home", "g":
		r.pick(0)
	case "end", "G":
		r.pick(len(r.shown))
	case "/":
		r.query.Focus()
	case "s":
		r.nextStatus()
	case "d":
		r.doomed = r.shown[r.cursor:min(r.cursor+1, len(r.shown))]
	case "D":
		r.doomed = r.shown[r.cursor:]
	}
}

// listRuns reads the output folder, once it has deleted those of the doomed runs that may be.
func listRuns(output string, doomed ...archive.Entry) tea.Cmd {
	return func() tea.Msg {
		var kept []error
		for _, entry := range doomed {
			kept = append(kept, archive.Clear(entry))
		}
		entries, err := archive.List(output)
		return runsMsg{entries, cmp.Or(err, errors.Join(kept...))}
	}
}

func (r *runs) view(theme themes.Theme, room image.Point, title string, focused bool) []string {
	width := room.X - 4
	r.rows = max(room.Y-aboveRows-1, 1)
	r.top = max(min(max(r.top, r.cursor-r.rows+1), r.cursor, len(r.shown)-r.rows), 0)

	lines := []string{" " + theme.Muted.Bold(columns(width, "When", "Status", "App", "Steps", "Size", "Findings"))}
	for i := r.top; i < min(r.top+r.rows, len(r.shown)); i++ {
		picked := focused && i == r.cursor
		lines = append(lines, gutter(theme, picked)+runLine(theme, r.shown[i], time.Now(), width, picked))
	}
	var count string
	switch {
	case !r.loaded:
		lines = []string{"", "  " + theme.Muted.Paint("Reading the output folder…")}
	case len(r.all) == 0:
		lines = []string{"", "  " + theme.Muted.Paint("None yet. To see peruse at work, run ") + theme.Link.Paint("peruse demo")}
	case len(r.shown) == 0:
		lines = []string{"", "  " + theme.Muted.Paint("No session matches. Esc drops the filter.")}
	default:
		count = theme.Muted.Paint(fmt.Sprintf("%d of %d · %s", r.cursor+1, len(r.shown), size(archive.Size(r.shown))))
	}

	parts := []string{heading(theme, title, focused)}
	if text := r.query.Value(); text != "" {
		parts = append(parts, theme.Link.Paint("/"+ui.Clean(text)))
	}
	for _, s := range r.statuses {
		parts = append(parts, status(theme, s, ""))
	}
	return ui.Frame(theme, room, strings.Join(parts, "  "), count, focused, lines)
}

func gutter(theme themes.Theme, picked bool) string {
	if picked {
		return theme.Accent.Paint("▌")
	}
	return " "
}

func heading(theme themes.Theme, text string, focused bool) string {
	if focused {
		return theme.Accent.Bold(text)
	}
	return theme.Text.Bold(text)
}
