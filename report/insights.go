package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/insight"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/report/sheet"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const (
	maxDataPages  = 30
	maxRowsShown  = 14
	maxHighlights = 3
)

func composeInsights(p *markdown, run *journal.Run) {
	if !gathered(p, run, journal.InsightsReport, len(run.Review.Readings)) {
		return
	}
	pages, comments := run.Review.DataPages(), commentsFor(run, journal.InsightsReport)
	p.add("**Found:** " + dataFound(run, len(pages)))
	shown := pages[:min(len(pages), maxDataPages)]
	composeHighlights(p, run, shown)

	var screens []journal.Screen
	for _, reading := range slices.Concat(shown...) {
		screens = append(screens, reading.Screen)
	}
	// Each page's first sight comes before any page's second.
	if p.maxScreenshots > 0 && len(screens) > p.maxScreenshots {
		screens = slices.CompactFunc(screens, func(a, b journal.Screen) bool { return a.URL == b.URL })
	}
	screens = selectScreens(p.dir, screens, p.maxScreenshots)
	for _, readings := range shown {
		composeDataPage(p, run, readings, comments, screens)
	}
	if rest := pages[len(shown):]; len(rest) > 0 {
		p.heading(2, "Further pages with data")
		p.add("Their values are in "+inert.Code(journal.FileName)+".",
			inert.Bullets(rest, maxListed, func(readings []journal.Reading) string { return shortURL(run, readings[0].Screen.URL) }))
	}
	composeAbout(p, "**Numbers:** Each is one that a page showed or is computed from those, unless it is marked as an estimate.",
		"**Model:** "+modelPart(run, comments, "There was nothing to ask it."))
}

func dataFound(run *journal.Run, pages int) string {
	var figures, tables, charts int
	read := map[string]bool{}
	for _, reading := range run.Review.Readings {
		read[reading.Screen.URL] = true
		figures += len(reading.Figures)
		for _, dataset := range reading.Datasets {
			if dataset.Source == page.FromTable {
				tables++
			} else {
				charts++
			}
		}
	}
	if pages == 0 {
		return fmt.Sprintf("No key figures, tables or charts on the %s read.", journal.Count(len(read), "page"))
	}
	return fmt.Sprintf("%s, %s and %s, on %s out of %d read.",
		journal.Count(figures, "key figure"), journal.Count(tables,
			"table"), journal.Count(charts, "chart"), journal.Count(pages, "page"), len(read))
}

// highlight is an insight with the title of its dataset, and its page.
type highlight struct {
	insight.Insight
	title, url string
}

// composeHighlights lists the series that grew most and least.
func composeHighlights(p *markdown, run *journal.Run, pages [][]journal.Reading) {
	var highlights []highlight
	for _, readings := range pages {
		titles := digest.DatasetTitles(readings)
		for r, reading := range readings {
			for n, dataset := range reading.Datasets {
				for _, computed := range insight.Of(dataset, reading.Lang) {
					if computed.Change != "" && !slices.ContainsFunc(highlights,
						func(h highlight) bool { return h.Subject == computed.Subject && h.Change == computed.Change }) {
						highlights = append(highlights, highlight{computed, titles[r][n], reading.Screen.URL})
					}
				}
			}
		}
	}
	if len(highlights) < 2 {
		return
	}
	slices.SortStableFunc(highlights, func(a, b highlight) int { return cmp.Compare(b.Growth, a.Growth) })
	// A fall cannot pass 100%, so both ends of the list are kept.
	if len(highlights) > 2*maxHighlights {
		highlights = slices.Delete(highlights, maxHighlights, len(highlights)-maxHighlights)
	}
	rows := [][]string{{"Series", "Trend", "Change", "Where"}}
	for _, h := range highlights {
		rows = append(rows, []string{inert.Markdown(joined(": ", h.title, h.Subject)), h.Trend, inert.Markdown(h.Change), shortURL(run, h.url)})
	}
	p.heading(2, "Strongest and weakest trends")
	p.add(table(rows))
}

