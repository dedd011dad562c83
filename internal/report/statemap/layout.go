package statemap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session/journal"
)

const (
	// Up to maxStates each state is a node. Beyond, each template is, and maxNodes of them are kept.
	maxStates, maxNodes = 24, 40
	maxCrossLinks       = 200
	lastColumn          = 3

	nodeWidth, nodeHeight     = 224, 44
	margin, columnGap, rowGap = 24, 60, 10
	indent                    = 24
	// labelCells and detailCells are how much of a monospace font fits a node's two lines.
	labelCells, detailCells = 22, 30
)

// Map is a picture of the graph, in pixels.
type Map struct {
	Width, Height, NodeWidth, NodeHeight int
	Nodes                                []Node
	Edges                                []Edge
	// Merged is set when a node holds all the states of a template. Folded
	// counts the templates that have no node of their own.
	Merged bool
	Folded int
}

// Node is a box with its corner at X, Y. Its texts are a page's, so they are not markup.
type Node struct {
	X, Y int
	// Label and Detail fit the box, and Full says it all.
	Label, Detail, Full string
	States              int
	// Findings holds the ids of those seen here, and Worst the severity of the worst.
	Findings []string
	Worst    journal.Severity
	Folded   bool
}

// EdgeKind says how one node leads to another.
type EdgeKind string

// The kinds of edge.
const (
	Branch EdgeKind = "branch" // the shortest way from the start
	Jump   EdgeKind = "jump"   // reached from elsewhere or by its address, or folded
	Cross  EdgeKind = "cross"  // any other move
)

// Edge is an SVG path between two of the Nodes, by their indexes.
type Edge struct {
	From, To int
	Kind     EdgeKind
	Path     string
}

// Draw lays out the graph in columns and, for a phone, as an indented list. It
// marks the findings, which must be worst first.
func (g *Graph) Draw(findings []journal.Finding) (wide, narrow Map) {
	if len(g.states) == 0 {
		return wide, narrow
	}
	merged := len(g.states) > maxStates
	places := g.places(findings, merged)
	grow(places)
	prune(places, maxNodes)
	draw := func(indented bool) *layout {
		l := &layout{Map: Map{NodeWidth: nodeWidth, NodeHeight: nodeHeight, Merged: merged},
			indented: indented, findings: findings, index: map[*place]int{}}
		l.put(places[0], 0)
		l.Height = 2*margin + (l.row+1)*(nodeHeight+rowGap) - rowGap
		return l
	}
	columns := draw(false)
	columns.addCrossLinks(places)
	return columns.Map, draw(true).Map
}

func (l *layout) addCrossLinks(places []*place) {
	crossing := 0
	for _, from := range places {
		for _, to := range from.next {
			_, fromShown := l.index[from]
			if _, toShown := l.index[to]; fromShown && toShown && to.parent != from && crossing < maxCrossLinks {
				crossing++
				l.connect(from, to, Cross)
			}
		}
	}
}

type layout struct {
	Map
	indented bool
	findings []journal.Finding
	index    map[*place]int
	row      int
}

// put gives a place the current row, which its first child shares. Places too
// deep for the columns go on down the last one.
func (l *layout) put(p *place, column int) {
	node := l.nodeOf(p)
	node.X, node.Y = margin+column*(nodeWidth+columnGap), margin+l.row*(nodeHeight+rowGap)
	if l.indented {
		node.X = margin + column*indent
	}
	l.index[p], l.Nodes = len(l.Nodes), append(l.Nodes, node)
	l.Width, l.Folded = max(l.Width, node.X+nodeWidth+margin), l.Folded+p.folded
	for i, child := range p.children {
		if i > 0 || column == lastColumn || l.indented {
			l.row++
		}
		l.put(child, min(column+1, lastColumn))
		if child.jumped || child.folded > 0 {
			l.connect(p, child, Jump)
		} else {
			l.connect(p, child, Branch)
		}
	}
}

func (l *layout) connect(from, to *place, kind EdgeKind) {
	edge := Edge{From: l.index[from], To: l.index[to], Kind: kind}
	a, b := l.Nodes[edge.From], l.Nodes[edge.To]
	x1, y1, x2, y2 := a.X+nodeWidth, a.Y+nodeHeight/2, b.X, b.Y+nodeHeight/2
	const corner, bulge = 10, margin + 4
	switch {
	case a.X == b.X:
		edge.Path = fmt.Sprintf("M%d %dC%d %d %[3]d %[5]d %[1]d %[5]d", x1, y1, x1+bulge, y1, y2)
	case l.indented:
		edge.Path = fmt.Sprintf("M%d %dV%dq0 %d %[4]d %[4]dH%d", a.X+indent/2, a.Y+nodeHeight, y2-corner, corner, x2)
	case kind != Cross && y2 > y1: // siblings share a trunk
		trunk := x1 + columnGap/2
		edge.Path = fmt.Sprintf("M%d %dH%dq%d 0 %[4]d %[4]dV%dq0 %[4]d %[4]d %[4]dH%[6]d", x1, y1, trunk-corner, corner, y2-corner, x2)
	default:
		if a.X > b.X {
			x1, x2 = a.X, b.X+nodeWidth
		}
		edge.Path = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[5]d %[4]d", x1, y1, (x1+x2)/2, y2, x2)
	}
	l.Edges = append(l.Edges, edge)
}

func (l *layout) nodeOf(p *place) Node {
	node := Node{States: p.states, Folded: p.folded > 0}
	for _, i := range slices.Compact(slices.Sorted(slices.Values(p.findings))) {
		node.Findings, node.Worst = append(node.Findings, l.findings[i].ID), cmp.Or(node.Worst, l.findings[i].Severity)
	}
	label, detail := inert.Line(p.path), inert.Line(cmp.Or(p.after, p.title, "untitled"))
	if node.Folded {
		label = fmt.Sprintf("%d more routes", p.folded)
	}
	if l.Merged && p.states+p.pages > 2 {
		detail = journal.Count(p.pages, "page") + " · " + journal.Count(p.states, "state")
	}
	node.Full = fmt.Sprintf("%.300s: %.300s · %s", label, detail, journal.Count(p.steps, "step"))
	if p.parent != nil && len(label) > labelCells && strings.HasPrefix(label, p.parent.path+"/") {
		label = "…" + label[len(p.parent.path):]
	}
	// A path ends in what tells it from its siblings.
	node.Label, node.Detail = reversed(cut(reversed(label), labelCells)), cut(detail, detailCells)
	return node
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// cut shortens text to a number of monospace cells.
func cut(text string, cells int) string {
	used, fits := 0, 0
	for i, r := range text {
		if used < cells {
			fits = i
		}
		used++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			used++
		}
		if used > cells {
			return text[:fits] + "…"
		}
	}
	return text
}
