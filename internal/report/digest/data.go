package digest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/peruse/peruse/internal/insight"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// DatasetKind is "Table", "Chart" or "Chart (bar)".
func DatasetKind(dataset page.Dataset) string {
	switch {
	case dataset.Source == page.FromTable:
		return "Table"
	case dataset.Form == "":
		return "Chart"
	}
	return "Chart (" + dataset.Form + ")"
}

// DatasetTitles gives each dataset of one page's readings a title that no other of them has.
func DatasetTitles(readings []journal.Reading) [][]string {
	titles, seen := make([][]string, len(readings)), map[string]int{}
	for r, reading := range readings {
		for _, dataset := range reading.Datasets {
			title := cmp.Or(dataset.Title, DatasetKind(dataset))
			if when := When(readings, r); when != "" {
				title += ", " + when
			}
			if seen[title]++; seen[title] > 1 {
				title += fmt.Sprintf(" (%d)", seen[title])
			}
			titles[r] = append(titles[r], title)
		}
	}
	return titles
}

// When tells a page's reading from the one that came with the page, for which it is empty.
func When(readings []journal.Reading, r int) string {
	if after := readings[r].After; after != "" {
		return "after " + after
	} else if r > 0 {
		return "on a later visit"
	}
	return ""
}

// DatasetSource says where a chart's values come from. It is empty for a table.
func DatasetSource(dataset page.Dataset) string {
	switch {
	case dataset.IsFromLibrary():
		return fmt.Sprintf("%s, read from its %s data.", DatasetKind(dataset), dataset.Source)
	case dataset.Source == page.FromSVG:
		return DatasetKind(dataset) + ", read from the labels on its marks."
	}
	return ""
}

// DatasetRows gives the headings, up to limit rows and the footer as a reader
// should see them, and counts the rows left out.
func DatasetRows(dataset page.Dataset, limit int) (rows [][]string, rest int) {
	headings := make([]string, len(dataset.Columns))
	for i := range headings {
		headings[i] = insight.SeriesName(dataset, i)
	}
	if len(headings) == 2 && headings[1] == "" {
		headings[1] = "Value"
	}
	rows = [][]string{headings}
	shown, labels := min(len(dataset.Rows), limit), insight.Labels(dataset)
	for r, row := range slices.Concat(dataset.Rows[:shown], dataset.Footer) {
		cells := slices.Clone(row)
		for i, text := range row {
			if i > 0 {
				cells[i] = insight.Value(dataset, text)
			} else if dataset.Source != page.FromTable && r < shown {
				cells[i] = labels[r]
			}
		}
		rows = append(rows, cells)
	}
	return rows, len(dataset.Rows) - shown + dataset.Omitted
}

// Estimate is what the model read off the picture of a chart, or nil.
func Estimate(chart page.Dataset, comments []journal.Comment) *page.Dataset {
	for _, comment := range comments {
		if comment.Estimate != nil && comment.Estimate.Place == chart.Place {
			return comment.Estimate
		}
	}
	return nil
}
