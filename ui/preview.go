package ui

import (
	"image"
	"io/fs"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/ui/internal/picture"
)

const (
	// While it follows the run, the easel rests between pictures for this many
	// times as long as the last one took, to leave the processor to the browser.
	// A group has more pictures to get through, and a replay has no browser.
	singleRest, groupRest, replayRest = 10, 5, 2
	maxRest                           = 500 * time.Millisecond
	// A screenshot may still be on its way to the disk.
	retryAfter = 500 * time.Millisecond
)

// drawQueue draws one picture at a time for the whole view, outside the event loop,
// and skips the pictures that it has no time for.
type drawQueue struct {
	rest      int
	busy      bool
	restUntil time.Time
}

// draw starts on the preview that has waited longest for a new picture.
func (e *drawQueue) draw(tabs []*tab) tea.Cmd {
	now := time.Now()
	var next *preview
	for _, t := range tabs {
		p := &t.preview
		resting := !p.urgent && p.shown.picture.Lines != nil && now.Before(e.restUntil)
		if p.isBehind(now) && !resting && (next == nil || p.drawnAt.Before(next.drawnAt)) {
			next = p
		}
	}
	if e.busy || next == nil {
		return nil
	}
	e.busy, next.drawnAt = true, now
	job := next.wanted
	return func() tea.Msg {
		var err error
		job.picture, err = picture.Draw(next.files, job.request)
		return drawnMsg{to: next, drawing: job, err: err, took: time.Since(now)}
	}
}

func (e *drawQueue) receive(msg drawnMsg) tea.Cmd {
	e.busy, e.restUntil = false, time.Now().Add(min(time.Duration(e.rest)*msg.took, maxRest))
	return msg.to.receive(msg)
}

// drawing is a picture and what it was made from.
type drawing struct {
	at      shot
	request picture.Request
	picture picture.Picture
}

// suits reports whether it can stand in until the wanted picture is drawn.
func (d drawing) suits(wanted picture.Request) bool {
	wanted.Path, wanted.Target = d.request.Path, d.request.Target
	return d.request == wanted
}

type drawnMsg struct {
	to *preview
	drawing
	err  error
	took time.Duration
}

// preview is the place of one run's picture.
type preview struct {
	files   fs.FS
	overlay overlay
	// area is the cells that it may fill; it is empty while the pane is hidden.
	area image.Rectangle

	// shown may lag behind wanted. The latest two that were put away are kept, so
	// that going between a tab and the grid leaves no blank.
	wanted, shown    drawing
	kept             [2]drawing
	urgent           bool
	failed           picture.Request
	drawnAt, retryAt time.Time
}

// want says what the preview should show, and where. A picture that the user
// chose is urgent.
func (p *preview) want(at shot, request picture.Request, area image.Rectangle, urgent bool) (cmd tea.Cmd) {
	request.Path, request.Target, request.Room = at.path, at.target, area.Size()
	p.wanted, p.urgent = drawing{at: at, request: request}, urgent
	if area != p.area || request.Path == "" {
		if p.shown.picture.Lines != nil {
			if !p.kept[0].suits(p.shown.request) {
				p.kept[1] = p.kept[0]
			}
			p.kept[0] = p.shown
		}
		var standIn drawing
		if i := slices.IndexFunc(p.kept[:], func(d drawing) bool { return d.suits(request) }); i >= 0 && request.Path != "" {
			standIn = p.kept[i]
		}
		p.area = area
		cmd = p.show(standIn)
	}
	if request == p.shown.request || p.shown.picture.Lines == nil {
		p.shown.at = at
	}
	return cmd
}

func (p *preview) isBehind(now time.Time) bool {
	request := p.wanted.request
	waiting := request == p.failed && now.Before(p.retryAt)
	return request != p.shown.request && request.Path != "" && !p.area.Empty() && !waiting
}

func (p *preview) show(d drawing) tea.Cmd {
	p.shown = d
	if !p.overlay.hold(d.picture, p.area.Min.Add(p.margin())) {
		return nil
	}
	return tea.Raw(&p.overlay)
}

func (p *preview) receive(msg drawnMsg) tea.Cmd {
	switch {
	case msg.err != nil:
		p.failed, p.retryAt = msg.request, time.Now().Add(retryAfter)
		if msg.request == p.wanted.request {
			return p.show(drawing{})
		}
	case msg.suits(p.wanted.request):
		return p.show(msg.drawing)
	}
	return nil
}

func (p *preview) margin() image.Point { return p.area.Size().Sub(p.shown.picture.Size).Div(2) }

// lines returns the picture in the middle of its area, which they fill exactly.
func (p *preview) lines() []string {
	margin, drawn := p.margin(), p.shown.picture
	lines := slices.Repeat([]string{spaces(p.area.Dx())}, p.area.Dy())
	for i, line := range drawn.Lines[:min(len(drawn.Lines), len(lines))] {
		lines[max(margin.Y, 0)+i] = spaces(margin.X) + line + spaces(p.area.Dx()-margin.X-drawn.Size.X)
	}
	return lines
}

// excuse says why there is no picture.
func (p *preview) excuse() string {
	switch {
	case p.wanted.request.Path == "" && p.wanted.at.url != "":
		return "This page was not pictured"
	case p.wanted.request.Path == "":
		return "No screenshot yet"
	case p.wanted.request == p.failed:
		return "The screenshot cannot be read"
	}
	return ""
}
