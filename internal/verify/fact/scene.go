// Package fact decides checks on what a page shows. It is pure: no browser and
// no model has a say, and in doubt it answers Unknown.
package fact

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

// Scene is the app at one moment.
type Scene struct {
	Page *page.Page
	// Content is nil unless a step is about a list's columns or records.
	Content *page.Content
	// Events and Answers are all since the checks before.
	Events  []page.Event
	Answers []page.Answer
	// Typed holds what has been typed since a page was last loaded on purpose, and LastTyped the latest of all.
	Typed     []string
	LastTyped string

	Rows    RowFinder
	outline *page.Part
	parents map[*page.Part]*page.Part
	// passed are the messages and browser dialogs that have come and gone since the last action.
	passed []*page.Part
}

// Next gives the scene that follows s, which may be the zero Scene. waited says that no action lies between them.
func (s *Scene) Next(current *page.Page, outline *page.Part, events []page.Event, answers []page.Answer, waited bool) *Scene {
	next := &Scene{
		Page: current, Events: slices.Concat(s.Events, events),
		Answers: slices.Concat(s.Answers, answers), Typed: slices.Clip(s.Typed), LastTyped: s.LastTyped,
		outline: outline, parents: map[*page.Part]*page.Part{},
	}
	next.Rows.scene = next
	if waited {
		next.passed = slices.Clone(s.passed)
	}
	before := ""
	if s.outline != nil && !waited {
		before = page.Fold(s.textOf(s.outline))
	}
	outline.Walk(func(part *page.Part) bool {
		part.Parts = slices.DeleteFunc(part.Parts, func(inner *page.Part) bool {
			next.parents[inner] = part
			// What was on show before the action is not its doing.
			if inner.Passed && !Has(before, next.textOf(inner)) {
				next.passed = append(next.passed, inner)
			}
			return inner.Passed
		})
		return true
	})
	for _, event := range events {
		if event.Kind == page.Dialog {
			said := &page.Part{Text: dialogFrame.ReplaceAllString(event.Text, "")}
			next.passed = append(next.passed, &page.Part{Kind: "dialog", Block: true, Message: true, Parts: []*page.Part{said}})
		}
	}
	return next
}

var dialogFrame = lazyregexp.New(`^\w+ "|", \w+$`)

// Afresh is the scene without its past, for the next actions to start from.
func (s *Scene) Afresh() *Scene {
	fresh := *s
	fresh.Events, fresh.Answers, fresh.passed = nil, nil, nil
	return &fresh
}

// Path is the address without its origin.
func (s *Scene) Path() string {
	u, err := url.Parse(s.Page.URL)
	if err != nil || u.Host == "" {
		return s.Page.URL
	}
	u.Scheme, u.Host, u.User = "", "", nil
	return u.String()
}

// Route is Path without a query, or a fragment that only scrolls.
func (s *Scene) Route() string { return routeOf(s.Path()) }

func routeOf(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	route, _, _ := strings.Cut(address, "?")
	route = strings.TrimSuffix(route, "/")
	fragment, _, _ = strings.Cut(strings.TrimPrefix(fragment, "!"), "?")
	if strings.HasPrefix(fragment, "/") && fragment != "/" {
		route += "#" + strings.TrimSuffix(fragment, "/")
	}
	return route
}

// HasInQuery reports whether the address carries a text.
func (s *Scene) HasInQuery(text string) bool {
	_, query, _ := strings.Cut(s.Page.URL, "?")
	query, _ = url.QueryUnescape(query) // a query that cannot be read carries nothing
	return Has(query, text)
}

// DiffersFrom reports whether the app has shown or sent anything between two scenes.
func (s *Scene) DiffersFrom(other *Scene) bool {
	return s.Page.URL != other.Page.URL || len(s.Answers) != len(other.Answers) || s.textOf(s.outline) != other.textOf(other.outline)
}

func (s *Scene) textOf(parts ...*page.Part) string {
	return s.textWithout(parts, func(*page.Part) bool { return false })
}

