package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

const worstProblems, maxCauses = 3, 6

func composeUX(p *markdown, run *journal.Run) {
	measurements, reported := digest.WithoutFindings(run, run.Review.Measurements)
	if !gathered(p, run, journal.UXReport, len(measurements)) {
		return
	}
	points, comments := digest.Problems(measurements), commentsFor(run, journal.UXReport)
	visit := p.logs.Journey(run)
	p.add("**Found:** "+digest.ProblemsFound(points, reported), inert.Numbered(points[:min(len(points), worstProblems)], func(pt digest.Problem) string {
		return fmt.Sprintf("**%s** · %s, on %s", pt.Severity, pt.Title, journal.Count(pt.Pages, "page"))
	}), "**On its way:** "+journal.Sentences(visit.Goal, visit.Tally()))
	composeJourney(p, run, visit)

	if len(points) > 0 {
		p.heading(2, "Measured facts")
		rows := [][]string{{"", "Problem", "Severity", "Topic", "Causes", "Pages"}}
		for i, pt := range points {
			rows = append(rows, []string{strconv.Itoa(i + 1), pt.Title, string(pt.Severity),
				pt.Topic, strconv.Itoa(len(pt.Causes)), strconv.Itoa(pt.Pages)})
		}
		p.add(table(rows))
	}
	for i, pt := range points {
		p.heading(3, fmt.Sprintf("%d. %s", i+1, pt.Title))
		composePoint(p, run, pt)
	}
	composeOpinions(p, run, comments)
	composeStyles(p, run)
	composeScreens(p, run)
	composeAbout(p, "**Measured:** "+measured(run), "**Model:** "+modelPart(run, comments, "It was shown no pictures, and the visit left nothing to ask about."))
}

func measured(run *journal.Run) string {
	pages, partial := map[string]bool{}, map[string]bool{}
	for _, measurement := range run.Review.Measurements {
		pages[measurement.Screen.URL] = true
		if measurement.Partial {
			partial[measurement.Screen.URL] = true
		}
	}
	text := fmt.Sprintf("%s on %s, at %d × %d px. Text over images or gradients, frames and keyboard use were not measured.",
		journal.Count(len(run.Review.Measurements), "state"), journal.Count(len(pages),
			"page"), run.Start.Viewport.Width, run.Start.Viewport.Height)
	if len(partial) > 0 {
		text += fmt.Sprintf(" Too large to measure in full: %s.", journal.Count(len(partial), "page"))
	}
	return text
}

func composePoint(p *markdown, run *journal.Run, pt digest.Problem) {
	shown := pt.Causes[:min(len(pt.Causes), maxCauses)]
	p.add(fmt.Sprintf("**%s** · %s", pt.Severity, pt.Advice),
		inert.Numbered(shown, func(c *digest.Cause) string { return describeCause(run, c) }))
	if rest := pt.Causes[len(shown):]; len(rest) > 0 {
		p.add(fmt.Sprintf("Not listed: %s, in %s.", journal.Count(len(rest), "further cause"), inert.Code(journal.FileName)))
	}
	places := make([]page.Place, len(shown))
	for i, c := range shown {
		places[i] = c.Place
	}
	p.screenshot("Close-ups", p.closeUps("ux-"+pt.Name, places))
}

func describeCause(run *journal.Run, c *digest.Cause) string {
	what := joined(": ", inert.Code(c.Element), inert.Markdown(c.Measured))
	if what != "" {
		what += "."
	}
	picture := link("Screenshot", c.Screenshot)
	if picture == "" {
		picture = link("The page", c.Screen.Screenshot)
	}
	return joined(" ", what, c.Where(shortURL(run, c.Screen.URL)), picture)
}

