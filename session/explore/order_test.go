package explore_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/plan"
)

func withCode(control page.Control, code string) page.Control {
	control.Code = code
	return control
}

func TestEveryScreenComesBeforeThePagesControls(t *testing.T) {
	for name, entry := range map[string]func(n int) page.Control{
		"links": func(n int) page.Control { return link(word(n), "/"+word(n)+"/about-"+word(n)) },
		"menu entries without an address": func(n int) page.Control {
			return page.Control{Locator: page.Locator{Role: "menuitem", Name: word(n)}, Shape: "li<ul", InMenu: true, Code: "route", Field: "/" + word(n) + "/about-" + word(n)}
		},
	} {
		const screens = 12
		b, _ := exploreAll(t, func(path string) (controls []page.Control) {
			for n := range 30 {
				controls = append(controls, withCode(button(word(n)+strings.ReplaceAll(path, "/", " ")), path+word(n)))
			}
			for n := range screens {
				controls = append(controls, entry(n))
				controls[len(controls)-1].InMenu = true
			}
			return controls
		}, explore.Options{})
		last := 0
		for n := range screens {
			last = max(last, slices.Index(b.done, "/"+word(n)+"/about-"+word(n)))
		}
		if pressed := len(presses(b.done[:last])); last < screens || pressed > 2*(screens+1) {
			t.Errorf("%s: the last screen was step %d, after %d buttons", name, last, pressed)
		}
	}
}

func TestScreensThatAQueryChoosesComeFirst(t *testing.T) {
	b, _ := exploreAll(t, func(path string) (controls []page.Control) {
		for n := range 6 {
			controls = append(controls, link(word(n), "/?do="+word(n)))
		}
		for n := range 20 {
			own := button(word(n))
			own.Shape += path
			controls = append(controls, own)
		}
		return controls
	}, explore.Options{})
	if opened := count(b.done[:7], "/?do="); opened != 6 || len(presses(b.done[:7])) > 0 {
		t.Errorf("the first steps were %q", b.done[:7])
	}
}

func TestAWidgetThatShowsNothingNewSinks(t *testing.T) {
	b, _ := exploreAll(t, func(path string) (controls []page.Control) {
		if path == "/" {
			return []page.Control{link("Far", "/far"), withCode(button("One"), "plain"), withCode(button("Two"), "plain")}
		}
		for n := range 40 {
			chip := withCode(button("Chip "+word(n)), "chip")
			chip.Shape = "span.chip"
			controls = append(controls, chip)
		}
		return controls
	}, explore.Options{})
	if chips := count(b.done[:slices.Index(b.done, "/ Two")], "/far Chip"); chips >= 20 || count(b.done, "/far Chip") != 40 {
		t.Errorf("%d chips came before a button of another page, of %d in all", chips, count(b.done, "/far Chip"))
	}
}

func TestTheMembersOfAGroupEachSeeEveryScreenAndShareOutTheRest(t *testing.T) {
	app := func(path string) (controls []page.Control) {
		for n := range 10 {
			controls = append(controls, withCode(button(word(n)+strings.Trim(path, "/")), path+word(n)))
		}
		return append(controls, link("Other", "/other"))
	}
	claims := new(explore.Claims)
	var together []string
	for range 2 {
		b, e := &tab{site: app}, explore.NewGraph(explore.Options{Claims: claims}).Explorer()
		b.open(origin + "/")
		for len(presses(b.done)) < 10 && b.step(t, e) {
			continue
		}
		if together = append(together, b.done...); !slices.Contains(b.done, "/other") {
			t.Errorf("a member did only %q", b.done)
		}
	}
	if pressed := presses(together); len(pressed) != 20 {
		t.Errorf("ten presses each were of %d buttons: %v", len(pressed), pressed)
	}
}

