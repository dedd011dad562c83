package explore

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/peruse/peruse/internal/form"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/plan"
)

// class is a sort of offer.
type class int

const (
	operating class = iota // a control, used as it is meant to be
	following              // a link to another page
	filling                // a form, sent once
	guessing               // a gesture or key that may well do nothing
	repeating              // an action done again and again
	strolling              // a round of actions in combination
	probing                // an experiment that a check proposes
	returning              // the way back to a screen of a resumed scan
)

// offer is one thing that can be tried on a page.
type offer struct {
	class class
	// key is equal wherever the same thing is offered, and sameKey also on other pages that have the same control.
	key, sameKey string
	// alikeKey is equal for offers that are probably alike, such as one in each row.
	alikeKey string
	// scope is the page that the offer belongs to, or empty in a menu that pages share.
	scope   string
	control *page.Control
	action  page.Action
	form    *form.Form
	trial   form.Trial
	probe   *plan.Probe
	// isSpare is set when others like it, such as the first row's, will do at first.
	isSpare bool
	// setsLanguage is set for an entry of a language menu.
	setsLanguage bool
}

// screen is a page as the explorer sees it.
type screen struct {
	page                     *page.Page
	address, template, state string
	// scope is the template or, for the few pages of it that are tried in full, the page.
	scope  string
	offers []offer
	byKey  map[string]int
	// passedOver are the controls that are not offered, since others like them are or it would be unsafe.
	passedOver []passedOver
}

type passedOver struct {
	key, what, reason string
	count             int
}

func (s *screen) find(key string) (offer, bool) {
	i, found := s.byKey[key]
	if !found {
		return offer{}, false
	}
	return s.offers[i], true
}

func (s *screen) add(o offer) {
	if o.key == "" {
		o.key = o.scope + " " + o.sameKey
	}
	if _, known := s.byKey[o.key]; !known {
		s.byKey[o.key] = len(s.offers)
		s.offers = append(s.offers, o)
	}
}

// survey lists what can be tried on the page.
func (g *Graph) survey(current *page.Page, before *screen) *screen {
	s := &screen{page: current, address: urlshape.Page(current.URL), template: g.options.Templates.Of(current), byKey: map[string]int{}}
	s.state, s.scope = StateOf(current, s.template), g.scopeOf(s, before)
	letsWrite := g.options.LetsWrite != nil && g.options.LetsWrite()
	inForms := s.addForms(letsWrite)
	s.addPicker()
	var looks []string
	alike := map[string][]page.Control{}
	for i, control := range current.Controls {
		if !isUsable(control) || inForms[control.ID] {
			continue
		}
		if control.InPicker != "" && !s.leadsAway(control) {
			continue
		}
		if letsWrite && form.SwitchesAddress(control) {
			s.passedOver = append(s.passedOver, passedOver{control.Name, control.String(), guardsAccount, 1})
			continue
		}
		if s.leadsAway(control) {
			s.addLink(&current.Controls[i])
			if gestures := control.Gestures; !gestures.Hover && !gestures.Drag && !gestures.RightClick {
				continue
			}
		}
		look := control.Shape + control.Role
		if alike[look] == nil {
			looks = append(looks, look)
		}
		alike[look] = append(alike[look], control)
	}
	for _, look := range looks {
		s.addAlike(look, alike[look])
	}
	if current.Omitted > 0 {
		s.passedOver = append(s.passedOver, passedOver{s.template + " omitted", "rows of a very long page", likeOthers, current.Omitted})
	}
	s.markLanguages()
	s.addPageWide()
	return s
}

func isUsable(control page.Control) bool {
	return control.Forbidden == "" && !control.Disabled && !guard.Marks.MatchString(control.Name+control.Row)
}

func (s *screen) leadsAway(control page.Control) bool {
	return strings.HasPrefix(control.Href, "http") && urlshape.Page(control.Href) != s.address && !strings.HasSuffix(control.Href, "#")
}

func (s *screen) scopeFor(control *page.Control) string {
	if control.InMenu {
		return ""
	}
	return s.scope
}

func linkKey(address string) string { return "link " + urlshape.Page(address) }

func (s *screen) addLink(link *page.Control) {
	key := linkKey(link.Href)
	s.add(offer{class: following, key: key, sameKey: key, control: link, action: click(link)})
}

const (
	// Of controls that differ at most in their numbers, up to allRows are all
	// tried; of those with names of their own, up to allNamed.
	allRows, allNamed = 20, 40
	// leading is how many come first in any case.
	leading = 2
)

// addAlike offers controls that are built alike, or a sample of them.
func (s *screen) addAlike(look string, controls []page.Control) {
	names := make([]string, len(controls))
	total, earlier := map[string]int{}, map[string]int{}
	for i, control := range controls {
		names[i] = lastingName(control)
		total[names[i]]++
	}
	var picked map[int]string
	if len(controls) > leading {
		picked = standouts(controls)
	}
	left := 0
	for i := range controls {
		control, name := &controls[i], names[i]
		n := earlier[name]
		earlier[name]++
		isLong := total[name] > allRows || len(total) > allNamed
		place := fmt.Sprint(n)
		switch {
		case n >= leading && form.IsMadeUp(control.Row+control.Name):
			continue // the explorer's own rows would never end
		case isLong && picked[i] == "" && i >= leading && (n >= leading || len(total) > allNamed):
			left++
			continue
		case isLong && n >= leading:
			place = picked[i]
		}
		s.addControl(offer{
			sameKey: look + name + " " + place, alikeKey: look, scope: s.scopeFor(control), control: control,
			isSpare: n > 0 && picked[i] == "" && (control.Name == controls[0].Name || n >= leading),
		})
	}
	if left > 0 {
		s.passedOver = append(s.passedOver, passedOver{s.template + look, controls[0].String(), likeOthers, left})
	}
}

