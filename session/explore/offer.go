package explore

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/urlshape"
)

// offer is one thing that can be tried on a page.
type offer struct {
	// key is equal wherever the same thing is offered.
	key string
	// family is equal for offers that are probably alike, such as one in each row.
	family string
	// twin is equal for the same control on different pages. For a link it is its family.
	twin   string
	script []browser.Action
	// link is the address that the offer leads to, if it is a link.
	link string
	// inMenu is set for controls of the site's navigation.
	inMenu bool
	// unfolds holds the keys of the hidden links that the offer seems to reveal.
	unfolds []string
}

var (
	digits      = regexp.MustCompile(`\d+`)
	sharedParts = regexp.MustCompile(`^(navigation|banner|contentinfo|complementary)\b`)
)

// offersOf lists what can be tried on the page, in document order.
func offersOf(page *browser.Page) []offer {
	var offers, forms []offer
	here, _, _ := strings.Cut(urlshape.Of(page.URL), "?")
	filled, alike := map[int]bool{}, map[string]int{}
	for _, control := range page.Controls {
		if control.Forbidden != "" || control.Disabled {
			continue
		}
		if link := urlshape.Page(control.Href); strings.HasPrefix(link, "http") && link != urlshape.Page(page.URL) {
			family := control.Shape + path.Dir(strings.TrimSuffix(areaOf(link), "/"))
			offers = append(offers, offer{key: linkKey(link), family: family, twin: family, link: link, script: []browser.Action{click(control)}})
			continue
		}
		if control.Href == urlshape.Page(page.URL) && !strings.Contains(control.Href, "#") {
			continue // it only reloads the page
		}
		// A menu that every page has is tried once.
		scope, inMenu := here, sharedParts.MatchString(control.Container)
		if inMenu {
			scope = ""
		}
		base := offer{family: scope + " " + control.Shape, inMenu: inMenu}
		base.twin = twinOf(control, alike)
		base.key = scope + " " + base.twin
		for _, link := range control.Unfolds {
			base.unfolds = append(base.unfolds, linkKey(link))
		}
		for i, script := range scriptsFor(control, page) {
			offers = append(offers, base.variant(fmt.Sprint(i), script))
		}
		if control.Form != 0 && control.Editable() && !filled[control.Form] {
			filled[control.Form] = true
			forms = append(forms, base.variant("form", fillForm(page, control.Form)))
		}
	}
	// A form is submitted empty, by its button, before it is filled in.
	offers = append(offers, forms...)
	if page.Below > 0 {
		scroll := browser.Action{Kind: browser.Scroll, Text: "bottom"}
		offers = append(offers, offer{key: here + " scroll", family: "scroll", twin: "scroll", script: []browser.Action{scroll}})
	}
	return offers
}

func linkKey(address string) string { return "link " + urlshape.Page(address) }

func (o offer) variant(name string, script []browser.Action) offer {
	o.key, o.twin, o.script = o.key+" "+name, o.twin+" "+name, script
	return o
}

// twinOf tells apart the first few controls that are alike but for their
// numbers, and lumps the rest together. alike counts those seen so far on the page.
func twinOf(control browser.Control, alike map[string]int) string {
	name := digits.ReplaceAllString(control.Name, "0") + control.Icon
	kind := fmt.Sprintf("%s %s %q", control.Shape, control.Role, name)
	tried := 2
	if name == "" || name != control.Name+control.Icon {
		tried = 6 // "Step 1" and "Step 2" do different things, unlike the Edit of two rows
	}
	alike[kind]++
	return fmt.Sprint(kind, min(alike[kind], tried))
}

func click(control browser.Control) browser.Action {
	return browser.Action{Kind: browser.Click, On: control.Target()}
}

// scriptsFor returns the ways of trying a control by itself.
func scriptsFor(control browser.Control, page *browser.Page) [][]browser.Action {
	on := control.Target()
	switch {
	case control.Role == browser.RolePane:
		return [][]browser.Action{{{Kind: browser.Scroll, On: on, Text: "bottom"}}}
	case control.Role == browser.RoleFile:
		return [][]browser.Action{{{Kind: browser.Upload, On: on}}}
	case control.Type == "select":
		const tried = 4
		var scripts [][]browser.Action
		options := control.Options
		if len(options) > tried {
			options = slices.Concat(options[:tried-1], options[len(options)-1:])
		}
		for _, option := range options {
			script := []browser.Action{{Kind: browser.Select, On: on, Text: option}}
			// A filter takes effect only when its form is sent.
			if submit, found := submitOf(page, control.Form); found && strings.HasPrefix(control.Submits, http.MethodGet) {
				script = append(script, click(submit))
			}
			scripts = append(scripts, script)
		}
		return scripts
	case control.Editable() && control.Form != 0:
		return nil // it is filled in with its form
	case control.Editable():
		return [][]browser.Action{{
			{Kind: browser.Type, On: on, Text: valueFor(control)},
			{Kind: browser.Key, On: on, Text: "Enter"},
		}}
	}
	return [][]browser.Action{{click(control)}}
}
