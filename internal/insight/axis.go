package insight

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/peruse/peruse/page"
)

// Labels names each row: by its first cell or, where that is blank, by its place.
// An axis often labels only some of its points, and the others are named after those.
func Labels(dataset page.Dataset) []string {
	labels := cellsOf(dataset.Rows, 0)
	var ticks []int
	for i, label := range labels {
		if label != "" {
			ticks = append(ticks, i)
		}
	}
	if len(ticks) == len(labels) || dataset.Source != page.FromTable && fillDates(labels, ticks) {
		return labels
	}
	latest := -1
	for i, label := range labels {
		switch {
		case label != "":
			latest = i
		case dataset.Source == page.FromTable:
			labels[i] = fmt.Sprintf("row %d", i+1)
		case len(ticks) == 0:
			labels[i] = fmt.Sprintf("point %d", i+1)
		case latest < 0:
			labels[i] = besideTick(ticks[0]-i, "before", labels[ticks[0]])
		default:
			labels[i] = besideTick(i-latest, "after", labels[latest])
		}
	}
	return labels
}

func besideTick(points int, side, label string) string {
	if points == 1 {
		return side + " " + label
	}
	return fmt.Sprintf("%d points %s %s", points, side, label)
}

// fillDates names the blank labels if the ticks are dates that go on by the same number of months or days for each point.
func fillDates(labels []string, ticks []int) bool {
	const fewest = 3 // two are always evenly spaced
	texts := make([]string, len(ticks))
	for i, tick := range ticks {
		texts[i] = labels[tick]
	}
	readings := page.ReadDates(texts)
	if len(ticks) < fewest || len(readings) != 1 {
		return false
	}
	first, layout := readings[0].Times[0], readings[0].Layout
	const mostMonths, mostDays = 12, 31
	for stride := 1; stride <= mostMonths+mostDays; stride++ {
		months, days := stride, 0
		if stride > mostMonths {
			months, days = 0, stride-mostMonths
		}
		dates := make([]time.Time, len(labels))
		for i := range dates {
			dates[i] = first.AddDate(0, months*(i-ticks[0]), days*(i-ticks[0]))
		}
		if fits(dates, labels, layout, readings[0].IsCyclic) {
			for i, date := range dates {
				labels[i] = cmp.Or(labels[i], date.Format(layout))
			}
			return true
		}
	}
	return false
}

// fits reports whether the dates, written in the layout, are all different and read as the labels do.
func fits(dates []time.Time, labels []string, layout string, isYearless bool) bool {
	for i, date := range dates {
		text := date.Format(layout)
		if labels[i] != "" && text != strings.ReplaceAll(labels[i], ",", "") || i > 0 && text == dates[i-1].Format(layout) {
			return false
		}
		// Without a year, nobody knows how long February is.
		if isYearless && i > 0 && dates[i-1].Month() == time.February && date.Day() != dates[i-1].Day() &&
			(date.Month() != time.February || date.Day() > 28) {
			return false
		}
	}
	return true
}
