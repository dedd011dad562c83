//go:build unix

package ui_test

import (
	"encoding/json"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/peruse/peruse/page"
)

func (s *session) saveWording(name string, wording page.Wording) {
	content, err := json.Marshal(wording)
	must(s.t, err)
	must(s.t, os.WriteFile(filepath.Join(s.dir, name), content, 0o600))
}

func phrase(text string, x, y float64) page.Patch {
	return page.Patch{Text: text, Box: page.Box{X: x, Y: y, Width: 100, Height: 20}, Colour: [3]uint8{0xff, 0xff, 0}, Lines: 1}
}

func TestThePagesWordsStandInTheirPlacesOverItsColours(t *testing.T) {
	s := open(t, setup{})
	s.saveWording("red.json", page.Wording{Phrases: []page.Patch{phrase("Quince", 640, 400), phrase("茶 \x1b]0;owned\a", 0, 0)}})
	s.send(start(), click(1, "red.png"))
	s.see("Quince", "茶")
	s.until("a yellow word on red from the middle of the page", func() bool {
		whole, letter := s.painted(red), s.cells(func(cell *uv.Cell) bool {
			return cell.Content == "Q" && same(cell.Style.Bg, red) && same(cell.Style.Fg, color.NRGBA{R: 0xff, G: 0xff, A: 0xff})
		})
		return !letter.Empty() && whole.Min.Add(whole.Size().Div(2)).In(letter.Inset(-1))
	})
	if strings.Contains(s.written(), "\x1b]0;owned") {
		t.Error("a page's escape sequence reached the terminal")
	}
}

func TestEachStepShowsItsOwnPage(t *testing.T) {
	s := open(t, setup{sixel: true})
	ground := page.Patch{Box: page.Box{Width: 1280, Height: 800}, Colour: [3]uint8{0, 0, 0xff}}
	s.saveWording("2.json", page.Wording{Phrases: []page.Patch{phrase("Order 17", 0, 0)}, Grounds: []page.Patch{ground}})
	worded := visit(2, "/orders/17")
	worded.Step.Words = "2.json"
	s.send(start(), click(1, "red.png"), worded, visit(3, "/help"))
	s.see("/help")
	s.press(keyUp)
	s.see("This page was not pictured", "@ /help", "42ms")
	s.press(keyUp)
	s.see("Order 17", "Page /orders/17")
	s.seeColour(blue)
	s.press(keyUp)
	s.seeSixel()
}

func TestThePagesRequestsAndConsoleAreOnOffer(t *testing.T) {
	s := open(t, setup{preview: "off"})
	first, second, elsewhere := click(1, ""), click(2, ""), visit(3, "/help")
	first.Step.Overheard = []page.Event{{Kind: page.Answered, Method: "GET", URL: app + "/api/tea", Status: 200}, {Kind: page.Logged, Text: "ready"}}
	second.Step.Events = []page.Event{{Kind: page.HTTPError, Method: "GET", URL: app + "/api/sum", Status: 500}, {Kind: page.Exception, Text: "no sum"}}
	s.send(start(), first, second)
	s.see(`"Item 2"`)
	s.press("v")
	s.see("1 200     GET /api/tea", "2 500     GET /api/sum")
	s.press("v")
	s.see("1 log     ready", "2 error   no sum")
	s.send(elsewhere)
	s.miss("ready")
	s.press(keyUp + keyUp + keyUp)
	s.see("ready", "up to step 1")
	s.miss("no sum")
}

func TestATerminalIsSentTheProtocolThatItsNamePromises(t *testing.T) {
	for version, want := range map[string]string{"kitty(0.35.2)": "\x1b_Gf=100", "ghostty 1.1.3": "\x1b_Gf=100", "iTerm2 3.5.4": "\x1b]1337;File="} {
		t.Run(version, func(t *testing.T) {
			s := open(t, setup{version: version, sixel: true})
			s.send(start(), marked())
			s.until("the picture", func() bool { return strings.Contains(s.written(), want) && !s.filler().Empty() })
			s.press("?")
			s.until("it to be taken away", func() bool {
				return s.filler().Empty() && (want[1] != '_' || strings.LastIndex(s.written(), "a=d") > strings.LastIndex(s.written(), want))
			})
		})
	}
}
