package ui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

// idleModel is a view whose commands are never run, so it needs no terminal.
func idleModel(preview string, names ...string) *model {
	var tabs []*tab
	for _, name := range names {
		tabs = append(tabs, newTab(name, nil))
		tabs[len(tabs)-1].steer = func(journal.Steering) {}
	}
	return newModel(Options{Preview: preview, Cancel: func() {}}, tabs)
}

func stepSaying(n int, text string) journal.Record {
	return journal.Record{Step: &journal.Step{
		N: n, URL: text, Thought: text, Result: text, Action: page.Action{Kind: page.Navigate, Text: text},
		Events: []page.Event{{Kind: page.WriteHeld, Text: text}},
	}}
}

func TestAnyKeysAtAnySizeLeaveAFrameThatFits(t *testing.T) {
	keys := []rune{tea.KeyTab, tea.KeyLeft, tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown, tea.KeyEscape, 'g', tea.KeyEnd, 'z', '0', '1', '4', '5', '9', '?', 'r', 'q', '[', ']', 'a', 'm', 'x', 'v', 'R', tea.KeyEnter}
	inerttest.Check(t, func(t *rapid.T) {
		m := idleModel(rapid.SampledFrom(Previews()).Draw(t, "preview"), rapid.SliceOfN(inerttest.Text(), 1, 12).Draw(t, "names")...)
		long := rapid.Custom(func(t *rapid.T) string {
			return strings.Repeat(inerttest.Text().Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "times"))
		})
		record := func(r journal.Record) {
			m.feed.add(r)
			m.Update(frameMsg(time.Now()))
		}
		record(journal.Record{Start: &journal.Start{
			URL: long.Draw(t, "url"), Task: long.Draw(t, "task"), Notes: rapid.SliceOfN(long, 0, 3).Draw(t, "notes"),
			Viewport: page.Size{Width: rapid.IntRange(0, 3000).Draw(t, "width"), Height: rapid.IntRange(0, 3000).Draw(t, "height")},
		}})
		m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		t.Repeat(map[string]func(*rapid.T){
			"key":  func(t *rapid.T) { m.Update(tea.KeyPressMsg{Code: rapid.SampledFrom(keys).Draw(t, "key")}) },
			"step": func(t *rapid.T) { record(stepSaying(m.run.last.N+1, long.Draw(t, "step"))) },
			"finding": func(t *rapid.T) {
				text := long.Draw(t, "finding")
				record(journal.Record{Finding: &journal.Finding{ID: text, Severity: journal.Major, Title: text, Evidence: text, Steps: []string{text}}})
			},
			"steering": func(t *rapid.T) {
				kind := rapid.SampledFrom([]journal.SteeringKind{journal.Asking, journal.Resume, journal.Mute, journal.Hint}).Draw(t, "kind")
				text := long.Draw(t, "text")
				if kind == journal.Mute && len(m.run.findings) > 0 {
					text = m.run.findings[0].ID
				}
				record(journal.Record{Steering: &journal.Steering{Kind: kind, Text: text}})
			},
			"click": func(t *rapid.T) {
				m.Update(tea.MouseClickMsg{X: rapid.IntRange(0, m.size.X).Draw(t, "x"), Y: rapid.IntRange(0, m.size.Y).Draw(t, "y"), Button: tea.MouseLeft})
			},
			"resize": func(t *rapid.T) {
				m.Update(tea.WindowSizeMsg{Width: rapid.IntRange(minWidth, 250).Draw(t, "columns"), Height: rapid.IntRange(minHeight, 70).Draw(t, "rows")})
			},
			"": func(t *rapid.T) {
				lines := strings.Split(m.View().Content, "\n")
				if len(lines) != m.size.Y {
					t.Fatalf("got %d lines for %v", len(lines), m.size)
				}
				body := m.body()
				for y, line := range lines {
					inBody := y >= body.Min.Y && y < body.Max.Y
					if width := ansi.StringWidth(line); width > m.size.X || inBody && width != m.size.X {
						t.Fatalf("line %d is %d wide in %v: %q", y, width, m.size, line)
					}
				}
			},
		})
	})
}

func TestAnyKeysInAReplayShowExactlyWhatWasPlayed(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		var session saved.Session
		for range rapid.IntRange(1, 3).Draw(t, "runs") {
			records := []journal.Record{{Start: &journal.Start{Began: time.Unix(rapid.Int64Range(0, 9).Draw(t, "began"), 0)}}}
			for n := range rapid.IntRange(0, 8).Draw(t, "steps") {
				records = append(records, journal.Record{Step: &journal.Step{N: n, AtMS: rapid.Int64Range(-5, 5000).Draw(t, "at")}})
				for _, id := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 2).Draw(t, "findings") {
					records = append(records, journal.Record{Finding: &journal.Finding{ID: id}})
				}
			}
			session.Runs = append(session.Runs, saved.Run{Records: records})
		}
		m, now := newReplay(&session, Options{}), time.Now()
		m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		for _, code := range rapid.SliceOf(rapid.SampledFrom([]rune(" +-<>.,nN01[]34jkx"))).Draw(t, "keys") {
			m.Update(tea.KeyPressMsg{Code: code})
			now = now.Add(frameEvery)
			m.Update(frameMsg(now))
			m.View()
			want := map[*tab]int{}
			for _, e := range m.player.events[:m.player.played] {
				if isStep(e) {
					want[e.tab] = e.record.Step.N
				}
			}
			for _, tab := range m.tabs {
				if tab.run.last.N != want[tab] {
					t.Fatalf("a tab is at step %d, want %d", tab.run.last.N, want[tab])
				}
			}
		}
	})
}

func TestAReportShowsOutsideTextAsItIs(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	inerttest.Check(t, func(t *rapid.T) {
		text := inerttest.Text().Draw(t, "text")
		for _, markdown := range []string{inert.Markdown(text), inert.Code(text), inert.Block("text", text)} {
			got := ansi.Strip(strings.Join(typeset(report.Document{Markdown: markdown}, (themes.Pair{}).For(true), 40), "\n"))
			if squeeze(got) != squeeze(inert.Line(text)) {
				t.Fatalf("%q shows as %q", markdown, got)
			}
		}
	})
}

func TestAReportWrapsLongWords(t *testing.T) {
	const width = 40
	word := "https://example.test/" + strings.Repeat("x", 200)
	for _, markdown := range []string{inert.Markdown(word), "- " + inert.Code(word), "### " + inert.Markdown(word), inert.Block("text", word)} {
		for _, line := range typeset(report.Document{Markdown: markdown}, (themes.Pair{}).For(true), width) {
			if ansi.StringWidth(line) > width {
				t.Errorf("%q is wider than %d", ansi.Strip(line), width)
			}
		}
	}
}

func BenchmarkFeed(b *testing.B) {
	f := newFeed()
	for n := 1; b.Loop(); n++ {
		f.add(stepSaying(n, "http://localhost:3000/cart"))
	}
}

func BenchmarkKeyPress(b *testing.B) {
	m := idleModel(previewAuto, "")
	for n := range 2 * maxRows {
		m.feed.add(stepSaying(n, "The cart should hold the tea by now, so I will open it and look."))
	}
	m.Update(tea.WindowSizeMsg{Width: 160, Height: 45})
	m.Update(frameMsg(time.Now()))
	for b.Loop() {
		m.Update(tea.KeyPressMsg{Code: tea.KeyUp})
		m.View()
	}
}
