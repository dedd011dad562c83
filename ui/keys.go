package ui

import (
	"image"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

type keyMap struct {
	next, previous, jump, zoom                             key.Binding
	up, down, pageUp, pageDown, first, last                key.Binding
	back, reports, help, quit, interrupt                   key.Binding
	grid, nextTab, previousTab                             key.Binding
	pause, step, hint, followUp, allow, refuse, mark, mute key.Binding
	changes, accept                                        key.Binding
	facet, aim, edit, picture, clip, recheck, browse       key.Binding
	yes, no                                                key.Binding
	play, faster, slower, forward, rewind                  key.Binding
	nextStep, previousStep, nextFinding, previousFinding   key.Binding
}

func newKeyMap() keyMap {
	bind := func(label, meaning string, keys ...string) key.Binding {
		return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, meaning))
	}
	return keyMap{
		next:      bind("tab → l", "next pane or report", "tab", "right", "l"),
		previous:  bind("← h", "previous pane or report", "shift+tab", "left", "h"),
		jump:      bind("1 to 9", "go to a pane or report", "1", "2", "3", "4", "5", "6", "7", "8", "9"),
		zoom:      bind("z enter", "zoom the pane", "z", "enter"),
		up:        bind("↑ k", "up, with its screenshot", "up", "k"),
		down:      bind("↓ j", "down", "down", "j"),
		pageUp:    bind("pgup b", "a page up", "pgup", "b", "ctrl+u"),
		pageDown:  bind("pgdn space", "a page down", "pgdown", "space", "ctrl+d"),
		first:     bind("g home", "to the start", "g", "home"),
		last:      bind("G end", "to the end, and follow", "G", "end"),
		back:      bind("esc", "unzoom, follow, go back", "esc"),
		reports:   bind("r", "reports or panes", "r"),
		help:      bind("?", "this help", "?"),
		quit:      bind("q", "stop; again to quit", "q"),
		interrupt: bind("ctrl+c", "stop, save and quit", "ctrl+c"),

		facet:   bind("v", "page, requests, console", "v"),
		aim:     bind("t", "a step's target or page", "t"),
		edit:    bind("E", "edit its source line", "E"),
		picture: bind("P", "open its picture", "P"),
		clip:    bind("C", "copy it as Markdown", "C"),
		recheck: bind("R", "re-check it now", "R"),
		browse:  bind("B", "open a browser there", "B"),

		grid:        bind("0", "all side by side", "0"),
		nextTab:     bind("]", "next persona", "]"),
		previousTab: bind("[", "previous persona", "["),

		pause:    bind("p", "pause or go on", "p"),
		step:     bind("s", "take one step", "s"),
		hint:     bind("i", "give the model a hint", "i"),
		followUp: bind("f", "add a follow-up task", "f"),
		allow:    bind("a", "allow a held write", "a"),
		refuse:   bind("n", "keep holding it", "n"),
		yes:      bind("y n", "answer a question", "y"),
		no:       bind("n", "it is a bug", "n"),
		changes:  bind("c", "a comparison's changes", "c"),
		accept:   bind("a", "accept the change", "a"),
		mark:     bind("m", "mark step as a finding", "m"),
		mute:     bind("x", "mute the picked finding", "x"),

		play:            bind("space p", "play or pause", "space", "p"),
		faster:          bind("+", "twice as fast", "+", "="),
		slower:          bind("-", "half as fast", "-"),
		forward:         bind(">", "scrub forward", ">", "shift+right"),
		rewind:          bind("<", "scrub back", "<", "shift+left"),
		nextStep:        bind(". s", "one step on", ".", "s"),
		previousStep:    bind(",", "one step back", ","),
		nextFinding:     bind("n", "next finding", "n"),
		previousFinding: bind("N", "previous finding", "N"),
	}
}