func composeDataPage(p *markdown, run *journal.Run, readings []journal.Reading, comments []journal.Comment, screens []journal.Screen) {
	first := readings[0].Screen
	p.heading(2, cmp.Or(inert.Markdown(first.Title), "Untitled page"))
	p.add(shortURL(run, first.URL))
	for _, comment := range comments {
		if comment.Screen.URL == first.URL {
			composeRemarks(p, run, "**The model's reading** (an opinion)", comment.Remarks)
		}
	}
	titles := digest.DatasetTitles(readings)
	for i, reading := range readings {
		if slices.Contains(screens, reading.Screen) {
			p.screenshot(fmt.Sprintf("The page at step %d", reading.Screen.Step), reading.Screen.Screenshot)
		}
		composeFigures(p, reading.Figures, inert.Markdown(digest.When(readings, i)))
		for n, dataset := range reading.Datasets {
			p.heading(3, inert.Markdown(titles[i][n]))
			if dataset.Source == page.FromPicture {
				composeEstimate(p, dataset, comments)
			} else {
				composeDataset(p, dataset, reading.Lang)
				p.add(link("As CSV", path.Join(sheet.Folder, sheet.Name(reading.Screen.Step, n, dataset))))
			}
		}
	}
}

func composeFigures(p *markdown, figures []page.Figure, when string) {
	if len(figures) == 0 {
		return
	}
	p.heading(3, joined(", ", "Key figures", when))
	rows := [][]string{{"Figure", "Value", "Shown beside it", "Under"}}
	for _, figure := range figures {
		value := "**" + inert.Markdown(figure.Value) + "**"
		if share := insight.Share(figure); share != "" {
			value += " (" + share + ")"
		}
		rows = append(rows, []string{inert.Markdown(figure.Label), value, inert.Markdown(figure.Beside), inert.Markdown(figure.Group)})
	}
	drop := func(column int) {
		for i, row := range rows {
			rows[i] = slices.Delete(row, column, column+1)
		}
	}
	if !slices.ContainsFunc(figures, func(figure page.Figure) bool { return figure.Group != figures[0].Group }) {
		drop(3)
	}
	if !slices.ContainsFunc(figures, func(figure page.Figure) bool { return figure.Beside != "" }) {
		drop(2)
	}
	p.add(table(rows))
}

func composeDataset(p *markdown, dataset page.Dataset, lang string) {
	p.add(inert.Markdown(digest.DatasetSource(dataset)))
	p.add(inert.Bullets(insight.Of(dataset, lang), maxListed, func(computed insight.Insight) string {
		subject := inert.Markdown(computed.Subject)
		if subject != "" {
			subject += ":"
		}
		return joined(" ", subject, computed.Trend, inert.Markdown(computed.Text))
	}))

	rows, rest := digest.DatasetRows(dataset, maxRowsShown)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = inert.Markdown(cell)
		}
	}
	p.add(table(rows))
	if rest > 0 {
		p.add(fmt.Sprintf("Not listed: %s.", journal.Count(rest, "further row")))
	}
}

func composeEstimate(p *markdown, chart page.Dataset, comments []journal.Comment) {
	picture := link("Screenshot", chart.Screenshot)
	estimate := digest.Estimate(chart, comments)
	if estimate == nil {
		p.add(joined(" ", "This chart's values could not be read from the page, and no vision model estimated them.", picture))
		return
	}
	rows := [][]string{{"", "Estimate"}}
	for _, row := range estimate.Rows {
		rows = append(rows, []string{inert.Markdown(row[0]), "≈ " + inert.Markdown(row[1])})
	}
	p.add(joined(" ", "**Estimates.** The model read these off the picture. They may be wrong, and nothing is computed from them.",
		picture), table(rows))
}
