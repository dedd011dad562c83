package prove_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

const home = "http://app.test/"

// app stands in for a browser. It raises every sought finding once fails holds of the keys pressed so far.
type app struct {
	fails   func(pressed []string) bool
	replays int
	pool    *prove.Pool
}

func (a *app) stage(_ context.Context, script prove.Script) (prove.Result, error) {
	a.replays++
	take := prove.Result{Raised: map[string]int{}}
	var pressed []string
	for i, action := range script.Actions {
		take.Done = append(take.Done, prove.Move{Action: action, From: home})
		if action.Kind == page.Key {
			pressed = append(pressed, action.Text)
		}
		if (action.Kind == page.Key || len(script.Actions) == 1) && a.fails(pressed) {
			for _, sought := range script.Sought {
				take.Raised[sought.ID] = i + 1
			}
			break
		}
	}
	return take, nil
}

// prove raises the suspicions after the keys have been pressed, and gives the findings.
func (a *app) prove(t rapid.TB, keys []string, suspicions ...check.Suspicion) []journal.Finding {
	var run journal.Run
	prover := prove.New(prove.Options{Replay: a.stage, Pool: a.pool, Record: func(record journal.Record) error { run.Add(record); return nil }})
	current := &page.Page{URL: home}
	step := check.Step{Action: page.Action{Kind: page.Navigate, Text: home}, Page: current}
	var trail prove.Trail
	trail.Add(step)
	for _, key := range keys {
		step = check.Step{Action: page.Action{Kind: page.Key, Text: key}, Before: current, Page: current}
		trail.Add(step)
	}
	for _, suspicion := range suspicions {
		if err := prover.Raise(suspicion, func() prove.Ways { return trail.WaysTo(suspicion, step) }); err != nil {
			t.Fatal(err)
		}
	}
	prover.Explored()
	if err := prover.Work(context.Background()); err != nil {
		t.Fatal(err)
	}
	return run.Findings()
}

func suspicion(id string, needsProof bool) check.Suspicion {
	return check.Suspicion{Finding: journal.Finding{ID: id, Severity: journal.Major, URL: home}, NeedsProof: needsProof}
}

func TestShrinkingLeavesExactlyTheNeededSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var keys, needed, want []string
		count := rapid.IntRange(1, 16).Draw(t, "keys")
		picks := rapid.SliceOfN(rapid.IntRange(0, count-1), 0, 2).Draw(t, "needed")
		for i := range count {
			keys = append(keys, fmt.Sprint("F", i))
			if i == count-1 || slices.Contains(picks, i) {
				needed, want = append(needed, keys[i]), append(want, "press "+keys[i])
			}
		}
		a := app{fails: func(pressed []string) bool {
			return !slices.ContainsFunc(needed, func(key string) bool { return !slices.Contains(pressed, key) })
		}}
		got := a.prove(t, keys, suspicion("bug", false))[0]
		if got.Proof != journal.Reproduced || !slices.Equal(got.Steps[1:], want) || got.Replays != (journal.Replays{Hits: 3, Tries: 3}) {
			t.Fatalf("%s by %q, want %q", got.Standing(), got.Steps, want)
		}
	})
}

func TestProofSaysHowOftenAFindingCameBack(t *testing.T) {
	for _, test := range []struct {
		name       string
		hits       []bool
		needsProof bool
		want       string
	}{
		{"now and then", []bool{true, false, true, false, false}, false, "flaky, in 2 of 5 replays"},
		{"late", []bool{false, true, true, true, true}, false, "flaky, in 4 of 5 replays"},
		{"never", nil, false, "unproven: it did not show again in 3 replays"},
		{"a guess, always", []bool{true, true, true}, true, "reproduced, in 3 of 3 replays"},
		{"a guess, now and then", []bool{true, false, true, true, true}, true, ""},
		{"a guess, never", nil, true, ""},
	} {
		hits := test.hits
		a := app{fails: func(pressed []string) (hit bool) {
			if len(pressed) > 0 && len(hits) > 0 {
				hit, hits = hits[0], hits[1:]
			}
			return hit
		}}
		var got []string
		for _, finding := range a.prove(t, []string{"Enter"}, suspicion("bug", test.needsProof)) {
			got = append(got, finding.Standing())
		}
		if strings.Join(got, "") != test.want {
			t.Errorf("%s: %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAFlakyFindingIsShortenedToo(t *testing.T) {
	for phase := range 3 {
		chances := phase
		a := app{fails: func(pressed []string) bool {
			if len(pressed) == 0 || pressed[len(pressed)-1] != "Enter" {
				return false
			}
			chances++
			return chances%3 == 0
		}}
		got := a.prove(t, []string{"F1", "F2", "F3", "Enter"}, suspicion("bug", false))[0]
		if got.Proof != journal.Flaky || !slices.Equal(got.Steps[1:], []string{"press Enter"}) {
			t.Errorf("%s by %q", got.Standing(), got.Steps)
		}
	}
}

func TestFindingsWithTheSameStepsShareAReplay(t *testing.T) {
	a := app{fails: func([]string) bool { return true }}
	var suspicions []check.Suspicion
	for i := range 10 {
		s := suspicion(fmt.Sprint(i), true)
		s.Kind = "a11y"
		suspicions = append(suspicions, s)
	}
	if findings := a.prove(t, nil, suspicions...); len(findings) != 10 || a.replays != 1 {
		t.Errorf("%d findings from %d replays", len(findings), a.replays)
	}
}

func TestAGroupProvesACauseInFullOnlyOnce(t *testing.T) {
	pool, keys := prove.NewPool(), []string{"a", "b", "c", "d"}
	needing := func(key string) *app {
		return &app{pool: pool, fails: func(pressed []string) bool { return slices.Contains(pressed, key) && slices.Contains(pressed, "d") }}
	}
	first, alike, unlike := needing("b"), needing("b"), needing("a")
	want := first.prove(t, keys, suspicion("bug", true))[0]
	if got := alike.prove(t, keys, suspicion("bug", true))[0]; alike.replays != 1 || got.Proof != journal.Reproduced || !slices.Equal(got.Steps, want.Steps) {
		t.Errorf("the second member took %d replays for %q, %s", alike.replays, got.Steps, got.Standing())
	}
	if got := unlike.prove(t, keys, suspicion("bug", true))[0]; !slices.Equal(got.Steps[1:], []string{"press a", "press d"}) || got.Replays.Hits != 3 {
		t.Errorf("a member for whom those steps do not work got %q, %s", got.Steps, got.Standing())
	}
}
