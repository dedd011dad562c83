package fact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/verify/script"
)

// Truth is whether a check holds.
type Truth int

// The answers.
const (
	Unknown Truth = iota
	Yes
	No
)

// Reading is a check's truth in one scene.
type Reading struct {
	Truth Truth
	// Evidence says what the page showed, as part of a sentence.
	Evidence string
	// Absence is set when it is something not being there that makes the check hold.
	Absence bool
	// grounds tell one reason for Yes from another, such as the lines that hold a text.
	grounds []string
}

// IsNewSince reports whether the check holds for a reason that it did not have before.
func (r Reading) IsNewSince(before Reading) bool {
	if r.Truth != Yes || before.Truth != Yes {
		return r.Truth == Yes && (before.Truth == No || !r.Absence)
	}
	known := map[string]int{}
	for _, ground := range before.grounds {
		known[ground]++
	}
	return slices.ContainsFunc(r.grounds, func(ground string) bool {
		known[ground]--
		return known[ground] < 0
	})
}

// Stage is what a check needs to know of the actions before it.
type Stage struct {
	// First is the scene before them.
	First *Scene
	// Operated holds the names of the controls that they used, whose own labels prove nothing.
	Operated []string
	// WantsErrorPage is set when one of the stage's checks asks for one.
	WantsErrorPage bool
}

type reader struct {
	*Scene
	Stage
	check script.Check
}

// Read decides a check in a scene.
func (stage Stage) Read(check script.Check, scene *Scene) Reading {
	r := reader{scene, stage, check}
	reading := r.read()
	if reading.Truth != Yes {
		return reading
	}
	doubt := ""
	if !stage.WantsErrorPage && check.Kind != script.Request && check.Kind != script.Download {
		doubt = scene.Broken()
	}
	if doubt != "" && check.Kind == script.URL && !check.Not {
		return Reading{Truth: No, Evidence: reading.Evidence + ", but " + doubt}
	}
	if doubt == "" && (reading.Absence || check.Kind == script.Count) {
		doubt = scene.unready()
	}
	if doubt != "" {
		return Reading{Truth: Unknown, Evidence: reading.Evidence + ", but " + doubt}
	}
	return reading
}

func (r reader) read() Reading {
	switch r.check.Kind {
	case script.Typed:
		const shortest = 3
		if len([]rune(r.LastTyped)) < shortest {
			return Reading{Evidence: "nothing has been typed that could be told from the rest of the page"}
		}
		r.check.Kind, r.check.Texts = script.Text, []string{r.LastTyped}
		return r.read()
	case script.Text:
		return r.inPlace(r.texts)
	case script.Order:
		return r.inPlace(r.order)
	case script.Count:
		return r.inPlace(r.count)
	case script.Change:
		return r.change()
	case script.Error, script.Message:
		return r.inPlace(r.message)
	case script.Sorted:
		return r.sorted()
	case script.Sum:
		return readingOf(r.lists().AddsUp(r.check.Texts[0], append(slices.Clone(r.check.Texts), "")[1]))
	case script.URL:
		return r.present(addressFits(r.Page.URL, r.check.Texts[0], r.check.Relation != ""), "the address is "+r.Path())
	case script.Title:
		found := occurrences(r.Page.Title, r.check.Texts[0])
		return r.present(slices.ContainsFunc(found, func(o occurrence) bool { return !o.isDenied() }), "the title is "+excerpt(r.Page.Title))
	case script.Dialog:
		return r.dialog()
	case script.Download:
		return r.download()
	case script.Request:
		return r.request()
	default:
		return r.control()
	}
}

// present answers the check, given whether its positive form holds.
func (r reader) present(is bool, evidence string, grounds ...string) Reading {
	if is == r.check.Not {
		return Reading{Truth: No, Evidence: evidence}
	}
	return Reading{Truth: Yes, Evidence: evidence, grounds: grounds}
}

// missing answers the check when what it is about is not there.
func (r reader) missing(evidence string) Reading {
	reading := r.present(false, evidence)
	reading.Absence = reading.Truth == Yes
	return reading
}

// inPlace reads each region that the check's place may mean. They must agree.
func (r reader) inPlace(read func(region) Reading) Reading {
	place := r.check.In
	regions, guessed := r.regions(place)
	anywhere := func() Reading {
		r.check.In = script.Place{}
		return r.read()
	}
	if regions == nil {
		nowhere := fmt.Sprintf("the page has no %s", place)
		// Apps often drop an empty list, and text that is nowhere is not in its place either.
		switch whole := anywhere(); {
		case whole.Truth == No && !r.check.Not && r.check.Kind != script.Count, whole.Absence && place.Kind != "row" && r.First.has(place):
			whole.Evidence = nowhere + "; " + whole.Evidence
			return whole
		case r.Rows.lookAlike(place) != "" && !r.First.has(place):
			return Reading{Evidence: Match{Nowhere: true, Alike: r.Rows.lookAlike(place)}.Problem(script.Target{In: place})}
		case !r.check.Not && (place.Kind == "dialog" || place.Kind == "row") && r.check.Kind == script.Text:
			return Reading{Truth: No, Evidence: nowhere}
		}
		return Reading{Evidence: nowhere}
	}
	readings := make([]Reading, len(regions))
	for i, each := range regions {
		readings[i] = read(each)
	}
	reading := agreed(readings, place.String())
	// A guess at the region must not decide against what the page as a whole shows.
	if guessed && (reading.Truth == No && !r.check.Not || reading.Absence) &&
		r.check.Kind == script.Text && anywhere().Truth != reading.Truth && !r.turnedIn(reading) {
		reading = Reading{Evidence: fmt.Sprintf("%s, but it is not clear which part of the page is %s", reading.Evidence, place)}
	}
	return reading
}

// turnedIn reports whether the guessed region has proved itself, by changing or by showing a number where one is wanted.
func (r reader) turnedIn(reading Reading) bool {
	text := func(s *Scene) string {
		regions, _ := s.regions(r.check.In)
		return s.textOf(slices.Concat(regions...)...)
	}
	if reading.Absence {
		return Has(text(r.First), r.check.Texts[0])
	}
	return numberPattern.MatchString(r.check.Texts[0]) && numberPattern.MatchString(text(r.Scene))
}

func (s *Scene) has(place script.Place) bool {
	regions, _ := s.regions(place)
	return regions != nil
}

func agreed(readings []Reading, what string) Reading {
	if slices.ContainsFunc(readings, func(r Reading) bool { return r.Truth != readings[0].Truth }) {
		return Reading{Evidence: fmt.Sprintf("%d parts of the page fit %s, and they differ", len(readings), what)}
	}
	return readings[0]
}

// subject names the check's place for a sentence of evidence.
func (r reader) subject() string {
	if r.check.In == (script.Place{}) {
		return "the page"
	}
	return strings.TrimSpace("the " + r.check.In.String())
}
