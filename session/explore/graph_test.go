package explore_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// These tests are about choices on sites too large to load in a browser, which the session's tests use.

const origin = "http://app.test"

// site gives the controls at a path. A button does nothing, unless its Field names a path to go to.
type site func(path string) []page.Control

func link(name, path string) page.Control {
	return page.Control{Locator: page.Locator{Role: "link", Name: name}, Href: origin + path, Shape: "a<li"}
}

func button(name string) page.Control {
	return page.Control{Locator: page.Locator{Role: "button", Name: name}, Shape: "button<div"}
}

// word spells a number in letters, so that it is not taken for an identifier.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(n))
}

// tab stands in for a browser.
type tab struct {
	site   site
	page   *page.Page
	last   journal.Step
	loads  int
	probes []plan.Probe
	// done lists the pages opened and, as "path name", the buttons pressed.
	done []string
}

func (b *tab) open(address string) {
	b.loads++
	path := strings.TrimPrefix(address, origin)
	b.page = &page.Page{URL: address, Status: http.StatusOK, Document: fmt.Sprint(b.loads), Controls: b.site(path), IsFile: strings.Contains(path, ".json")}
	if strings.HasSuffix(path, "/gone") {
		b.page.Status = http.StatusNotFound
	}
	for i := range b.page.Controls {
		b.page.Controls[i].ID = i + 1
	}
	b.done = append(b.done, path)
}

// step reports whether the explorer goes on.
func (b *tab) step(tb testing.TB, e *explore.Explorer) bool {
	choice, err := e.Next(tb.Context(), plan.Turn{Page: b.page, Last: b.last, Probes: b.probes})
	if err != nil {
		tb.Error(err)
	}
	loads := b.loads
	switch action := choice.Action; action.Kind {
	case page.Navigate:
		b.open(action.Text)
	case page.Click:
		switch control, _ := b.page.Find(*action.On.Locator); {
		case control.Href != "":
			b.open(control.Href)
		case control.Field != "":
			b.open(origin + control.Field)
		default:
			b.done = append(b.done, strings.TrimPrefix(b.page.URL, origin)+" "+control.Name)
		}
	default:
	}
	b.last = journal.Step{N: b.last.N + 1, Action: choice.Action, Changed: b.loads > loads}
	return err == nil && choice.Stop == ""
}

func exploreAll(t *testing.T, s site, options explore.Options) (*tab, *explore.Graph) {
	t.Helper()
	graph, b := explore.NewGraph(options), &tab{site: s}
	b.open(origin + "/")
	for e := graph.Explorer(); b.step(t, e); {
		if b.last.N > 5000 {
			t.Fatal("the explorer does not stop")
		}
	}
	return b, graph
}

func count(done []string, prefix string) int {
	return len(slices.DeleteFunc(slices.Clone(done), func(entry string) bool { return !strings.HasPrefix(entry, prefix) }))
}

func TestALongListIsSampledWithItsEndsAndOddRows(t *testing.T) {
	b, graph := exploreAll(t, func(path string) (controls []page.Control) {
		for n := 0; n < 1000 && path == "/"; n++ {
			row := link(word(n), "/shop/fine-"+word(n))
			if row.Row = row.Name + " $12.50"; n == 617 {
				row.Row = row.Name + " Sold out"
			}
			controls = append(controls, row)
		}
		return controls
	}, explore.Options{})
	for _, n := range []int{0, 617, 999} {
		if !slices.Contains(b.done, "/shop/fine-"+word(n)) {
			t.Errorf("row %d was not opened", n)
		}
	}
	opened, left := count(b.done, "/shop/"), graph.Unreached()
	if opened > 8 || len(left) != 1 || left[0].What != "links to /shop/:slug" || left[0].Count != 1000-opened {
		t.Errorf("%d pages opened, and left %+v", opened, left)
	}
}

func TestEveryLinkOfAShortListOrAMenuIsOpened(t *testing.T) {
	b, _ := exploreAll(t, func(string) (controls []page.Control) {
		for n := range 30 {
			entry := link(word(n), "/docs/"+word(n))
			entry.InMenu = true
			controls = append(controls, entry, link("Case "+word(n), "/cases/case-"+word(n)))
		}
		return controls
	}, explore.Options{})
	if len(b.done) != 61 {
		t.Errorf("%d loads, want each of the 61 pages once: %q", len(b.done), b.done)
	}
}

