package web

import (
	"encoding/base64"
	"html/template"

	"github.com/peruse/peruse/internal/insight"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/report/sheet"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const maxDataPages, maxDatasets, maxFigures, maxRows = 30, 60, 24, 14

// data is the insights report.
type data struct {
	Pages []dataPage
	// LeftOut counts the tables and charts that are not shown.
	LeftOut int
}

type dataPage struct {
	journal.Screen
	Remarks  []string
	Figures  listed[page.Figure]
	Datasets []dataset
}

type dataset struct {
	Title, Source string
	Insights      []insight.Insight
	Charts        []chart
	Headings      []string
	Rows          listed[[]string]
	File          string
	CSV           template.URL
	Picture       *picture
}

func dataOf(run *journal.Run, pictures *album) *data {
	review := reviewOf(run)
	d, room := &data{}, maxDatasets
	for _, readings := range review.DataPages() {
		p := dataPage{Screen: readings[0].Screen}
		titles := digest.DatasetTitles(readings)
		for r, reading := range readings {
			if len(p.Figures.Items) == 0 {
				p.Figures = firstOf(reading.Figures, maxFigures)
			}
			for n := range reading.Datasets {
				if room == 0 || len(d.Pages) == maxDataPages {
					d.LeftOut++
					continue
				}
				room--
				p.Datasets = append(p.Datasets, datasetOf(titles[r][n], reading, n, review.Comments, pictures))
			}
		}
		for _, comment := range review.Comments {
			if comment.Report == journal.InsightsReport && comment.Screen.URL == p.URL {
				p.Remarks = append(p.Remarks, comment.Remarks...)
			}
		}
		if len(d.Pages) < maxDataPages && len(p.Figures.Items)+len(p.Datasets) > 0 {
			d.Pages = append(d.Pages, p)
		}
	}
	if len(d.Pages) == 0 {
		return nil
	}
	return d
}

func datasetOf(title string, reading journal.Reading, n int, comments []journal.Comment, pictures *album) dataset {
	found := reading.Datasets[n]
	d := dataset{Title: title, Source: digest.DatasetSource(found)}
	if found.Source == page.FromPicture {
		d.Source = "This chart's values could not be read from the page."
		d.Picture = pictures.add(found.Screenshot, &found.Box, d.Title)
		if estimate := digest.Estimate(found, comments); estimate != nil {
			d.Source = "The model read these off the picture. They may be wrong, and nothing is computed from them."
			d.Headings, d.Rows = []string{"Label", "Estimate"}, firstOf(estimate.Rows, maxRows)
		}
		return d
	}
	rows, rest := digest.DatasetRows(found, maxRows)
	d.Headings, d.Rows = rows[0], listed[[]string]{rows[1:], rest}
	d.Insights, d.Charts = insight.Of(found, reading.Lang), chartsOf(found, reading.Lang)
	if content := sheet.CSV(found); len(found.Rows) > 0 && pictures.reserve(len(content)) {
		d.File, d.CSV = sheet.Name(reading.Screen.Step, n, found),
			template.URL("data:text/csv;base64,"+base64.StdEncoding.EncodeToString(content))
	}
	return d
}
