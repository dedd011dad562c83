package ui

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui/picture"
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
	feed     *feed
	keys     keyMap
	theme    themes.Theme
	terminal terminal

	run  snapshot
	now  time.Time
	size image.Point

	layout  layout
	lists   [paneCount]list
	preview preview
	reader  reader
	// steered is the list that the keys move in.
	focus, steered           pane
	zoomed, helping, reading bool

	// stopping is set once the run was told to stop, and leaving if the view is
	// to close with it.
	stopping, leaving, interrupted bool
}

func newModel(options Options, feed *feed, screen *screen) *model {
	m := &model{
		options: options, feed: feed, keys: newKeyMap(), theme: options.Theme.For(true), terminal: newTerminal(),
		preview: preview{screen: screen}, focus: stepsPane, steered: stepsPane,
	}
	m.lists[stepsPane].stream, m.lists[coveragePane].stream = true, true
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(askTerminal(), func() tea.Msg { return frameMsg(time.Now()) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.terminal.learn(msg, m.preview.screen.Fd())
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = image.Pt(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.theme = m.options.Theme.For(msg.IsDark())
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		m.point(msg.(tea.MouseMsg))
	case frameMsg:
		cmd = m.catchUp(time.Time(msg))
	case drawnMsg:
		cmd = m.preview.receive(msg)
	case reportsMsg:
		m.reader.open(msg.documents, msg.err)
		m.reading = m.reader.ready()
	case typesetMsg:
		m.reader.receive(msg)
	case abandonMsg:
		m.leaving = true
		m.stop()
	}
	if m.leaving && m.run.closed {
		return m, tea.Quit
	}
	return m, tea.Batch(cmd, m.arrange())
}

func (m *model) stop() {
	if !m.run.closed {
		m.stopping = true
		m.options.Cancel()
	}
}

func (m *model) catchUp(now time.Time) tea.Cmd {
	run, steps, coverage := m.feed.take()
	m.run, m.now = run, now
	m.lists[stepsPane].extend(steps)
	m.lists[coveragePane].extend(coverage)
	showFindings(&m.lists[findingsPane], run)
	if !run.closed {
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
	return image.Rect(0, len(m.header()), m.size.X, m.size.Y-1)
}

// arrange lays out the panes and starts whatever drawing they now need.
func (m *model) arrange() tea.Cmd {
	m.layout = layout{}
	cell, viewport := m.terminal.cellOrUsual(), m.run.start.Viewport
	if !m.tooSmall() && !m.helping && !m.reading {
		a := arrangement{body: m.body(), focus: m.focus, zoomed: m.zoomed}
		if m.has(picturePane) {
			a.shape = usualShape * float64(cell.X) / float64(cell.Y)
			if viewport.Width > 0 && viewport.Height > 0 {
				a.shape = float64(viewport.Height*cell.X) / float64(viewport.Width*cell.Y)
			}
		}
		m.layout = a.arrange()
	}

	request := picture.Request{
		Dir: m.options.Dir, Viewport: viewport, Mode: m.terminal.mode(m.options.Preview), Cell: cell,
		MaxPixels: m.terminal.maxPixels, Colours: m.terminal.colours, TrueColour: m.terminal.trueColour,
	}
	return tea.Batch(
		m.preview.want(m.shot(), request, m.layout[picturePane].Inset(1), m.focusedList().picked || m.run.closed),
		m.reader.want(m.theme, m.body().Size()),
	)
}

// usualShape is a page's height over its width until the run has said.
const usualShape = 10.0 / 16

// shot is the picture of the picked row, or else the latest.
func (m *model) shot() shot {
	if l := m.focusedList(); l.picked {
		return l.rows[l.cursor].picture()
	}
	return m.run.shot
}