// lastingName is as much of a control's name as outlives a change of its data.
func lastingName(control page.Control) string {
	const longestLabel = 3 // words
	if form.IsMadeUp(control.Name) || control.Role == "combobox" && control.Type == "" {
		return ""
	}
	name := withoutNumbers(control.Name)
	// "Save", "Save…" and "Save ✓" are one button.
	name = cmp.Or(strings.TrimRightFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '-'
	}), name)
	// A home-made menu button is named after all that it shows, and so after its entries once it is open.
	if words := strings.Fields(name); control.Role == page.RoleClickable && len(words) > longestLabel {
		return words[0]
	}
	return name + control.Icon
}

func (s *screen) markLanguages() {
	names := map[string][]string{}
	for _, o := range s.offers {
		if o.control != nil && o.action.Kind == page.Click {
			names[o.control.Shape] = append(names[o.control.Shape], o.control.Name)
		}
	}
	isMenu := map[string]bool{}
	for shape, alike := range names {
		isMenu[shape] = len(alike) > 1 && form.AreLanguages(alike)
	}
	for i, o := range s.offers {
		s.offers[i].setsLanguage = o.control != nil && o.form == nil &&
			(isMenu[o.control.Shape] || o.action.Kind == page.Select && form.SetsLanguage(*o.control))
	}
}

// addForms returns the ids of the controls that are not to be tried by themselves.
func (s *screen) addForms(letsWrite bool) map[int]bool {
	inForms := map[int]bool{}
	earlier := map[string]int{}
	for _, found := range form.Find(s.page) {
		isOffLimits := found.Purpose == form.Credentials && letsWrite || found.Purpose == form.SignIn && found.NamesAnAccount()
		for _, field := range found.Fields {
			inForms[field.ID] = isOffLimits || found.Purpose != form.Ordinary && field.Editable()
		}
		for i, button := range found.Buttons {
			inForms[button.ID] = isOffLimits || i == 0 || found.Purpose == form.SignIn && button.Type == "submit"
		}
		twin := "form " + found.Key()
		n := earlier[twin]
		earlier[twin]++
		switch {
		case isOffLimits:
			s.passedOver = append(s.passedOver, passedOver{twin, found.String(), guardsAccount, 1})
			continue
		case n >= allRows:
			s.passedOver = append(s.passedOver, passedOver{fmt.Sprint(twin, n), found.String(), likeOthers, 1})
			continue
		}
		o := offer{class: filling, sameKey: fmt.Sprint(twin, n), alikeKey: twin,
			scope: s.scopeFor(&found.Fields[0]), control: &found.Fields[0], form: &found, isSpare: n > 0}
		if found.Purpose == form.SignIn {
			o.scope = "" // one try in all, wherever it shows
		}
		if len(found.Buttons) > 0 && !found.Buttons[0].Disabled && found.Buttons[0].Forbidden == "" && n == 0 {
			s.add(o.with(form.Untouched()))
		}
		s.add(o)
	}
	return inForms
}

// with returns the offer of another trial of the same form.
func (o offer) with(trial form.Trial) offer {
	o.trial, o.sameKey, o.key = trial, o.sameKey+" "+trial.Name, ""
	return o
}

// destroys reports whether the offer reads as deleting or paying, which only allowed writes let through.
func (o offer) destroys(address string) bool {
	control := o.control
	if o.form != nil && len(o.form.Buttons) > 0 {
		// The button of a page for deleting may only say "Confirm".
		shape, _ := urlshape.Split(address)
		if slices.ContainsFunc(strings.Split(shape, "/"), func(segment string) bool { return guard.Control{Label: segment}.Destroys() }) {
			return true
		}
		control = &o.form.Buttons[0]
	}
	if o.action.Kind == page.Key {
		return o.action.Text == "Delete" || o.action.Text == "Backspace"
	}
	return control != nil && o.class != guessing &&
		guard.Control{Label: control.Name, Hints: control.Hints, Question: dialogOf(*control)}.Destroys()
}

func dialogOf(control page.Control) string {
	title, _ := strings.CutPrefix(control.Container, "dialog")
	if title == control.Container {
		return ""
	}
	return title
}

// String words the offer for a person.
func (o offer) String() string {
	switch {
	case o.class == strolling:
		return "actions in combination"
	case o.class == probing:
		return o.probe.Why
	case o.class == returning:
		return "what is left to try there"
	case o.form == nil:
		return o.action.String()
	case o.trial.IsValid():
		return o.form.String()
	}
	return o.form.String() + ", " + o.trial.Name
}

var numbers = regexp.MustCompile(`\d+`)

func withoutNumbers(name string) string { return numbers.ReplaceAllString(name, "0") }

func click(control *page.Control) page.Action {
	return page.Action{Kind: page.Click, On: page.Target{Locator: &control.Locator}}
}