func TestAnExportWithOtherOptionsComesAfterTheControls(t *testing.T) {
	b, _ := exploreAll(t, func(path string) (controls []page.Control) {
		if path != "/" {
			return nil
		}
		for n := range 6 {
			controls = append(controls, link("As "+word(n), "/books.json?"+word(n)+"=on"))
		}
		return append(controls, button("Format"))
	}, explore.Options{})
	pressed := slices.Index(b.done, "/ Format")
	if pressed < 0 || count(b.done[:pressed], "/books.json") != 1 || count(b.done, "/books.json") != 6 {
		t.Errorf("want one export, the button, and then the other five: %q", b.done)
	}
}

func TestEndlessSeriesCostAFewVisits(t *testing.T) {
	for name, next := range map[string]func(path string) string{
		"query": func(path string) string {
			return fmt.Sprint("/?page=", len(path), strings.TrimPrefix(path[1:], "?page="))
		},
		"slug":  func(path string) string { return "/posts/x" + strings.TrimPrefix(path[1:], "posts/") },
		"depth": func(path string) string { return path + "more/" },
	} {
		b, _ := exploreAll(t, func(path string) []page.Control { return []page.Control{link("Next", next(path))} }, explore.Options{})
		if len(b.done) < 4 || len(b.done) > 25 {
			t.Errorf("%s: opened %q", name, b.done)
		}
	}
}

// manyPages has pages of their own structure behind a shared menu, and one that only a button leads to.
func manyPages(path string) (controls []page.Control) {
	for n := range 60 {
		entry := link(word(n), "/"+word(n))
		entry.InMenu = true
		controls = append(controls, entry)
	}
	theme := button("Theme")
	theme.InMenu = true
	controls = append(controls, theme)
	for n := range 12 {
		controls = append(controls, button(word(n)+" of the "+strings.ToUpper(path[1:])+"s"))
	}
	if path == "/"+word(7) {
		controls[len(controls)-1].Field = "/hidden"
	}
	return controls
}

func presses(done []string) map[string]int {
	pressed := map[string]int{}
	for _, entry := range done {
		if _, name, isPress := strings.Cut(entry, " "); isPress {
			pressed[name]++
		}
	}
	return pressed
}

func TestShardsDoBetweenThemWhatOneScanDoes(t *testing.T) {
	whole, _ := exploreAll(t, manyPages, explore.Options{})
	var together []string
	for index := 1; index <= 4; index++ {
		part, _ := exploreAll(t, manyPages, explore.Options{Shard: journal.Shard{Index: index, Count: 4}})
		if together = append(together, part.done...); 2*part.last.N > whole.last.N {
			t.Errorf("shard %d took %d steps of %d", index, part.last.N, whole.last.N)
		}
	}
	want := presses(whole.done)
	if got := presses(together); !maps.Equal(got, want) || want["Theme"] != 1 || count(together, "/hidden ") != 12 {
		t.Errorf("the shards pressed %d buttons, one scan %d; the menu's %d times", len(got), len(want), want["Theme"])
	}
}

func TestShardsShareOutACrowdedPageAndLeaveNothingOfIt(t *testing.T) {
	// The shards see the page a little differently, on either side of where sharing begins.
	for _, sizes := range [][4]int{{80, 80, 80, 80}, {28, 34, 36, 38}, {38, 36, 34, 28}, {35, 44, 35, 44}, {44, 35, 44, 35}} {
		var together []string
		for index, size := range sizes {
			part, _ := exploreAll(t, func(string) (controls []page.Control) {
				for n := range size {
					controls = append(controls, button(word(n)))
					controls[n].Shape = "button." + word(n)
				}
				return controls
			}, explore.Options{Shard: journal.Shard{Index: index + 1, Count: 4}})
			if together = append(together, part.done...); size == 80 && count(part.done, "/ ") > 32 {
				t.Errorf("shard %d pressed %d buttons of 80", index+1, count(part.done, "/ "))
			}
		}
		for n := range slices.Min(sizes[:]) {
			if times := presses(together)[word(n)]; times == 0 || times > 1 && sizes[0] == 80 {
				t.Errorf("with %v buttons, number %d was pressed %d times", sizes, n, times)
			}
		}
	}
}

