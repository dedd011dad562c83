package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// replayControls moves through a saved run.
type replayControls struct{ model *model }

const (
	// progressRow is the line of the header that holds the bar.
	progressRow = 1
	// stateWidth is the room before the bar, which is fixed so that the bar stays under the mouse.
	stateWidth = 17
	// scrubParts is how many presses of a key go through the whole session.
	scrubParts = 20
)

// pressInReplay reports whether the key was one for the player.
func (r *replayControls) pressInReplay(msg tea.KeyPressMsg) bool {
	p, keys := r.model.player, r.model.keys
	if p == nil {
		return false
	}
	inView := func(match func(event) bool) func(event) bool {
		return func(e event) bool { return match(e) && (r.model.inGrid || e.tab == r.model.tab) }
	}
	switch {
	case key.Matches(msg, keys.play):
		p.playing = !p.playing
		if p.ended() {
			p.seek(p.after(0, isStep))
		}
	case key.Matches(msg, keys.faster):
		p.speed = min(p.speed*2, maxSpeed)
	case key.Matches(msg, keys.slower):
		p.speed = max(p.speed/2, minSpeed)
	case key.Matches(msg, keys.forward):
		p.seekTime(p.at + p.length()/scrubParts)
	case key.Matches(msg, keys.rewind):
		p.seekTime(p.at - p.length()/scrubParts)
	case key.Matches(msg, keys.nextStep):
		r.pauseAt(p.after(p.played, inView(isStep)))
	case key.Matches(msg, keys.previousStep):
		r.pauseAt(p.before(inView(isStep)))
	case key.Matches(msg, keys.nextFinding):
		r.goToFinding(p.after(p.played, isFinding), p.events[p.played:], "There is no later finding.")
	case key.Matches(msg, keys.previousFinding):
		n := p.before(isFinding)
		r.goToFinding(n, p.events[:n], "There is no earlier finding.")
	default:
		return false
	}
	r.model.refresh(p.ticked)
	return true
}

func (r *replayControls) pauseAt(n int) {
	r.model.player.playing, r.model.focusedList().picked = false, false
	r.model.player.seek(n)
}

// goToFinding pauses at position n and opens the finding before it, if there is
// one among the candidates.
func (r *replayControls) goToFinding(n int, candidates []event, none string) {
	if !slices.ContainsFunc(candidates, isFinding) {
		r.model.notice = none
		return
	}
	r.pauseAt(n)
	for !isFinding(r.model.player.events[n-1]) {
		n--
	}
	found := r.model.player.events[n-1]
	r.model.tab, r.model.inGrid = found.tab, false
	r.model.refresh(r.model.player.ticked)
	r.model.setFocus(findingsPane)
	if i := r.model.run.indexOf(found.record.Finding.ID); i >= 0 {
		r.model.focusedList().pick(i)
	}
}

// pointInReplay reports whether the mouse was on the bar, and scrubs to there.
func (r *replayControls) pointInReplay(mouse tea.Mouse) bool {
	cell, cells := mouse.X-stateWidth, r.model.bars.barCells()
	if r.model.player == nil || mouse.Button != tea.MouseLeft || mouse.Y != progressRow || cell < -1 || cell > cells {
		return false
	}
	r.model.player.seekTime(r.model.player.length() * time.Duration(cell) / time.Duration(cells-1))
	r.model.refresh(r.model.player.ticked)
	return true
}

// timeline is the player's state and a bar with a mark for each finding.
func (r *replayControls) timeline() string {
	p, theme, cells := r.model.player, r.model.theme, r.model.bars.barCells()
	cellAt := func(at time.Duration) int {
		return min(max(int(float64(cells-1)*float64(at)/float64(max(p.length(), 1))), 0), cells-1)
	}
	head := cellAt(p.at)
	bar := append(slices.Repeat([]string{theme.Accent.Paint("━")}, head), slices.Repeat([]string{theme.Border.Paint("─")}, cells-head)...)
	marked := map[int]bool{}
	for _, e := range p.findings {
		if cell := cellAt(e.at); !marked[cell] {
			marked[cell], bar[cell] = true, theme.Severity(e.record.Finding.Severity).Paint(findingSign)
		}
	}
	bar[head] = theme.Accent.Bold("●")

	state := theme.Minor.Bold("‖ paused")
	if p.playing {
		state = theme.Good.Bold("► playing")
	}
	state += theme.Muted.Paint(fmt.Sprintf(" %g×", p.speed))
	if p.ended() {
		state = r.model.bars.status(r.model.inView(), true)
	}
	return Fit(" "+state, stateWidth) + strings.Join(bar, "") + " " + theme.Muted.Paint(clock(p.at)+"/"+clock(p.length()))
}
