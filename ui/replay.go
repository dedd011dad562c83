package ui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/session/journal"
)

const (
	minSpeed, maxSpeed = 0.25, 64
	// maxWait is the longest that playing waits for the next record.
	maxWait = 3 * time.Second
)

// Replay plays a saved session in the live view, and then opens its reports. Of
// the options it uses only Recheck, and those for the terminal and its looks.
func Replay(ctx context.Context, session *saved.Session, options Options) error {
	return show(ctx, newReplay(session, options))
}

func newReplay(session *saved.Session, options Options) *model {
	p := &player{playing: true, speed: 1, outcomes: map[*tab][]journal.Finding{}}
	first := slices.MinFunc(session.Runs, func(a, b saved.Run) int { return a.Records[0].Start.Began.Compare(b.Records[0].Start.Began) })
	p.began = first.Records[0].Start.Began
	for _, run := range session.Runs {
		t := newTab(run.Name, run.Files)
		p.tabs = append(p.tabs, t)
		offset, ms := run.Records[0].Start.Began.Sub(p.began), int64(0)
		var whole journal.Run
		for i, record := range run.Records {
			whole.Add(record)
			ms = max(ms, record.AtMS())
			p.events = append(p.events,
				event{tab: t, record: &run.Records[i], at: offset + time.Duration(ms)*time.Millisecond, last: i == len(run.Records)-1})
		}
		p.outcomes[t] = whole.Findings()
	}
	slices.SortStableFunc(p.events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	seen := map[string]bool{}
	for i, e := range p.events {
		if finding := e.record.Finding; finding != nil && !seen[finding.ID] {
			seen[finding.ID], p.events[i].news, p.findings = true, true, append(p.findings, e)
		}
	}
	// The wait for the browser to start is not worth watching.
	p.seek(p.after(0, isStep))

	m := newModel(options, p.tabs)
	m.player, m.drawing.rest = p, replayRest
	m.reader.open(session.Documents, nil)
	return m
}

// event is a record at its place in the time of the whole session.
type event struct {
	tab    *tab
	record *journal.Record
	at     time.Duration
	// last is set for a run's last record, and news for a finding that no persona met before.
	last, news bool
}

func isStep(e event) bool    { return e.record.Step != nil }
func isFinding(e event) bool { return e.news }

// player feeds the tabs from saved records, as a run would have.
type player struct {
	// outcomes holds each run's findings as they were at its end, with their steps shortened.
	outcomes         map[*tab][]journal.Finding
	tabs             []*tab
	events, findings []event
	began            time.Time
	// played counts the events fed so far, and at is the time that has been reached.
	played int
	at     time.Duration

	playing bool
	speed   float64
	ticked  time.Time
}

func (p *player) length() time.Duration { return p.events[len(p.events)-1].at }
func (p *player) ended() bool           { return p.played == len(p.events) }

// seek makes the tabs show the first n events. Going back starts them afresh,
// so that what they show depends on n alone.
func (p *player) seek(n int) {
	if n < p.played {
		p.played = 0
		for _, t := range p.tabs {
			t.restart()
		}
	}
	for ; p.played < n; p.played++ {
		e := p.events[p.played]
		e.tab.feed.add(*e.record)
		p.at = e.at
		if e.last {
			close(e.tab.feed.done)
		}
	}
}

func (p *player) seekTime(at time.Duration) {
	at = min(max(at, p.events[0].at), p.length())
	n, _ := slices.BinarySearchFunc(p.events, at+1, func(e event, at time.Duration) int { return cmp.Compare(e.at, at) })
	p.seek(n)
	p.at = at
}

// after gives the position behind the first match from position n on, with the
// findings that came with it. With no match it is the end.
func (p *player) after(n int, match func(event) bool) int {
	i := slices.IndexFunc(p.events[n:], match)
	if i < 0 {
		return len(p.events)
	}
	for n += i + 1; n < len(p.events) && p.events[n].record.AtMS() == 0 && !isStep(p.events[n]) && !match(p.events[n]); {
		n++
	}
	return n
}

// before gives the position that after would have given for the match before the
// latest one, or else for the first.
func (p *player) before(match func(event) bool) int {
	for n := p.played - 1; n >= 0; n-- {
		if match(p.events[n]) && p.after(n, match) < p.played {
			return p.after(n, match)
		}
	}
	return min(p.after(0, match), p.played)
}

// tick moves on by the time since the last tick, and reports whether that
// brought the session to its end.
func (p *player) tick(now time.Time) (justEnded bool) {
	passed := now.Sub(cmp.Or(p.ticked, now))
	p.ticked = now
	if !p.playing {
		return false
	}
	if !p.ended() {
		scaled := func(d time.Duration) time.Duration { return time.Duration(float64(d) * p.speed) }
		p.seekTime(max(p.at, p.events[p.played].at-scaled(maxWait)) + scaled(passed))
	}
	p.playing = !p.ended()
	return p.ended()
}
