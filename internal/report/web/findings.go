package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

const maxSteps, maxFrames = 60, 12

type findingList struct {
	// Bugs holds all that is not in Barriers: notes and ignored findings too.
	Bugs     []*card
	Barriers []barrier
	// Shown counts the findings that have a card, and More those that have none.
	Shown, More int
	HasNotes    bool
	Facets      []*facet
}

// barrier is an accessibility rule, with a card for each component that breaks it.
type barrier struct {
	digest.Barrier
	Cards []*card
	Pages int
}

// card shows a finding, and stands for any others of the same rule and component.
type card struct {
	journal.Finding
	Entries                                  []*entry
	Open                                     bool
	Where, Status, Happened, Why, AsMarkdown string
	Leads                                    []digest.Lead
	Shown, Pages                             listed[string]
	// Unlisted has the pages beyond those, for the search.
	Unlisted string
	Picture  *picture
	GIF      template.URL
	Frames   []frame
}

// entry is one finding as the filters know it.
type entry struct {
	journal.Finding
	// Tags are the options that it answers to.
	Tags []string
}

type frame struct {
	N       int
	Step    string
	Picture *picture
}

// facet is a filter, whose options are told apart by their tags.
type facet struct {
	Name    string
	Options []*option
}

type option struct {
	Tag, Label string
	Count      int
}

func findingListOf(run *journal.Run, all []journal.Finding, pictures *album) findingList {
	shown, router := firstOf(all, maxFindings), digest.RouterOf(run)
	list := findingList{Shown: len(shown.Items), More: shown.More}
	var barred []journal.Finding
	for _, f := range shown.Items {
		list.HasNotes = list.HasNotes || f.Severity == journal.Info
		if digest.IsAccessibility(f) && f.Ignored == "" {
			barred = append(barred, f)
		} else {
			list.Bugs = append(list.Bugs, cardOf(run, router, []journal.Finding{f}, f.Places))
		}
	}
	if len(list.Bugs) > 0 {
		list.Bugs[0].Open = list.Bugs[0].Ignored == ""
	}
	cards := slices.Clone(list.Bugs)
	for _, rule := range digest.Barriers(barred) {
		b, pages := barrier{Barrier: rule}, map[string]bool{}
		for _, component := range rule.Components {
			c := cardOf(run, router, component.Findings, component.Places)
			c.Title, c.Open = component.Name, len(rule.Components) == 1
			b.Cards = append(b.Cards, c)
			for _, place := range component.Places {
				pages[place] = true
			}
		}
		b.Pages = len(pages)
		list.Barriers, cards = append(list.Barriers, b), append(cards, b.Cards...)
	}
	illustrate(cards, pictures)
	list.Facets = facetsOf(cards, router)
	return list
}

func cardOf(run *journal.Run, router digest.Router, findings []journal.Finding, places []string) *card {
	f, pages := findings[0], make([]string, len(places))
	for i, place := range places {
		pages[i] = digest.ShortURL(run.Start.URL, place)
	}
	c := &card{
		Finding: f, Where: digest.ShortURL(run.Start.URL, f.URL),
		Status: digest.Status(f), Happened: digest.Happened(f), Why: digest.Proof(f), Leads: digest.Leads(f),
		AsMarkdown: "### " + inert.Markdown(f.Title) + "\n\n" + digest.Markdown(f),
		Shown:      firstOf(f.Steps, maxSteps), Pages: firstOf(pages, digest.MaxPlaces),
	}
	if strings.Contains(f.Evidence, f.Message) || strings.Contains(f.Title, f.Message) {
		c.Message = ""
	}
	c.Unlisted = strings.Join(pages[len(c.Pages.Items):], " ")
	if routes := router.OfAll(places); len(routes) > 1 {
		c.Where += " and " + journal.Count(len(places)-1, "other page")
	} else if len(places) > 1 {
		c.Where = journal.Count(len(places), "page") + " of " + routes[0]
	}
	for _, each := range findings {
		c.Entries = append(c.Entries, &entry{Finding: each})
	}
	return c
}

// illustrate gives a crash all its pictures before a minor finding gets one.
func illustrate(cards []*card, pictures *album) {
	for _, severity := range journal.Severities() {
		ofSeverity := slices.DeleteFunc(slices.Clone(cards), func(c *card) bool { return c.Severity != severity })
		for _, c := range ofSeverity {
			c.Picture = pictures.add(c.Screenshot, c.Box, "The page when this was seen: "+c.Title)
		}
		for _, c := range ofSeverity {
			c.GIF = pictures.animation(c.Animation)
		}
		for _, c := range ofSeverity {
			c.addFilm(pictures)
		}
	}
}

// addFilm takes the last frames, which are the ones that tell.
func (c *card) addFilm(pictures *album) {
	length := min(len(c.Film), len(c.Steps))
	if length == 1 && c.Picture != nil {
		return // it would show the same page again
	}
	for i := max(0, length-maxFrames); i < length; i++ {
		label := fmt.Sprintf("After step %d: %s", i+1, c.Steps[i])
		if p := pictures.add(c.Film[i], nil, label); p != nil {
			c.Frames = append(c.Frames, frame{i + 1, c.Steps[i], p})
		}
	}
}

// facetsOf tags the entries, and returns the filters that would tell some of them from others.
func facetsOf(cards []*card, router digest.Router) (facets []*facet) {
	var entries []*entry
	for _, c := range cards {
		entries = append(entries, c.Entries...)
	}
	add := func(name string, valuesOf func(journal.Finding) []string) *facet {
		added, options := &facet{Name: name}, map[string]*option{}
		for _, e := range entries {
			for _, value := range valuesOf(e.Finding) {
				o := options[value]
				if o == nil {
					o = &option{Tag: fmt.Sprintf("%s-%d", strings.ToLower(name), len(options)), Label: cmp.Or(value, "other")}
					options[value], added.Options = o, append(added.Options, o)
				}
				o.Count, e.Tags = o.Count+1, append(e.Tags, o.Tag)
			}
		}
		if slices.ContainsFunc(added.Options, func(o *option) bool { return o.Count < len(entries) }) {
			facets = append(facets, added)
		}
		return added
	}
	severities := add("Severity", func(f journal.Finding) []string { return []string{string(f.Severity)} })
	slices.SortFunc(severities.Options, func(a, b *option) int { return journal.Severity(a.Label).Rank() - journal.Severity(b.Label).Rank() })
	routes := add("Route", func(f journal.Finding) []string { return router.OfAll(f.Places) })
	slices.SortFunc(routes.Options, func(a, b *option) int { return cmp.Compare(a.Label, b.Label) })
	for _, o := range routes.Options {
		o.Label = "on " + o.Label
	}
	add("Status", func(f journal.Finding) []string { return []string{cmp.Or(digest.Status(f), "open")} })
	add("Kind", func(f journal.Finding) []string { return []string{f.Kind} })
	add("Proof", func(f journal.Finding) []string { return []string{string(f.Proof)} })
	add("Persona", func(f journal.Finding) []string { return f.Personas })
	return facets
}
