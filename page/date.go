package page

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Dates is one way to read some texts as times.
type Dates struct {
	Times []time.Time
	// IsCyclic is set if they name no year, so that December may lead on to January.
	IsCyclic bool
	// Layout writes a time much as the texts do.
	Layout string
}

var cyclicLayouts = []string{"Jan", "January", "Jan 2", "January 2", "2 Jan", "2 January", "15:04", "3:04 PM", "day 2"}

var dateLayouts = sync.OnceValue(func() []string {
	layouts := []string{"2006", "2006-01", time.RFC3339, "2006-01-02T15:04:05", "Jan 2006", "January 2006", "2006 Jan"}
	for _, day := range []string{"2006-01-02", "2006/1/2", "2006年1月2日", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006",
		"2-Jan-2006", "2.1.2006", "1/2/2006", "2/1/2006", "2-1-2006", "1/2/06", "2/1/06"} {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM", " 3 PM"} {
			layouts = append(layouts, day+clock)
		}
	}
	return append(layouts, cyclicLayouts...)
})

// ReadDates gives each reading under which all the texts are times. "3/4/2025" has two.
// It knows the names of months and days in English only.
func ReadDates(texts []string) (readings []Dates) {
	plain := make([]string, len(texts))
	for i, text := range texts {
		plain[i] = plainDate(text)
	}
	for _, layout := range dateLayouts() {
		times := timesOf(plain, layout)
		isKnown := slices.ContainsFunc(readings, func(other Dates) bool { return slices.EqualFunc(other.Times, times, time.Time.Equal) })
		if times != nil && !isKnown {
			readings = append(readings, Dates{Times: times, IsCyclic: slices.Contains(cyclicLayouts, layout), Layout: layout})
		}
	}
	return readings
}

var maskUnits = strings.NewReplacer("YYYY", "2006", "MM", "01", "DD", "02", "HH", "15", "hh", "03", "mm", "04", "ss", "05", "AA", "PM")

// DateAs writes a date or time in a format such as "DD.MM.YYYY hh:mm AA".
// A text that is none, or that can be read in two ways and neither is the format's, stays as it is.
func DateAs(text, format string) string {
	layout := maskUnits.Replace(format)
	if t, err := time.Parse(strings.NewReplacer("01", "1", "02", "2", "03", "3").Replace(layout), text); err == nil {
		return t.Format(layout)
	}
	readings := ReadDates([]string{strings.Replace(text, "T", " ", strings.Count(text, "-")/2)})
	if len(readings) != 1 || readings[0].IsCyclic && strings.Contains(format, "YYYY") {
		return text
	}
	return readings[0].Times[0].Format(layout)
}

func timesOf(texts []string, layout string) (times []time.Time) {
	for _, text := range texts {
		t, err := time.Parse(layout, text)
		if err != nil || layout == "2006" && !IsYear(float64(t.Year())) {
			return nil
		}
		times = append(times, t)
	}
	return times
}

var (
	ordinal  = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b`)
	quarter  = regexp.MustCompile(`(?i)\bQ[1-4]\b`)
	weekday  = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)(day|sday|nesday|rsday|urday)?\b,? ?`)
	fullStop = regexp.MustCompile(`(\pL)\.`)
	halfDay  = regexp.MustCompile(`(?i) ?([ap]m)$`)
	fillers  = strings.NewReplacer(",", "", " at ", " ", "Sept ", "Sep ")
)

// plainDate rewrites quarters, weekdays, ordinals and abbreviations in forms that time.Parse knows.
func plainDate(text string) string {
	if day := weekday.FindString(text); day == text && day != "" {
		number := slices.Index([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, strings.ToLower(day[:3]))
		return "day " + string(rune('1'+number))
	}
	if ordinal.MatchString(text) && len(text) <= len("31st") {
		text = "day " + text
	}
	text = quarter.ReplaceAllStringFunc(text, func(q string) string { return time.Month(3 * (q[1] - '0')).String()[:3] })
	text = fullStop.ReplaceAllString(ordinal.ReplaceAllString(weekday.ReplaceAllString(text, ""), "$1"), "$1")
	return halfDay.ReplaceAllStringFunc(fillers.Replace(text), func(half string) string {
		return " " + strings.ToUpper(strings.TrimSpace(half))
	})
}

// IsYear reports whether a number may well be one.
func IsYear(value float64) bool {
	return value >= 1900 && value <= 2100 && value == float64(int(value))
}
