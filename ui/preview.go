package ui

import (
	"image"
	"io/fs"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/ui/picture"
)

const (
	// While it follows the run, the preview rests between pictures for this many
	// times as long as the last one took, to leave the processor to the browser.
	restFactor = 3
	maxRest    = 500 * time.Millisecond
	// A screenshot may still be on its way to the disk.
	retryAfter = 500 * time.Millisecond
)

// preview draws one picture at a time, outside the event loop, and skips the
// pictures that it has no time for.
type preview struct {
	files   fs.FS
	overlay overlay
	// crowd is how many previews are in view, sharing the processor.
	crowd int
	// area is the cells that it may fill; it is empty while the pane is hidden.
	area image.Rectangle

	wanted, shown, failed picture.Request
	picture               picture.Picture
	// caption is the step in the picture, which may lag behind the run.
	caption            shot
	busy               bool
	restUntil, retryAt time.Time
}

type drawnMsg struct {
	to      *preview
	at      shot
	request picture.Request
	picture picture.Picture
	err     error
	took    time.Duration
}

// want says what the preview should show, and where. A picture that the user
// chose is urgent.
func (p *preview) want(at shot, request picture.Request, area image.Rectangle, urgent bool) tea.Cmd {
	request.Path, request.Target, request.Room = at.path, at.target, area.Size()
	if area != p.area || request.Path == "" {
		p.area = area
		p.clear()
	}
	p.wanted = request
	if request == p.shown || p.picture.Lines == nil {
		p.caption = at
	}

	now := time.Now()
	resting := !urgent && p.picture.Lines != nil && now.Before(p.restUntil)
	waiting := request == p.failed && now.Before(p.retryAt)
	if p.busy || resting || waiting || request == p.shown || request.Path == "" || area.Empty() {
		return nil
	}
	p.busy = true
	return func() tea.Msg {
		drawn, err := picture.Draw(p.files, request)
		return drawnMsg{to: p, at: at, request: request, picture: drawn, err: err, took: time.Since(now)}
	}
}

func (p *preview) clear() {
	p.shown, p.picture = picture.Request{}, picture.Picture{}
	p.overlay.hold("", image.Point{})
}

func (p *preview) receive(msg drawnMsg) tea.Cmd {
	p.busy, p.restUntil = false, time.Now().Add(min(restFactor*msg.took, maxRest)*time.Duration(p.crowd))
	if msg.err != nil {
		p.failed, p.retryAt = msg.request, time.Now().Add(retryAfter)
		if msg.request == p.wanted {
			p.clear()
		}
		return nil
	}
	if msg.request.Room != p.wanted.Room || msg.request.Mode != p.wanted.Mode {
		return nil
	}
	p.shown, p.picture, p.caption = msg.request, msg.picture, msg.at
	p.overlay.hold(p.picture.Sixel, p.area.Min.Add(p.margin()))
	if p.picture.Sixel == "" {
		return nil
	}
	return tea.Raw(&p.overlay)
}

func (p *preview) margin() image.Point { return p.area.Size().Sub(p.picture.Size).Div(2) }

// lines returns the picture in the middle of its area.
func (p *preview) lines() []string {
	margin := p.margin()
	lines := make([]string, margin.Y, p.area.Dy())
	for _, line := range p.picture.Lines {
		lines = append(lines, spaces(margin.X)+line)
	}
	return lines
}

// excuse says why there is no picture.
func (p *preview) excuse() string {
	switch {
	case p.wanted.Path == "":
		return "No screenshot yet"
	case p.wanted == p.failed:
		return "The screenshot cannot be read"
	}
	return ""
}
