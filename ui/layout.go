package ui

import "image"

// pane is a part of the view. Its key is its number plus one.
type pane int

const (
	picturePane pane = iota
	stepsPane
	findingsPane
	mapPane
	coveragePane
	paneCount
)

const (
	minWidth, minHeight = 60, 16
	// From this width on, two of the lower panes stand side by side, and then all three.
	wideFrom, widestFrom = 110, 170
	minListRows          = 7
	pictureShare         = 0.6
)

// layout gives each pane its cells, border included. A hidden pane has none.
type layout [paneCount]image.Rectangle

// arrangement is all that a layout depends on.
type arrangement struct {
	body   image.Rectangle
	focus  pane
	zoomed bool
	// shape is the picture's rows for each column, or 0 with no picture.
	shape float64
}

// arrange keeps the picture at the left edge, because text that changes on both
// sides of a sixel makes Bubble Tea rewrite the cells under it.
func (a arrangement) arrange() layout {
	var l layout
	if a.zoomed {
		l[a.focus] = a.body
		return l
	}
	left, top, right, bottom := a.body.Min.X, a.body.Min.Y, a.body.Max.X, a.body.Max.Y
	middle := left + int(float64(a.body.Dx())*pictureShare)
	if a.body.Dx() < wideFrom {
		middle = left + a.body.Dx()/2
	}
	rows := a.body.Dy() - max(minListRows, a.body.Dy()/4)
	split := left
	if a.shape > 0 {
		// Where the height is the limit, the steps get the width that is left.
		columns := min(middle-left-2, max(int(float64(rows-2)/a.shape+0.5), minWidth/3))
		rows = min(rows, max(int(float64(columns)*a.shape+0.5)+2, a.body.Dy()/2))
		split = left + columns + 2
		if a.body.Dx() >= wideFrom && split > left+a.body.Dx()*2/5 {
			middle = split
		}
		l[picturePane] = image.Rect(left, top, split, top+rows)
	}
	l[stepsPane] = image.Rect(split, top, right, top+rows)

	below := func(from, to int) image.Rectangle { return image.Rect(from, top+rows, to, bottom) }
	switch {
	case a.body.Dx() >= widestFrom:
		third := a.body.Dx() * 3 / 10
		l[findingsPane], l[mapPane], l[coveragePane] = below(left, right-2*third), below(right-2*third, right-third), below(right-third, right)
	case a.body.Dx() >= wideFrom:
		l[findingsPane], l[max(a.focus, mapPane)] = below(left, middle), below(middle, right)
	default:
		l[max(a.focus, findingsPane)] = below(left, right)
	}
	return l
}

func (l layout) paneAt(point image.Point) (pane, bool) {
	for p, area := range l {
		if point.In(area) {
			return pane(p), true
		}
	}
	return 0, false
}
