package report

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/journey"
)

// markdown collects the blocks of one report. Its methods take Markdown, so text
// from the journal goes through package inert first.
type markdown struct {
	dir                         string
	maxScreenshots, screenshots int
	logs                        journey.Logs
	blocks                      []string
	decoded                     [2]decoded
}

func (s *Source) newPage(dir, title string, options Options) *markdown {
	p := &markdown{dir: dir, logs: s.logs, maxScreenshots: options.MaxScreenshots}
	p.heading(1, title)
	return p
}

func (p *markdown) String() string { return strings.Join(p.blocks, "\n\n") + "\n" }

func (p *markdown) add(blocks ...string) {
	for _, block := range blocks {
		if block != "" {
			p.blocks = append(p.blocks, block)
		}
	}
}

func (p *markdown) heading(level int, title string) {
	p.add(strings.Repeat("#", level) + " " + title)
}

func (p *markdown) hasRoom() bool { return p.maxScreenshots == 0 || p.screenshots < p.maxScreenshots }

// screenshot shows a picture from the run's folder, or only names it once the
// report has its share. One that was never saved is left out.
func (p *markdown) screenshot(label, path string) {
	if !filepath.IsLocal(path) {
		return
	}
	if _, err := os.Stat(filepath.Join(p.dir, path)); err != nil {
		return
	}
	if !p.hasRoom() {
		p.add(label + ": " + inert.Code(path))
		return
	}
	p.screenshots++
	p.add(fmt.Sprintf("![%s](%s)", label, &url.URL{Path: path}))
}
