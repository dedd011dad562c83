package check

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// The starts of messages that Title words anew.
const (
	deadLinkLead     = "Dead link: "
	errorPageLead    = "Error page at "
	deadControlLead  = "Nothing happens on a click on "
	consoleErrorLead = "Console error: "
)

// Title says what the user did in the finding's steps, and what went wrong. A message that a person
// has written, as for an invariant or a check of their own, stays as it is.
func Title(f journal.Finding) string {
	t := telling{Finding: f, message: withSubject(f), page: pageName(f.URL)}
	if f.Symptom != nil {
		t.symptom = *f.Symptom
	}
	t.deed = deedOf(f)
	title := t.words()
	if rest, isOurs := strings.CutPrefix(title, "the "); isOurs && title != t.message {
		title = "The " + rest
	}
	return headline(title)
}

// telling is what a title is made of.
type telling struct {
	journal.Finding
	symptom journal.Symptom
	// deed is the last thing that the user did, as the subject of a sentence. It is "" if opening the page is enough.
	message, page, deed string
}

func (t telling) words() string {
	switch {
	case t.Kind == "exception" && t.deed == "":
		return fmt.Sprintf("A script crashes as %s opens: %s", t.page, t.symptom.Text)
	case t.Kind == "exception" && (codingError.MatchString(t.message) || missingData.MatchString(t.message)):
		return t.does("crashes")
	case t.Kind == "exception": // the message is not the engine's, so it may well say what is wrong
		return t.does("crashes") + ": " + t.symptom.Text
	case t.Kind == "console":
		return t.does("logs an error") + ": " + strings.TrimPrefix(t.message, consoleErrorLead)
	case t.Kind == "crash":
		return t.does("freezes or crashes the tab")
	case t.Kind == "blank":
		return t.leadsTo(t.URL, "is blank")
	case t.Kind == "spinner":
		return t.leadsTo(t.URL, "never stops loading")
	case strings.HasPrefix(t.message, deadControlLead):
		return t.does("does nothing")
	case strings.HasPrefix(t.message, deadLinkLead):
		link := cmp.Or(t.Subject, "a link")
		return fmt.Sprintf("%s on %s leads nowhere: %s", link, t.page, strings.TrimPrefix(t.message, deadLinkLead))
	case strings.HasPrefix(t.message, errorPageLead):
		return t.leadsTo(t.URL, "shows an internal error")
	case t.symptom.Status >= http.StatusInternalServerError:
		return t.serverError()
	case t.Kind == "http" && t.symptom.Kind == journal.Answers && strings.HasPrefix(t.message, "Missing "):
		noun, where, _ := strings.Cut(strings.TrimPrefix(t.message, "Missing "), ": ")
		return fmt.Sprintf("the %s %s is missing on %s", noun, cmp.Or(strings.Trim(path.Base(where), "/."), where), t.page)
	case t.Kind == "http" && t.symptom.Kind == journal.Answers && strings.HasPrefix(t.message, "API call"):
		return t.does("gets a "+strconv.Itoa(t.symptom.Status)) + ": " + t.symptom.Method + " " + pathOf(t.symptom.URL)
	case t.Kind == "network" && strings.HasPrefix(t.message, "Failed "):
		return t.does("gets no answer") + ": " + t.symptom.Method + " " + pathOf(t.symptom.URL)
	case slices.Contains([]string{"content", "layout", "image", "sort", "filter", "paging", "number", "link", "state"}, t.Kind):
		if rest, found := strings.CutPrefix(t.message, "The page "); found {
			return t.page + " " + rest
		}
		return t.message + " on " + t.page
	}
	return t.message
}

func (t telling) does(what string) string {
	if t.deed == "" {
		return t.page + " " + what
	}
	return t.deed + " " + what + " on " + t.page
}

func (t telling) leadsTo(address, state string) string {
	if t.deed == "" {
		return pageName(address) + " " + state
	}
	return fmt.Sprintf("%s %s after %s", pageName(address), state, afterDeed(t.deed))
}

func (t telling) serverError() string {
	what := fmt.Sprintf("a server error (%d)", t.symptom.Status)
	switch {
	case t.deed != "":
		return t.does("ends in " + what)
	case urlshape.Screen(t.symptom.URL) == urlshape.Screen(t.URL):
		return t.page + " fails with " + what
	}
	return fmt.Sprintf("%s gets %s from %s", t.page, what, pathOf(t.symptom.URL))
}

