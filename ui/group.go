package ui

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/peruse/peruse/session/journal"
)

// tabRow is the line of the header that holds the tabs.
const tabRow = 2

// tab is all that the view keeps of one run.
type tab struct {
	name    string
	steer   func(journal.Steering)
	feed    *feed
	run     snapshot
	lists   [paneCount]list
	preview preview
	// fates holds what re-checks have said, by the finding's id. The tabs share it.
	fates map[string]fate
}

func newTab(name string, files fs.FS) *tab {
	t := &tab{name: Clean(name), preview: preview{files: files}}
	t.restart()
	return t
}

func (t *tab) restart() {
	t.feed, t.lists = newFeed(), [paneCount]list{}
	t.lists[stepsPane].stream, t.lists[coveragePane].stream = true, true
}

func (t *tab) catchUp() {
	run, steps, coverage := t.feed.take()
	t.run = run
	t.lists[stepsPane].extend(steps)
	t.lists[coveragePane].extend(coverage)
	if run.pages != nil {
		showPages(&t.lists[mapPane], run.pages)
	}
	if run.hasNews {
		t.showFindings()
	}
}

// merge adds up the runs of a group. What several of them met counts once.
// before is what they had found the last time.
func merge(tabs []*tab, now time.Time, before found) snapshot {
	if len(tabs) == 1 {
		return tabs[0].run
	}
	all := snapshot{found: before, closed: true, proving: true, steering: steering{paused: true}}
	var longest time.Duration
	var stepLimit int
	var results []journal.Result
	if slices.ContainsFunc(tabs, func(t *tab) bool { return t.run.hasNews }) {
		all.found = mergeFound(tabs)
	}
	for _, t := range tabs {
		run := t.run
		if all.start.URL == "" {
			all.start = run.start
		}
		all.last.N, all.last.Untried = all.last.N+run.last.N, all.last.Untried+run.last.Untried
		all.modelCalls, all.tokens = all.modelCalls+run.modelCalls, all.tokens+run.tokens
		all.proving = all.proving && (run.proving || run.closed)
		all.closed, all.paused = all.closed && run.closed, all.paused && (run.paused || run.closed)
		longest, stepLimit = max(longest, run.elapsed(now)), stepLimit+run.start.MaxSteps
		results = append(results, journal.Result{Status: cmp.Or(run.end, &journal.End{Status: journal.Failed}).Status})
	}
	all.start.MaxSteps, all.last.AtMS = stepLimit, longest.Milliseconds()
	if all.closed {
		all.end = new(journal.GroupEnd(results))
		all.end.AtMS, all.paused = all.last.AtMS, false
	}
	return all
}

func mergeFound(tabs []*tab) (all found) {
	seen := map[string]int{}
	for _, t := range tabs {
		all.urls, all.writes = append(all.urls, t.run.urls...), append(all.writes, t.run.writes...)
		for _, finding := range t.run.findings {
			if i, known := seen[finding.ID]; known {
				all.findings[i].Join(finding)
			} else {
				seen[finding.ID], all.findings = len(all.findings), append(all.findings, finding)
			}
		}
	}
	all.urls, all.writes = slices.Compact(slices.Sorted(slices.Values(all.urls))), slices.Compact(slices.Sorted(slices.Values(all.writes)))
	slices.SortStableFunc(all.findings, journal.ByHarm)
	return all
}

func (m *model) isGroup() bool { return len(m.tabs) > 1 }

// inView is the run that the header speaks of.
func (m *model) inView() snapshot {
	if m.inGrid || m.reading {
		return m.all
	}
	return m.run
}

// tabLabels gives the grid's label and then each persona's, cut to fit the line.
func (m *model) tabLabels() []string {
	first := m.theme.Muted.Paint(" All ")
	if m.inGrid {
		first = m.theme.Accent.Badge("All")
	}
	labels := []string{" " + first + " "}
	room := m.size.X - ansi.StringWidth(labels[0])
	// width is that of the tabs with the names behind the front one cut to limit.
	width := func(limit int) (used int) {
		for _, t := range m.tabs {
			if t == m.tab && !m.inGrid {
				used += min(ansi.StringWidth(t.name), room/3) + len("*    ")
			} else {
				used += min(ansi.StringWidth(t.name), limit) + len("*   ")
			}
		}
		return used
	}
	limit := room / 3
	for limit > 1 && width(limit) > room {
		limit--
	}
	for _, t := range m.tabs {
		label := m.bars.status(t.run, false) + " "
		switch {
		case t == m.tab && !m.inGrid:
			label += m.theme.Accent.Badge(ansi.Truncate(t.name, room/3, "…")) + " "
		case limit > 1:
			label += m.theme.Muted.Paint(ansi.Truncate(t.name, limit, "…")) + "  "
		}
		labels = append(labels, label)
	}
	return labels
}

// openTab brings a persona to the front, or the grid for an index of -1.
func (m *model) openTab(index int) {
	m.inGrid = index < 0
	if !m.inGrid {
		m.tab = m.tabs[index]
	}
}

// pressInGroup reports whether the key was one for moving between personas.
func (m *model) pressInGroup(msg tea.KeyPressMsg) bool {
	if !m.isGroup() {
		return false
	}
	at, stops := slices.Index(m.tabs, m.tab)+1, len(m.tabs)+1
	if m.inGrid {
		at = 0
	}
	switch {
	case key.Matches(msg, m.keys.grid):
		m.openTab(-1)
	case key.Matches(msg, m.keys.nextTab):
		m.openTab((at+1)%stops - 1)
	case key.Matches(msg, m.keys.previousTab):
		m.openTab((at+stops-1)%stops - 1)
	case m.inGrid:
		m.pressInGrid(msg)
	default:
		return false
	}
	return true
}

// pointInGroup reports whether the mouse was on a tab or a card.
func (m *model) pointInGroup(mouse tea.Mouse) bool {
	if !m.isGroup() || mouse.Button != tea.MouseLeft || m.reading || m.helping {
		return false
	}
	if mouse.Y == tabRow {
		right := 0
		for i, label := range m.tabLabels() {
			right += ansi.StringWidth(label)
			if mouse.X < right {
				m.openTab(i - 1)
				return true
			}
		}
	}
	return m.pointInGrid(mouse)
}
