package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const (
	minCardWidth, minCardHeight = 20, 7
	// A card looks best with this many columns for each row.
	cardShape = 2.2
	// From this height on, the group's findings stand below the cards.
	sharedFindingsFrom = 30
	minLogLines        = 2
)

// card is one persona's place in the grid. The pictures of a row of cards form a
// band with no text in it, so that no change of text damages a sixel.
type card struct {
	tab           *tab
	area, picture image.Rectangle
}

// gridArea is the body, less the room for the group's findings.
func (m *model) gridArea() image.Rectangle {
	area := m.body()
	if area.Dy() >= sharedFindingsFrom {
		area.Max.Y -= minListRows
	}
	return area
}

// gridShape gives the columns and rows that make the best cards. They hold fewer
// than n only if n cards cannot be read at this size.
func gridShape(n int, size image.Point) image.Point {
	most := image.Pt(max(size.X/minCardWidth, 1), max(size.Y/minCardHeight, 1))
	best, bestScore := most, 0.0
	for rows := 1; rows <= min(most.Y, n); rows++ {
		columns := (n + rows - 1) / rows
		score := min(float64(size.X/columns), cardShape*float64(size.Y/rows))
		if columns <= most.X && score > bestScore {
			best, bestScore = image.Pt(columns, rows), score
		}
	}
	return best
}

// deal lays out the screenful of cards that holds the picked persona. A card
// with no tab keeps an empty place.
func (m *model) deal() []card {
	area := m.gridArea()
	shape := gridShape(len(m.tabs), area.Size())
	cards := make([]card, shape.X*shape.Y)
	first := slices.Index(m.tabs, m.tab) / len(cards) * len(cards)
	corner := func(column, row int) image.Point {
		return area.Min.Add(image.Pt(area.Dx()*column/shape.X, area.Dy()*row/shape.Y))
	}
	for i := range cards {
		c := &cards[i]
		c.area = image.Rectangle{Min: corner(i%shape.X, i/shape.X), Max: corner(i%shape.X+1, i/shape.X+1)}
		if first+i < len(m.tabs) {
			c.tab, c.picture = m.tabs[first+i], c.area.Inset(1)
			rows := int(float64(area.Dx()/shape.X-2)*m.shape(page.Size{}) + 0.5)
			inner := area.Dy()/shape.Y - 2
			c.picture.Max.Y = c.picture.Min.Y + min(rows, inner-max(minLogLines, inner/4))
		}
	}
	return cards
}

func (m *model) gridView() []string {
	body := m.body()
	lines := make([]string, m.gridArea().Dy())
	for _, c := range m.cards {
		for i, line := range m.cardView(c) {
			lines[c.area.Min.Y-body.Min.Y+i] += line
		}
	}
	if rest := body.Dy() - len(lines); rest > 0 {
		lines = append(lines, m.sharedFindings(image.Pt(body.Dx(), rest))...)
	}
	return lines
}

func (m *model) cardView(c card) []string {
	t, theme, size := c.tab, m.theme, c.area.Size()
	if t == nil {
		return slices.Repeat([]string{spaces(size.X)}, size.Y)
	}
	b := box{theme: theme, size: size, focused: t == m.tab, heavy: t == m.tab && m.terminal.colourless}
	b.title = theme.Muted.Paint(fmt.Sprint(slices.Index(m.tabs, t)+1)) + " " + b.colour(theme.Text).Bold(t.name)
	steps := theme.Muted.Paint(journal.Count(t.run.last.N, "step"))
	b.status = m.bars.status(t.run, false) + " " + steps
	if size.X >= 2*minCardWidth {
		b.status = m.bars.status(t.run, true) + m.bars.dot() + steps
	}
	if findings := t.run.findings; len(findings) > 0 {
		b.status = theme.Severity(findings[0].Severity).Bold(fmt.Sprint(findingSign, len(findings))) + " " + b.status
	}

	lines := t.preview.lines()
	b.fitted = len(lines)
	rows := t.lists[stepsPane].rows
	for _, r := range rows[max(len(rows)-(size.Y-2-len(lines)), 0):] {
		lines = append(lines, " "+Fit(r.(logRow).gist(theme), size.X-4))
	}
	return b.around(lines)
}

// sharedFindings lists what the group has found, and who met it.
func (m *model) sharedFindings(size image.Point) []string {
	b := box{theme: m.theme, size: size, title: m.theme.Text.Bold("Findings") + m.bars.severityCounts(m.all.findings)}
	shown := m.all.findings[:min(len(m.all.findings), size.Y-2)]
	if len(shown) == 0 {
		return b.message("None so far")
	}
	if more := len(m.all.findings) - len(shown); more > 0 {
		b.status = m.theme.Muted.Paint(fmt.Sprintf("%d more", more))
	}
	var lines []string
	for _, finding := range shown {
		var names []string
		for _, t := range m.tabs {
			if t.run.indexOf(finding.ID) >= 0 {
				names = append(names, t.name)
			}
		}
		who := fmt.Sprintf("%d of %d: %s", len(names), len(m.tabs), strings.Join(names, ", "))
		if len(names) == len(m.tabs) {
			who = "everyone"
		}
		lines = append(lines, " "+findingRow{finding: finding, who: who}.lines(m.theme, size.X-4, false)[0])
	}
	return b.around(lines)
}

func (m *model) pressInGrid(msg tea.KeyPressMsg) {
	at, n := slices.Index(m.tabs, m.tab), len(m.tabs)
	columns := gridShape(n, m.gridArea().Size()).X
	switch {
	case key.Matches(msg, m.keys.next):
		m.tab = m.tabs[(at+1)%n]
	case key.Matches(msg, m.keys.previous):
		m.tab = m.tabs[(at+n-1)%n]
	case key.Matches(msg, m.keys.down):
		m.tab = m.tabs[min(at+columns, n-1)]
	case key.Matches(msg, m.keys.up) && at >= columns:
		m.tab = m.tabs[at-columns]
	case key.Matches(msg, m.keys.jump) && digit(msg) < n:
		m.openTab(digit(msg))
	case key.Matches(msg, m.keys.zoom):
		m.openTab(at)
	}
}

func (m *model) pointInGrid(mouse tea.Mouse) bool {
	for _, c := range m.cards {
		if c.tab != nil && image.Pt(mouse.X, mouse.Y).In(c.area) {
			m.tab, m.inGrid = c.tab, false
			return true
		}
	}
	return false
}
