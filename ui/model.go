package ui

import (
	"cmp"
	"image"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui/internal/picture"
)

// frameEvery is how often the view looks at the run. Keys are drawn at once.
const frameEvery = 100 * time.Millisecond

type (
	frameMsg time.Time
	// abandonMsg says that the caller's context is done.
	abandonMsg struct{}
	reportsMsg struct {
		documents []report.Document
		err       error
	}
)

// model is the whole live view.
type model struct {
	options  Options
	screen   *screen
	keys     keyMap
	theme    themes.Theme
	terminal terminal

	// tab is the persona in front or, in the grid, the one that is picked.
	*tab
	tabs []*tab
	// all is every persona's run added up.
	all  snapshot
	now  time.Time
	size image.Point
	// player is set in a replay.
	player *player

	bars     bars
	steering steeringKeys
	replay   replayControls
	review   changeReview
	actions  findingActions

	layout  layout
	drawing drawQueue
	// cards is set while the grid is in view.
	cards  []card
	prompt prompt
	// notice answers the last key in the footer, until the next one.
	notice string
	// shownQuestion is the id of the one in the footer.
	shownQuestion string
	reader        reader
	// steered is the list that the keys move in.
	focus, steered pane
	// facet is what the picture's pane shows of the page.
	facet facet
	// aiming has a picked step show its target, and not the page that it led to.
	aiming bool

	zoomed, helping, reading, inGrid bool

	// stopping is set once the run was told to stop, and leaving if the view is
	// to close with it.
	stopping, leaving, interrupted bool
}