func composeOpinions(p *markdown, run *journal.Run, comments []journal.Comment) {
	comments = slices.DeleteFunc(slices.Clone(comments), func(c journal.Comment) bool { return len(c.Remarks) == 0 || digest.IsAdvice(c) })
	if len(comments) == 0 {
		return
	}
	p.heading(2, "The model's opinions")
	p.add("These are judgements from one screenshot each. Nothing here was measured, and a model can be wrong about what it sees.")
	for _, comment := range comments {
		p.heading(3, joined(" · ", inert.Markdown(comment.Screen.Title), shortURL(run, comment.Screen.URL)))
		composeRemarks(p, run, "**Opinion**", comment.Remarks)
		p.screenshot("What the model saw", comment.Screen.Screenshot)
	}
}

// composeStyles gives the numbers behind consistency and density, which need not be problems.
func composeStyles(p *markdown, run *journal.Run) {
	const busiest = 5
	// A style is counted by its pages, so that many states of one page weigh no more.
	fonts, sizes, buttons := usage{}, usage{}, usage{}
	var pages []journal.Measurement
	for _, measurement := range run.Review.Measurements {
		url := measurement.Screen.URL
		fonts.add(measurement.Fonts, url)
		sizes.add(measurement.Sizes, url)
		buttons.add(measurement.Buttons, url)
		if !slices.ContainsFunc(pages, func(known journal.Measurement) bool { return known.Screen.URL == url }) {
			pages = append(pages, measurement)
		}
	}
	p.heading(2, "Consistency and density")
	p.add("The styles in use, with the number of pages that use each:",
		joined("\n", fonts.line("declared font"), sizes.line("text size"), buttons.line("button shape")))

	slices.SortStableFunc(pages, func(a, b journal.Measurement) int { return b.Controls - a.Controls })
	rows := [][]string{{"Busiest pages", "Controls on screen", "Words on screen", "Text sizes", "Button shapes"}}
	for _, m := range pages[:min(len(pages), busiest)] {
		rows = append(rows, []string{
			joined(" ", shortURL(run, m.Screen.URL), link("Screenshot", m.Screen.Screenshot)),
			strconv.Itoa(m.Controls), strconv.Itoa(m.Words), strconv.Itoa(len(m.Sizes)), strconv.Itoa(len(m.Buttons)),
		})
	}
	p.add(table(rows))
}

// usage holds the pages on which each style is used.
type usage map[string]map[string]bool

func (u usage) add(styles map[string]int, url string) {
	for style := range styles {
		if u[style] == nil {
			u[style] = map[string]bool{}
		}
		u[style][url] = true
	}
}

func (u usage) line(noun string) string {
	const listed = 8
	if len(u) == 0 {
		return ""
	}
	styles := slices.SortedFunc(maps.Keys(u), func(a, b string) int { return cmp.Or(len(u[b])-len(u[a]), cmp.Compare(a, b)) })
	var parts []string
	for _, style := range styles[:min(len(styles), listed)] {
		parts = append(parts, fmt.Sprintf("%s (%d)", inert.Markdown(style), len(u[style])))
	}
	if len(styles) > listed {
		parts = append(parts, fmt.Sprintf("%d more", len(styles)-listed))
	}
	return fmt.Sprintf("- **%s:** %s", journal.Count(len(styles), noun), strings.Join(parts, "; "))
}

// composeScreens spends what is left of the report's pictures on a tour of the app.
func composeScreens(p *markdown, run *journal.Run) {
	left := 0
	if p.maxScreenshots > 0 {
		left = p.maxScreenshots - p.screenshots
		if left <= 0 {
			return
		}
	}
	screens := selectScreens(p.dir, run.Review.Screens, left)
	if len(screens) > 0 {
		p.heading(2, "Screens")
	}
	for _, screen := range screens {
		p.add(joined(" · ", fmt.Sprintf("Step %d", screen.Step), inert.Markdown(screen.Title), shortURL(run, screen.URL)))
		p.screenshot(fmt.Sprintf("Step %d", screen.Step), screen.Screenshot)
	}
}
