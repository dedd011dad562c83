//go:build unix

package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

var (
	digits = regexp.MustCompile(`\d+`)
	id     = regexp.MustCompile(`(?i)\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{7,}\b|\b\d+\b`)
)

// screenOf is the path and the fragment's route without ids, each with the names in its query.
// It uses none of peruse's templates, which differ between builds. An address off the app's host has no screen.
func screenOf(address, host string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host != host {
		return ""
	}
	fold := func(u *url.URL) string {
		names := strings.Join(slices.Sorted(maps.Keys(u.Query())), "&")
		return strings.TrimSuffix(id.ReplaceAllString(u.Path, ":id")+"?"+names, "?")
	}
	route, err := url.Parse(strings.TrimPrefix(u.EscapedFragment(), "!"))
	if err != nil || !strings.HasPrefix(route.Path, "/") {
		return fold(u)
	}
	return fold(u) + "#" + fold(route)
}

func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.Host
	}
	return ""
}

// step is one of a journal. From is its worker's screen before it, or for a Navigate the one that it asked for.
type step struct {
	n        int
	at       time.Duration
	action   page.Action
	from, to string
}

// readSteps gives those of the latest scan in dir, timed from the start of its process.
func readSteps(dir string, began time.Time, limit time.Duration) (steps []step, err error) {
	var start journal.Start
	shown := map[int]string{}
	err = journal.Each(filepath.Join(dir, "latest"), func(record journal.Record) error {
		if record.Start != nil {
			start = *record.Start
		}
		if start.Began.Before(began) {
			return fmt.Errorf("the scan has left no journal of its own; see the log in %s", dir)
		}
		if record.Step == nil {
			return nil
		}
		r, host := record.Step, hostOf(start.URL)
		s := step{n: r.N, action: r.Action, from: shown[r.Worker], to: screenOf(r.URL, host)}
		s.at = start.Began.Sub(began) + time.Duration(r.AtMS)*time.Millisecond
		if r.Action.Kind == page.Navigate && !r.Failed {
			s.from = screenOf(r.Action.Text, host)
		}
		if shown[r.Worker] = s.to; s.at <= limit {
			steps = append(steps, s)
		}
		return nil
	})
	return steps, err
}

// openings gives the time at which each screen was first opened, in order.
func openings(steps []step) (times []time.Duration) {
	seen := map[string]bool{"": true}
	for _, s := range steps {
		if !seen[s.to] {
			seen[s.to], times = true, append(times, s.at)
		}
	}
	slices.Sort(times)
	return times
}

type way struct{ from, to string }

// ways holds the clicks from one screen to another: one for a link or a click, and none for a redirect.
type ways map[way]int

func (w ways) add(from, to string, clicks int) {
	if known, has := w[way{from, to}]; from != "" && to != "" && (!has || clicks < known) {
		w[way{from, to}] = clicks
	}
}

func (w ways) addLinks(address string, links []string) {
	host := hostOf(address)
	from := screenOf(address, host)
	for _, link := range links {
		w.add(from, screenOf(link, host), 1)
	}
}

func (w ways) addSteps(steps []step) {
	for _, s := range steps {
		switch s.action.Kind {
		case page.Click:
			w.add(s.from, s.to, 1)
		case page.Navigate:
			w.add(s.from, s.to, 0)
		}
	}
}

// depths gives the fewest clicks from the start to each screen that a way leads to.
func (w ways) depths(start string) map[string]int {
	depths := map[string]int{start: 0}
	for isShorter := true; isShorter; {
		isShorter = false
		for way, clicks := range w {
			from, isReached := depths[way.from]
			if known, has := depths[way.to]; isReached && (!has || from+clicks < known) {
				depths[way.to], isShorter = from+clicks, true
			}
		}
	}
	return depths
}

// widget names what a step operated, and is empty if that was no control.
func (s step) widget() string {
	l := s.action.On.Locator
	if l == nil {
		return ""
	}
	container := digits.ReplaceAllString(l.Container, "#")
	kind, _, _ := strings.Cut(container, " ")
	switch {
	case slices.Contains([]string{"dialog", "alertdialog", "menu", "listbox", "grid"}, kind):
		return container + " on " + s.from
	// A locator need not have a list box or a grid as its container, but the roles of their parts tell.
	case l.Role == "option", l.Role == "gridcell":
		return fmt.Sprintf("%ss in %s on %s", l.Role, cmp.Or(container, "the page"), s.from)
	}
	name := digits.ReplaceAllString(cmp.Or(l.Name, l.Icon), "#")
	return fmt.Sprintf("%s %q in %s on %s", l.Role, name, cmp.Or(container, "the page"), s.from)
}
