package browser

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

const (
	// maxOverheard is how many answers and messages are kept until they are collected, and maxSaid the characters of a text.
	maxOverheard = 50
	maxSaid      = 400
	secretBar    = "█"
)

// watch keeps what only somebody who watches needs: the answers and console messages that are no failure.
type watch struct {
	isOn      bool
	overheard []Event
}

func (w *watch) keep(event Event) {
	w.overheard = append(w.overheard[max(0, len(w.overheard)-maxOverheard+1):], event)
}

func (w *watch) answered(answer Answer) {
	if w.isOn && answer.Status < http.StatusBadRequest {
		w.keep(Event{Kind: page.Answered, Method: answer.Method, URL: answer.URL, Status: answer.Status})
	}
}

func (w *watch) logged(message *proto.RuntimeConsoleAPICalled) {
	switch {
	case !w.isOn || len(message.Args) == 0:
	case message.Type == proto.RuntimeConsoleAPICalledTypeWarning:
		w.keep(Event{Kind: page.Warned, Text: consoleText(message.Args)})
	case message.Type == proto.RuntimeConsoleAPICalledTypeLog || message.Type == proto.RuntimeConsoleAPICalledTypeInfo:
		w.keep(Event{Kind: page.Logged, Text: consoleText(message.Args)})
	}
}

// Watch turns on [Context.Overheard] and [Context.Words], which cost nothing until then.
func (c *Context) Watch() { c.locked(func() { c.network.watch.isOn = true }) }

// Overheard returns the latest answers and console messages since the last call, but for those that are Events.
func (c *Context) Overheard() (events []Event) {
	c.locked(func() { events, c.network.watch.overheard = c.network.watch.overheard, nil })
	events = redact.Value(c.redactor, events)
	for i := range events {
		events[i].Text, events[i].URL = cutToSaid(events[i].Text), cutToSaid(events[i].URL)
	}
	return events
}

// cutToSaid comes after redacting, since a secret that is cut short is no longer known.
func cutToSaid(text string) string {
	if letters := []rune(text); len(letters) > maxSaid {
		return string(letters[:maxSaid-1]) + "…"
	}
	return text
}

// frameWords is what readWords() in probe_words.js returns.
type frameWords struct {
	Text    verbatim
	Phrases []struct {
		page.Patch
		// From and To count UTF-16 units of Text.
		From, To int
	}
	Grounds []page.Patch
}

// Words reads the text in the viewport of a watched context, with bars in place of its secrets. Of any other context it gives nil.
func (c *Context) Words(ctx context.Context) (*page.Wording, error) {
	if !c.network.watch.isOn { // only this goroutine sets it
		return nil, nil
	}
	active, err := c.windows.currentTab(ctx)
	if err != nil {
		return nil, err
	}
	words := &page.Wording{}
	frames := c.observer.framesInScope(active)
	for _, f := range append([]*frame{active.top}, frames[:min(len(frames), maxFrames)]...) {
		if err := c.addWords(ctx, words, f); err != nil && (f == active.top || !isGone(err)) {
			return nil, err
		}
	}
	return words, nil
}

func (c *Context) addWords(ctx context.Context, words *page.Wording, f *frame) error {
	var own probe
	c.locked(func() { own = f.probe })
	place, err := c.observer.placeOf(ctx, f, nil)
	if err == nil {
		err = c.camera.learnSecrets(ctx, own)
	}
	if err != nil {
		return err
	}
	read, err := run[frameWords](ctx, own, "readWords", struct{}{})
	placed := func(patch page.Patch) page.Patch {
		box := patch.Box
		patch.Box = page.Box{X: math.Round(box.X + place.X), Y: math.Round(box.Y + place.Y), Width: math.Round(box.Width), Height: math.Round(box.Height)}
		return patch
	}
	units := c.barred(string(read.Text))
	for _, phrase := range read.Phrases {
		phrase.Text = cutToSaid(strings.Join(strings.Fields(string(utf16.Decode(units[phrase.From:phrase.To]))), " "))
		words.Phrases = append(words.Phrases, placed(phrase.Patch))
	}
	for _, ground := range read.Grounds {
		words.Grounds = append(words.Grounds, placed(ground))
	}
	return err
}

// barred gives text in UTF-16, with a bar for each unit of a secret. The whole text is searched, since a secret may span several phrases.
func (c *Context) barred(text string) []uint16 {
	if c.redactor != nil {
		// The longer first, as one may hold another.
		for _, secret := range slices.SortedFunc(slices.Values(c.redactor.Find(text)), func(a, b string) int { return len(b) - len(a) }) {
			text = strings.ReplaceAll(text, secret, strings.Repeat(secretBar, len(utf16.Encode([]rune(secret)))))
		}
	}
	return utf16.Encode([]rune(text))
}

// AwaitClose returns once the user has closed the context's last tab or the browser, or ctx has ended. The guard stays on meanwhile.
func (c *Context) AwaitClose(ctx context.Context) {
	_ = c.await(ctx, func() time.Duration { return time.Duration(len(c.windows.tabs)) * time.Second }) // an error is one of those ends
}