func TestTabsAreOpenedBeforeNewCode(t *testing.T) {
	b, _ := exploreAll(t, func(string) (controls []page.Control) {
		for n := range 10 {
			controls = append(controls, withCode(button(word(n)), word(n)))
		}
		for n := range 4 {
			controls = append(controls, page.Control{Locator: page.Locator{Role: "tab", Name: "Tab " + word(n)}, Shape: "button<nav"})
		}
		return controls
	}, explore.Options{})
	if tabs := count(b.done[:7], "/ Tab"); tabs != 4 {
		t.Errorf("the first steps were %q", b.done[:7])
	}
}

func TestThePlacesInOnePageOfAServerRoutedAppWaitForItsScreens(t *testing.T) {
	b, _ := exploreAll(t, func(path string) (controls []page.Control) {
		switch depth := strings.Count(path, "/deeper"); {
		case path == "/":
			return []page.Control{link("Manual", "/manual"), link("Deeper", "/deeper")}
		case depth > 0 && depth < 8:
			return []page.Control{link("To "+word(depth), path+"/deeper")}
		}
		for n := 0; n < 20 && strings.HasPrefix(path, "/manual"); n++ {
			section := link(word(n), "/manual#/"+word(n)+"/about-"+word(n))
			section.Shape += word(n)
			controls = append(controls, section)
		}
		return controls
	}, explore.Options{})
	if early := count(b.done[:slices.Index(b.done, strings.Repeat("/deeper", 8))], "/manual#"); early > 0 || count(b.done, "/manual#") < 20 {
		t.Errorf("%d places came before the last screen: %q", early, b.done)
	}
}

func TestARememberedAddressIsLeftAloneOnceAnyPageForbidsIt(t *testing.T) {
	known := explore.Map{Screens: []explore.MappedScreen{{URL: origin + "/run"}}}
	b, _ := exploreAll(t, func(path string) []page.Control {
		order := link("Delete all", "/run")
		order.Forbidden = "it deletes"
		if path == "/items/2" {
			return []page.Control{order}
		}
		return nil
	}, explore.Options{Map: known, Entrances: []string{origin + "/items/1", origin + "/items/2"}})
	if slices.Contains(b.done, "/run") {
		t.Errorf("it opened %q", b.done)
	}
}

func TestProbesTakeTurnsWithAnEndlessSupplyOfFlows(t *testing.T) {
	b := &tab{site: func(string) (controls []page.Control) {
		for n := range 300 {
			own := withCode(button(word(n)), word(n))
			own.Shape += word(n)
			controls = append(controls, own)
		}
		return controls
	}}
	for n := range 300 {
		b.probes = append(b.probes, plan.Probe{Key: word(n), Why: word(n), Run: func(d plan.Driver) error {
			b.done = append(b.done, "probe")
			_, err := d.Do(page.Action{Kind: page.Wait})
			return err
		}})
	}
	b.open(origin + "/")
	for e := explore.NewGraph(explore.Options{}).Explorer(); b.last.N < 200 && b.step(t, e); {
		continue
	}
	if first, probes, flows := slices.Index(b.done, "probe"), count(b.done, "probe"), len(presses(b.done)); first < 20 || probes < 70 || flows < 70 {
		t.Errorf("the first probe was step %d; 200 steps had %d probes and %d flows", first, probes, flows)
	}
}

func TestALinkWhoseAddressIsDeadIsClickedBeforeMoreScreens(t *testing.T) {
	b, _ := exploreAll(t, func(path string) (controls []page.Control) {
		for n := 0; n < 20 && path == "/"; n++ {
			controls = append(controls, link(word(n), "/"+word(n)+"/about-"+word(n)))
		}
		if path == "/" {
			controls[3] = link("Old", "/old/gone")
		}
		return controls
	}, explore.Options{})
	if at := slices.Index(b.done, "/old/gone"); !slices.Equal(b.done[at:at+3], []string{"/old/gone", "/", "/old/gone"}) {
		t.Errorf("it did %q", b.done)
	}
}
