package fact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
)

// Match is what a target names on a page.
type Match struct {
	// Controls fit equally well. There is one unless the target is ambiguous or missing.
	Controls []page.Control
	// Partly is set when their names only hold the target's.
	Partly bool
	// Nowhere is set when the target's place is not on the page.
	Nowhere bool
	// Alike is what the page has in place of a missing control or place: "Milk chocolate" for "Milk".
	Alike string
}

// Problem says why the match is not one control, or is empty.
func (m Match) Problem(target script.Target) string {
	switch {
	case m.Nowhere && m.Alike != "":
		return fmt.Sprintf("the page has no %s, only %s; if that is meant, quote its whole name or say `the row containing %q`",
			target.In, excerpt(m.Alike), target.In.Name)
	case m.Alike != "":
		return fmt.Sprintf("the page has no %s, only %s; if that is meant, quote its whole name", target, excerpt(m.Alike))
	case m.Nowhere:
		return fmt.Sprintf("the page has no %s", target.In)
	case len(m.Controls) == 0:
		return fmt.Sprintf("the page has no %s", target)
	case len(m.Controls) > 1:
		return fmt.Sprintf("%d controls fit %s", len(m.Controls), target)
	}
	return ""
}

var contrary = lazyregexp.New(`(?i)\b(?:not|no|never|without|cancel|undo|all|don['’]t)\b`)

// sameName allows for a sign or a count that the wanted name lacks, as in "Cart (2)" and "Email *".
func sameName(name, wanted string) bool {
	likeness := page.Compare(name, wanted)
	return likeness >= page.SameWords || likeness == page.SameButCount && !strings.Contains(wanted, "(")
}

// RoleOf is a control's role as a script names it.
func RoleOf(c page.Control) string {
	switch {
	case c.Role == page.RoleFile || c.Role == "slider":
		return c.Role
	case c.Editable() || slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, c.Role):
		return "field"
	case script.IsRole(c.Role):
		return c.Role
	}
	return "element"
}

// IsCheckable reports whether the control is on or off.
func IsCheckable(c page.Control) bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, c.Role)
}

// fitsRole is lenient where people cannot see the difference.
func fitsRole(c page.Control, role string) bool {
	switch role {
	case "button", "link", "tab", "menuitem", script.ColumnHeader:
		return (RoleOf(c) != "field" || c.Type == "button") && !IsCheckable(c) && c.Role != page.RolePane
	case "checkbox", "switch", "option":
		return IsCheckable(c) || c.Role == role
	case "field":
		return RoleOf(c) == role || c.Role == "slider" || IsCheckable(c)
	}
	return role == "" || RoleOf(c) == role
}

// Find looks for a target to act on, among the controls that suit.
func (s *Scene) Find(target script.Target, suits func(page.Control) bool) Match {
	return s.findIn(s.regionsToActIn(target.In), target, suits)
}

func (s *Scene) findIn(regions []region, target script.Target, suits func(page.Control) bool) (match Match) {
	if regions == nil {
		return Match{Nowhere: true, Alike: s.Rows.lookAlike(target.In)}
	}
	candidates := s.Page.Controls
	if target.In != (script.Place{}) {
		candidates = s.controlsIn(slices.Concat(regions...))
	}
	candidates = page.Where(candidates, func(c page.Control) bool { return suits(c) && fitsRole(c, target.Role) })
	if target.Role == script.ColumnHeader {
		headings := page.Where(s.lists().Headings(target.Name), func(c page.Control) bool { return hasControl(candidates, c) })
		if len(headings) > 0 {
			candidates, target.Name = headings, ""
		}
	}
	if target.In.Kind == "row" {
		candidates = page.Where(candidates, func(c page.Control) bool { return !s.isInSubRow(c, slices.Concat(regions...)) })
	}
	alike := page.Where(candidates, func(c page.Control) bool {
		return Has(c.Name, target.Name) || IsCheckable(c) && Has(c.Row, target.Name)
	})
	for tier, fits := range []func(page.Control) bool{
		func(c page.Control) bool {
			return Same(c.Name, target.Name) && (target.Icon == "" || c.Icon == target.Icon)
		},
		func(c page.Control) bool {
			showsIt := !c.Editable() && c.Type != "select" && c.Value != "" && Same(c.Value, target.Name) // a button that a label names
			return target.Name+target.Icon == "" || sameName(c.Name, target.Name) || showsIt
		},
		func(c page.Control) bool {
			return Has(c.Name, target.Name) && !contrary.MatchString(c.Name) &&
				(s.Rows.goesBy(c, target.Name) || target.Loose && describes(target.Name) && s.Rows.rowAround(c) == nil)
		},
		func(c page.Control) bool {
			isHinted := Same(c.Field, target.Name) && !Has(c.Name, target.Name) || Same(c.Icon, target.Name) || Has(hintWords(c.Hints), target.Name)
			return target.Name != "" && (isHinted || IsCheckable(c) && Has(c.Row, target.Name) && s.Rows.IsCalled(c, target.Name))
		},
	} {
		match.Controls, match.Partly = page.Where(candidates, fits), tier > 1
		if len(match.Controls) > 0 {
			break
		}
	}
	// Where no table has the column to sort by, a control of that name may as well be a filter.
	match.Partly = match.Partly || target.Role == script.ColumnHeader && target.Loose && target.Name != ""
	if len(match.Controls) == 0 && len(alike) > 0 {
		match.Alike = cmp.Or(alike[0].Name, alike[0].Row)
	}
	match.Controls = preferring(match.Controls, func(c page.Control) bool { return RoleOf(c) == target.Role })
	if n := len(match.Controls); target.Nth != 0 {
		i := target.Nth - 1
		if target.Nth < 0 {
			i = n - 1
		}
		match.Controls = match.Controls[min(max(i, 0), n):min(i+1, n)]
		return match
	}
	match.Controls = preferring(match.Controls, func(c page.Control) bool { return strings.HasPrefix(c.Container, "dialog") })
	match.Controls = preferring(match.Controls, func(c page.Control) bool { return c.Role == "button" || IsCheckable(c) })
	match.Controls = slices.CompactFunc(match.Controls, func(a, b page.Control) bool {
		return a.Href != "" && !strings.HasSuffix(a.Href, "#") && a.Href == b.Href
	})
	return match
}