func afterDeed(deed string) string {
	if strings.HasPrefix(deed, `"`) || strings.HasPrefix(deed, "the ") {
		return "a click on " + deed
	}
	return strings.ToLower(deed[:1]) + deed[1:]
}

// withSubject is the finding's message with its element named as a person would.
func withSubject(f journal.Finding) string {
	const enough = 8 // of a description that the message has cut off
	message := f.Words()
	if f.Element == "" || f.Subject == "" {
		return message
	}
	if at := strings.LastIndex(message, f.Element); at >= 0 {
		return message[:at] + f.Subject + message[at+len(f.Element):]
	}
	if at := strings.LastIndex(message, f.Element[:min(len(f.Element), enough)]); at >= 0 && strings.HasSuffix(message, "…") {
		return message[:at] + f.Subject
	}
	return message
}

func deedOf(f journal.Finding) string {
	actions := slices.DeleteFunc(slices.Clone(f.Actions), func(a page.Action) bool { return a.Kind == page.Wait })
	if len(actions) < 2 {
		return ""
	}
	last := actions[len(actions)-1]
	control := "the page"
	if on := last.On.Locator; on != nil && on.Name != "" {
		control = quoted(on.Name)
	} else if on != nil {
		control = cmp.Or(f.Subject, controlName(page.Control{Locator: *on}))
	}
	switch last.Kind {
	case page.Navigate:
		return ""
	case page.Click:
		return control
	case page.Select:
		return "Choosing " + quoted(last.Text) + " in " + control
	case page.Key:
		return strings.TrimSuffix("Pressing "+last.Text+" in "+control, " in the page")
	case page.Scroll, page.Wheel:
		return "Scrolling"
	}
	return strings.ReplaceAll(cmp.Or(map[page.ActionKind]string{
		page.DoubleClick: "A double click on %s", page.RightClick: "A right click on %s", page.LongPress: "A long press on %s",
		page.Hover: "Hovering over %s", page.Type: "Typing into %s", page.Check: "Ticking %s", page.Uncheck: "Unticking %s",
		page.Drag: "Dragging %s", page.Upload: "Uploading a file", page.Back: "Going back", page.Forward: "Going forward",
		page.Reload: "Reloading", page.FailRead: "A failed call", page.DelayRead: "A late answer", page.Translate: "Translating",
		page.TurnBack: "Going back while a page loads", page.SwitchTab: "Switching tabs",
	}[last.Kind], "Using %s"), "%s", control)
}

func quoted(name string) string {
	const longest = 40
	return `"` + inert.Cut(name, longest) + `"`
}

// controlName names a control by its label, its icon or its row.
func controlName(control page.Control) string {
	noun := "the " + strings.Replace(control.Role, page.RoleClickable, "control", 1)
	switch {
	case control.Name != "":
		return noun + " " + quoted(control.Name)
	case control.Icon != "":
		return noun + " with the " + control.Icon + " icon"
	case control.Row != "":
		return noun + " in the row " + quoted(control.Row)
	}
	return noun
}

// oneWordRoute matches a route that is a name, and perhaps a record's id.
var oneWordRoute = lazyregexp.New(`^/(\pL+(?:[-_]\pL+)?)(?:\.(?:html?|php|aspx?))?(/:id[^/]*)?/?$`)

// pageName is "the product page" for /products/7. A longer route is its own best name.
func pageName(address string) string {
	route := urlshape.WithoutQuery(routeOf(address))
	if _, inner, isRouted := strings.Cut(route, "#"); isRouted {
		route = inner
	}
	parts := oneWordRoute.FindStringSubmatch(route)
	switch {
	case route == "/" || route == "" || parts != nil && parts[1] == "index":
		return "the home page"
	case parts == nil || len(parts[1]) < len("map"):
		return "the page " + route
	}
	name := strings.NewReplacer("-", " ", "_", " ").Replace(parts[1])
	if parts[2] != "" && plainPlural.MatchString(name) {
		name = strings.TrimSuffix(name, "s")
	}
	return "the " + name + " page"
}

// plainPlural matches a word that is made singular by dropping its s.
var plainPlural = lazyregexp.New(`([^esuiw]|[^isxh]e)s$`)