func TestAShardGoesOnWithAPageThatGrowsBehindItsOwnLink(t *testing.T) {
	var done []string
	for index := 1; index <= 4; index++ {
		loads := map[string]int{}
		part, _ := exploreAll(t, func(path string) (controls []page.Control) {
			enter, more := button("Enter"), button("More of "+path)
			enter.Field, more.Field = "/hall", path
			switch loads[path]++; {
			case path == "/":
				return []page.Control{enter}
			case path == "/hall":
				for n := range 6 {
					controls = append(controls, link(word(n), "/"+word(n)+"/about-"+word(n)))
				}
				return controls
			case loads[path] == 1:
				return []page.Control{more}
			}
			return []page.Control{more, button("Rest of " + path)}
		}, explore.Options{Shard: journal.Shard{Index: index, Count: 4}})
		done = append(done, part.done...)
	}
	if got := presses(done); len(got) != 6 {
		t.Errorf("pressed %v, want the rest of 6 pages", got)
	}
}

func TestWorkersShareTheWorkAndOutlastOneThatLeaves(t *testing.T) {
	whole, _ := exploreAll(t, manyPages, explore.Options{})
	graph := explore.NewGraph(explore.Options{})
	tabs := []*tab{{site: manyPages}, {site: manyPages}, {site: manyPages}}
	tabs[0].open(origin + "/")
	quitter := graph.Explorer()
	var workers sync.WaitGroup
	for _, b := range tabs[1:] {
		e := graph.Explorer()
		workers.Go(func() {
			for going := true; going; {
				going = b.step(t, e)
			}
		})
	}
	tabs[0].step(t, quitter)
	quitter.Leave()
	workers.Wait()
	if got, want := presses(slices.Concat(tabs[0].done, tabs[1].done, tabs[2].done)), presses(whole.done); !maps.Equal(got, want) || graph.Untried() > 0 {
		t.Errorf("%d buttons pressed of %d, and %d tasks left", len(got), len(want), graph.Untried())
	}
}

func TestAWaitingExplorerHeedsItsContext(t *testing.T) {
	graph := explore.NewGraph(explore.Options{})
	defer graph.Explorer().Leave()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := graph.Explorer().Next(ctx, plan.Turn{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

// BenchmarkStep times one choice with few and with many tasks waiting.
func BenchmarkStep(b *testing.B) {
	for _, tasks := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			pages := 0
			endless := &tab{site: func(path string) (controls []page.Control) {
				pages++
				for n := range 25 {
					own := button(word(n) + " at " + strings.ReplaceAll(path, "/", "") + "s")
					own.Shape += path
					next := link(word(n), "/"+word(pages)+"/"+word(n))
					next.InMenu = true
					controls = append(controls, own, next)
				}
				return controls
			}}
			graph := explore.NewGraph(explore.Options{})
			e := graph.Explorer()
			for n := 0; graph.Untried() < tasks; n++ {
				endless.open(origin + "/start/" + word(n))
				e.Watch(plan.Turn{Page: endless.page, Last: journal.Step{Action: page.Action{Kind: page.Navigate}}})
			}
			for b.Loop() {
				endless.step(b, e)
			}
		})
	}
}

func TestAMenuThatOneLoadLackedIsNotLeftToTheEnd(t *testing.T) {
	whole := func(string) (controls []page.Control) {
		menu := button("Extras")
		menu.InMenu, menu.Unfolds = true, []string{origin + "/extras"}
		for n := range 5 {
			controls = append(controls, button(word(n)))
		}
		return append(controls, menu)
	}
	graph := explore.NewGraph(explore.Options{})
	first, slow := &tab{site: whole}, &tab{site: func(string) []page.Control { return nil }, page: &page.Page{}}
	first.open(origin + "/")
	e, other := graph.Explorer(), graph.Explorer()
	e.Watch(plan.Turn{Page: first.page})
	slow.step(t, other) // on the way to the menu
	slow.step(t, other) // which is not there
	other.Leave()
	if first.step(t, e); first.done[len(first.done)-1] != "/ Extras" {
		t.Errorf("done: %q, want the menu first", first.done)
	}
}