func (k keyMap) onFinding() []key.Binding {
	return []key.Binding{k.edit, k.picture, k.clip, k.recheck, k.browse}
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	m.notice = ""
	switch {
	case key.Matches(msg, m.keys.interrupt):
		if m.interrupted || m.over() {
			return tea.Quit
		}
		m.interrupted, m.leaving, m.helping = true, true, false
		m.stop()
	case m.prompt.open():
		return m.steering.typeInPrompt(msg)
	case m.helping:
		m.helping = false
	case key.Matches(msg, m.keys.help):
		m.helping = true
	case key.Matches(msg, m.keys.quit):
		if m.over() {
			return tea.Quit
		}
		m.leaving = m.stopping
		m.stop()
	case key.Matches(msg, m.keys.reports):
		m.reading = !m.reading && m.reader.ready()
	case key.Matches(msg, m.keys.changes) && m.review.exists():
		m.review.isOpen, m.reading = m.reading || !m.review.isOpen, false
	case key.Matches(msg, m.keys.onFinding()...) && (m.reading || !m.review.isOpen):
		return m.actions.press(msg)
	case m.reading && key.Matches(msg, m.keys.back):
		m.reading = false
	case m.reading:
		m.reader.press(msg, m.keys)
	case m.review.isOpen:
		return m.review.press(msg)
	case m.replay.pressInReplay(msg), m.steering.pressToSteer(msg), m.pressInGroup(msg):
	default:
		m.pressInPanes(msg)
	}
	return nil
}

func (m *model) pressInPanes(msg tea.KeyPressMsg) {
	l := m.focusedList()
	switch {
	case key.Matches(msg, m.keys.next):
		m.cycleFocus(1)
	case key.Matches(msg, m.keys.previous):
		m.cycleFocus(paneCount - 1)
	case key.Matches(msg, m.keys.jump):
		m.setFocus(pane(digit(msg)))
	case key.Matches(msg, m.keys.facet):
		m.nextFacet()
	case key.Matches(msg, m.keys.aim):
		m.aiming = !m.aiming
	case key.Matches(msg, m.keys.zoom):
		m.zoomed = !m.zoomed
	case key.Matches(msg, m.keys.back):
		m.inGrid = m.isGroup() && !l.picked && !m.zoomed
		l.picked = l.picked && m.zoomed
		m.zoomed = false
	case key.Matches(msg, m.keys.up):
		l.move(-1)
	case key.Matches(msg, m.keys.down):
		l.move(1)
	case key.Matches(msg, m.keys.pageUp):
		l.move(-l.page())
	case key.Matches(msg, m.keys.pageDown):
		l.move(l.page())
	case key.Matches(msg, m.keys.first):
		l.pick(0)
	case key.Matches(msg, m.keys.last):
		l.moveToEnd()
	}
}

func (m *model) point(msg tea.MouseMsg) {
	mouse := msg.Mouse()
	if m.replay.pointInReplay(mouse) || m.pointInGroup(mouse) {
		return
	}
	target, ok := m.layout.paneAt(image.Pt(mouse.X, mouse.Y))
	if !ok {
		return
	}
	m.setFocus(target)
	l := m.focusedList()
	line := mouse.Y - m.layout[target].Min.Y - 1
	switch {
	case mouse.Button == tea.MouseWheelUp:
		l.move(-1)
	case mouse.Button == tea.MouseWheelDown:
		l.move(1)
	case mouse.Button == tea.MouseLeft && target != picturePane && line >= 0 && line < len(l.owners):
		l.pick(l.owners[line])
	}
}

func (m *model) cycleFocus(by pane) {
	target := (m.focus + by) % paneCount
	if !m.has(target) {
		target = (target + by) % paneCount
	}
	m.setFocus(target)
}

func (m *model) has(p pane) bool {
	return p < paneCount && (p != picturePane || m.options.Preview != previewOff || m.facet != pageFacet)
}

// setFocus lets go of the pick in the list that it leaves. The picture pane has
// no list and steers the last one, so that a picked row's picture can be zoomed.
func (m *model) setFocus(target pane) {
	if !m.has(target) {
		return
	}
	m.focus = target
	if target != picturePane && target != m.steered {
		m.focusedList().picked = false
		m.steered = target
	}
}

func (m *model) focusedList() *list { return &m.lists[m.steered] }

// digit counts the keys 1 to 9 from zero.
func digit(msg tea.KeyPressMsg) int { return int(msg.String()[0] - '1') }