func newModel(options Options, tabs []*tab) *model {
	options.Preview = cmp.Or(options.Preview, previewAuto)
	m := &model{
		options: options, keys: newKeyMap(), theme: options.Theme.For(true), terminal: newTerminal(),
		screen:  &screen{File: cmp.Or(options.Terminal, os.Stdout)},
		drawing: drawQueue{rest: singleRest},
		tab:     tabs[0], tabs: tabs, inGrid: len(tabs) > 1, focus: stepsPane, steered: stepsPane,
	}
	m.bars.model, m.steering.model, m.replay.model, m.review.model, m.actions.model = m, m, m, m, m
	m.actions.fates = map[string]fate{}
	if m.isGroup() {
		m.drawing.rest = groupRest
	}
	for _, t := range tabs {
		t.fates = m.actions.fates
		m.screen.overlays = append(m.screen.overlays, &t.preview.overlay)
	}
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(askTerminal(), func() tea.Msg { return frameMsg(time.Now()) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if cmd, taken := m.readerTakes(msg); taken {
		return m, tea.Batch(cmd, m.arrange())
	}
	cmd := m.terminal.learn(msg, m.screen.Fd())
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = image.Pt(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.theme = m.options.Theme.For(msg.IsDark())
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		m.point(msg.(tea.MouseMsg))
	case tea.MouseMotionMsg:
		m.replay.pointInReplay(msg.Mouse())
	case tea.PasteMsg:
		cmd = m.steering.typeInPrompt(msg)
	case frameMsg:
		cmd = m.catchUp(time.Time(msg))
	case drawnMsg:
		cmd = m.drawing.receive(msg)
	case reportsMsg:
		m.reader.open(msg.documents, msg.err)
		m.review.isOpen = m.review.exists()
		m.reading, m.prompt = m.reader.ready() && !m.review.isOpen, prompt{}
	case acceptedMsg:
		m.review.accepted(msg)
	case editMsg, toldMsg, recheckedMsg:
		cmd = m.actions.receive(msg)
	case typesetMsg:
		m.reader.receive(msg)
	case abandonMsg:
		m.leaving = true
		m.stop()
	}
	if m.leaving && m.over() {
		return m, tea.Quit
	}
	return m, tea.Batch(cmd, m.arrange())
}

// over reports whether there is no run left to stop or to wait for.
func (m *model) over() bool { return m.all.closed || m.player != nil }

func (m *model) stop() {
	if !m.over() {
		m.stopping = true
		m.options.Cancel()
	}
}

// refresh takes in the records so far. A replay goes by its own clock.
func (m *model) refresh(now time.Time) {
	if m.player != nil {
		now = m.player.began.Add(m.player.at)
	}
	for _, t := range m.tabs {
		t.catchUp()
	}
	m.review.catchUp()
	m.all, m.now = merge(m.tabs, now, m.all.found), now
}

func (m *model) catchUp(now time.Time) tea.Cmd {
	if m.player != nil && m.player.tick(now) {
		m.reading = m.reader.ready()
	}
	m.refresh(now)
	if !m.all.closed || m.player != nil {
		return tea.Tick(frameEvery, func(now time.Time) tea.Msg { return frameMsg(now) })
	}
	return func() tea.Msg {
		documents, err := m.options.Reports()
		return reportsMsg{documents, err}
	}
}

func (m *model) tooSmall() bool { return m.size.X < minWidth || m.size.Y < minHeight }

// body is the cells between the header and the footer. The footer also keeps a
// sixel off the last row, where it would scroll the screen.
func (m *model) body() image.Rectangle {
	return image.Rect(0, m.bars.headerHeight(), m.size.X, m.size.Y-1)
}

// arrange lays out the panes and starts whatever drawing they now need.
func (m *model) arrange() tea.Cmd {
	m.layout, m.cards = layout{}, nil
	areas := map[*tab]image.Rectangle{}
	switch {
	case m.tooSmall() || m.helping || m.reading:
	case m.review.isOpen:
		areas[m.review.tab()] = m.review.pictureArea().Inset(1)
	case m.inGrid:
		m.cards = m.deal()
		for _, c := range m.cards {
			areas[c.tab] = c.picture
		}
	default:
		m.layout = arrangement{body: m.body(), focus: m.focus, zoomed: m.zoomed, shape: m.shape(m.run.start.Viewport)}.arrange()
		if m.facet == pageFacet {
			areas[m.tab] = m.layout[picturePane].Inset(1)
		}
	}

	cmds := []tea.Cmd{m.reader.want(m.theme, m.body().Size())}
	for i, t := range m.tabs {
		request := picture.Request{
			Viewport: t.run.start.Viewport, Mode: m.terminal.mode(m.options.Preview), Cell: m.terminal.cellOrUsual(),
			MaxPixels: m.terminal.maxPixels, Colours: m.terminal.colours, TrueColour: m.terminal.trueColour, Slot: i + 1,
		}
		at, picked := m.shotOf(t)
		if m.review.isOpen && t == m.review.tab() {
			at, picked, request.Viewport = m.review.picked().shot, true, m.review.viewport()
		}
		cmds = append(cmds, t.preview.want(at, request, areas[t], picked || t.run.closed || m.player != nil && !m.player.playing))
	}
	return tea.Batch(append(cmds, m.drawing.draw(m.tabs))...)
}

// usualShape is a page's height over its width until the run has said.
const usualShape = 10.0 / 16

// shape is the rows that a picture takes for each column, or 0 with no pictures.
func (m *model) shape(viewport page.Size) float64 {
	cell, shape := m.terminal.cellOrUsual(), usualShape
	if !m.has(picturePane) {
		return 0
	}
	if viewport.Width > 0 && viewport.Height > 0 {
		shape = float64(viewport.Height) / float64(viewport.Width)
	}
	return shape * float64(cell.X) / float64(cell.Y)
}

// aimLingers is how long a step's target is shown before the page that it led to.
const aimLingers = 700 * time.Millisecond

// shotOf gives the picture of the picked row, or else of the latest step.
func (m *model) shotOf(t *tab) (at shot, picked bool) {
	if l := &t.lists[m.steered]; l.picked && !m.inGrid {
		if aim := m.pickedAim(); m.aiming && aim.before && t == m.tab {
			return aim, true
		}
		return l.rows[l.cursor].picture(), true
	}
	if aim := t.run.aim; aim.path != "" && !t.run.closed && t.run.elapsed(m.now)-time.Duration(t.run.aimedMS)*time.Millisecond < aimLingers {
		return aim, false
	}
	return t.run.shot, false
}

// pickedAim is empty unless a step is picked whose target is in an earlier picture.
func (m *model) pickedAim() shot {
	step, _ := m.steering.pickedRow().(stepRow)
	return step.aim
}