// textWithout gives the text of parts, a block a line, leaving out those that skip picks.
func (s *Scene) textWithout(parts []*page.Part, skip func(*page.Part) bool) string {
	var text strings.Builder
	var write func(*page.Part)
	write = func(part *page.Part) {
		gap := ""
		if part.Block || part.Kind == "field" {
			gap = "\n"
		}
		text.WriteString(gap)
		if !skip(part) {
			text.WriteString(part.Text)
			if control, found := s.Page.Control(part.Control); found && part.Kind == "field" {
				text.WriteString(control.Value)
			}
			for _, inner := range part.Parts {
				write(inner)
			}
		}
		text.WriteString(gap)
	}
	for _, part := range parts {
		write(part)
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// all lists the parts at or below roots that fit, in reading order.
func all(roots []*page.Part, fits func(*page.Part) bool) (found []*page.Part) {
	for _, root := range roots {
		root.Walk(func(part *page.Part) bool {
			if fits(part) {
				found = append(found, part)
			}
			return true
		})
	}
	return found
}

func (s *Scene) whole() []*page.Part { return []*page.Part{s.outline} }

// around is the nearest of a part and its ancestors that fits, or nil.
func (s *Scene) around(part *page.Part, fits func(*page.Part) bool) *page.Part {
	for part != nil && !fits(part) {
		part = s.parents[part]
	}
	return part
}

func ofKind(kinds ...string) func(*page.Part) bool {
	return func(part *page.Part) bool { return slices.Contains(kinds, part.Kind) }
}

// isFurniture picks what stands around the content of every page.
func isFurniture(part *page.Part) bool {
	return ofKind("navigation", "header", "footer", "sidebar")(part)
}

var (
	errorPage = lazyregexp.New(`(?im)^\W*(?:(?:error )?(?:40[34]|50\d)\W*$|` +
		`(?:\d{3}\W+)?(?:(?:page )?not found|internal server error|bad gateway|service unavailable)\W*$|` +
		`(?:oops\W+)?something went wrong|(?:unexpected )?application error|cannot get /)`)
	loading = lazyregexp.New(`(?im)^(?:loading\b.{0,20}|please wait\W*|\pL+ing(?:…|\.\.\.))$`)
)

// IsErrorPage reports whether text is what an error page says.
func IsErrorPage(text string) bool { return errorPage.MatchString(text) }

var bareNumber = lazyregexp.New(`^\W*\d+\W*$`)

// isValue reports whether a line repeats what was typed, or is a number that is not the first thing which the page says.
func (s *Scene) isValue(line string) bool {
	if Same(line, s.LastTyped) || slices.ContainsFunc(s.Typed, func(typed string) bool { return Same(line, typed) }) {
		return true
	}
	if !bareNumber.MatchString(line) {
		return false
	}
	first, _, _ := strings.Cut(s.textWithout(s.whole(), isFurniture), "\n")
	return line != first || line != strings.Trim(line, "$€£¥%")
}

// Broken says why the page is not one of the app at work, or is empty.
func (s *Scene) Broken() string {
	const shortPage = 300 // bytes; a longer page says that it failed in a heading
	// What a field or a row holds is data, whatever it says.
	status, content := s.Page.Status,
		s.textWithout(s.whole(), func(part *page.Part) bool { return isFurniture(part) || ofKind("field", "row")(part) })
	if len(s.textWithout(s.whole(), isFurniture)) > shortPage {
		content = s.textOf(all(s.whole(), func(part *page.Part) bool { return part.Level == 1 || part.Level == 2 })...)
	}
	content = strings.Join(slices.DeleteFunc(strings.Split(content, "\n"), s.isValue), "\n")
	switch {
	case status == http.StatusNotFound || status == http.StatusGone || status >= http.StatusInternalServerError:
		return fmt.Sprintf("the page answered %d %s", status, http.StatusText(status))
	case IsErrorPage(content):
		return fmt.Sprintf("the page says %q", errorPage.FindString(content))
	case len(s.Page.Controls) == 0 && s.textOf(s.outline) == "":
		return "the page is blank"
	}
	return ""
}

// unready says why something that is missing may yet be there, or is empty.
func (s *Scene) unready() string {
	hasContent := s.textWithout(s.whole(), isFurniture) != "" || slices.ContainsFunc(s.Page.Controls, page.Control.Editable)
	switch {
	case s.outline.Cut || s.Page.Omitted > 0:
		return "the page is too large to read whole"
	case len(all(s.whole(), func(part *page.Part) bool { return part.Busy })) > 0 ||
		loading.MatchString(s.textWithout(s.whole(), ofKind("button", "field"))):
		return "the page is still loading"
	case !hasContent:
		return "the page has no content"
	}
	return ""
}

// Scrolls reports whether the page, or a pane in it, has more than is in view.
func (s *Scene) Scrolls() bool {
	return s.Page.Above+s.Page.Below > 0 || slices.ContainsFunc(s.Page.Controls, func(c page.Control) bool { return c.Role == page.RolePane })
}

// OffersInMessage reports whether a toast holds a control, such as Undo, that waiting would lose.
func (s *Scene) OffersInMessage() bool {
	messages := all(s.whole(), func(part *page.Part) bool { return part.Message })
	return len(all(messages, ofKind("button"))) > 0
}

// InDialog reports whether a dialog is open.
func (s *Scene) InDialog() bool { return len(s.dialogs()) > 0 }

func (s *Scene) dialogs() []*page.Part {
	return slices.DeleteFunc(all(s.whole(), ofKind("dialog")), func(part *page.Part) bool { return s.textOf(part) == "" })
}