func preferring(controls []page.Control, fits func(page.Control) bool) []page.Control {
	if better := page.Where(controls, fits); len(better) > 0 {
		return better
	}
	return controls
}

func (s *Scene) controlsIn(r region) (controls []page.Control) {
	for _, part := range all(r, func(part *page.Part) bool { return part.Control > 0 }) {
		if control, found := s.Page.Control(part.Control); found {
			controls = append(controls, control)
		}
	}
	return controls
}

// RowOf gives the lines of the row or card around a control.
func (s *Scene) RowOf(c page.Control) []string {
	if row := s.Rows.rowAround(c); row != nil {
		return strings.Split(s.textWithout(region{row}, ofKind("field")), "\n")
	}
	return nil
}

// isInSubRow reports whether the control is that of a record which is listed inside one of the rows.
func (s *Scene) isInSubRow(c page.Control, rows region) bool {
	own := s.Rows.rowAround(c)
	if own == nil || slices.Contains(rows, own) || IsCheckable(c) || s.textWithout(region{own}, ofKind("button", "field", "label")) == "" {
		return false
	}
	return s.around(own, func(part *page.Part) bool { return ofKind("list", "table")(part) || slices.Contains(rows, part) }).Kind != "row"
}

// Describe names a control so that Find gives it back: by its row where others
// share its name, which outlasts a change of order, and else by its position.
func (s *Scene) Describe(c page.Control, suits func(page.Control) bool) (script.Target, bool) {
	plain := script.Target{Role: RoleOf(c), Name: c.Name, Icon: c.Icon}
	options := []script.Target{plain}
	for _, line := range s.RowOf(c) {
		inRow := plain
		inRow.In = script.Place{Kind: "row", Name: line}
		options = append(options, inRow)
	}
	// The one Delete button of today's page is one of many tomorrow.
	if row := s.RowOf(c); len(row) > 0 && row[0] != "" && !Has(c.Name, row[0]) && !strings.HasPrefix(c.Container, "navigation") && c.Role != "link" {
		options[0], options[1] = options[1], options[0]
	}
	for _, other := range s.Page.Controls[:c.ID] {
		if other.Role == c.Role || fitsRole(other, plain.Role) && Same(other.Name, c.Name) {
			plain.Nth++
			options = append(options, plain)
		}
	}
	for _, target := range options {
		if match := s.Find(target, suits); len(match.Controls) == 1 && !match.Partly &&
			(match.Controls[0].ID == c.ID || c.Href != "" && match.Controls[0].Href == c.Href) {
			return target, true
		}
	}
	return script.Target{}, false
}

func (r reader) control() Reading {
	check := r.check
	regions, _ := r.regions(check.On.In)
	match := r.findIn(regions, check.On, func(c page.Control) bool {
		takesValue := check.Kind == script.Value || check.Relation == "empty"
		return !takesValue || RoleOf(c) == "field" || c.Role == "slider"
	})
	switch problem := match.Problem(check.On); {
	case match.Nowhere || match.Partly && len(match.Controls) > 0 && RoleOf(match.Controls[0]) != "field" && !IsCheckable(match.Controls[0]):
		if !match.Nowhere {
			problem = fmt.Sprintf("the page has no %s, but it has %s", check.On, match.Controls[0].Locator)
		}
		return Reading{Truth: Unknown, Evidence: problem}
	case len(match.Controls) == 0 && (check.On.Loose || check.Kind != script.Exists || match.Alike != "" && !r.First.offers(check.On)):
		return Reading{Truth: Unknown, Evidence: problem}
	case len(match.Controls) == 0:
		return r.missing(problem)
	}
	readings := make([]Reading, len(match.Controls))
	for i, c := range match.Controls {
		readings[i] = r.stateOf(c)
	}
	return agreed(readings, check.On.String())
}

func (s *Scene) offers(target script.Target) bool {
	return len(s.Find(target, func(page.Control) bool { return true }).Controls) > 0
}

func (r reader) stateOf(c page.Control) Reading {
	check := r.check
	holds := fmt.Sprintf("%s holds %s", c.Locator, excerpt(c.Value))
	switch {
	case check.Kind == script.Exists:
		return r.present(true, "the page has "+c.String())
	case check.Kind == script.Value:
		wanted := check.Texts[0]
		return r.present(Same(c.Value, wanted) || numberPattern.FindString(c.Value) == c.Value &&
			numberPattern.FindString(wanted) == wanted && c.Value != "" && valueOf(c.Value) == valueOf(wanted), holds)
	case check.Relation == "empty":
		return r.present(c.Value == "", holds)
	}
	is := map[string]bool{"disabled": c.Disabled, "checked": c.Checked, "expanded": c.Expanded, "focused": c.Focused}[check.Relation]
	if !is {
		return r.present(false, fmt.Sprintf("%s is not %s", c.Locator, check.Relation))
	}
	return r.present(true, fmt.Sprintf("%s is %s", c.Locator, check.Relation))
}
