package script

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
)

const keyName = `(?:(?:ctrl|control|shift|alt|meta|cmd)\+)+\w+|enter|return|` +
	`tab|escape|esc|space|backspace|page ?(?:up|down)|arrow ?(?:up|down|left|right)`

// actionForms are tried in order. `on` and `to` are targets, and `text` is the action's Text.
var actionForms = []struct {
	kind page.ActionKind
	form *lazyregexp.Regexp
}{
	{page.Reload, pattern(`(?:reload|refresh)(?: the)?(?: page| browser)?`)},
	{Confirm, pattern(`(?:confirm|accept)(?: it| the (?:dialog|prompt|confirmation|alert|deletion))?`)},
	{Fill, pattern(`fill(?: in| out)? the(?: rest of the)? form`)},
	{page.Back, pattern(`(?:go|navigate) back`)},
	{page.Forward, pattern(`(?:go|navigate) forward`)},
	{page.Wait, pattern(`wait(?: a moment|(?: for)? (?P<text>\d{1,2}) ?(?:s|seconds?))?`)},
	{page.Navigate, pattern(`(?:(?:go|navigate|return) to|open|visit|load) the (?:app|site|page|start page)`)},
	{page.SwitchTab, pattern(`switch to tab (?P<text>\d+)`)},
	{page.Navigate, pattern(`(?:(?:go|navigate|browse|return) to|open|visit|load)(?: the)?(?: page| url)? (?P<address>§)(?: page)?`)},
	{page.Scroll, pattern(`scroll(?: to the)? (?P<text>up|down|left|right|top|bottom)(?: in (?P<on>.+))?`)},
	{page.Key, pattern(`(?:press|hit)(?: key (?P<text>§)|(?: the)? (?P<text>` +
		keyName + `)(?: key)?|(?: the)? (?P<key>§)(?: key)?)(?: (?:in|on) (?P<on>.+))?`)},
	{page.DoubleClick, pattern(`double[- ]?click (?P<on>.+)`)},
	{page.RightClick, pattern(`right[- ]?click (?P<on>.+)`)},
	{page.LongPress, pattern(`long[- ]?press (?P<on>.+)`)},
	{page.Click, pattern(`(?:click|press|tap|hit|follow) (?P<on>.+)`)},
	{page.Hover, pattern(`hover (?P<on>.+)`)},
	{page.Type, pattern(`(?:type|enter|write|put|input|fill in|fill) (?P<text>§|[-\d.,]+)(?: (?:into|in|as|for) (?P<on>.+))?`)},
	{page.Type, pattern(`(?:fill in|fill out|fill) (?P<on>.+?) with (?P<text>§|[-\d.,]+)`)},
	{page.Type, pattern(`(?:set|change) (?P<on>.+?) to (?P<text>§|[-\d.,]+)`)},
	{page.Type, pattern(`(?:clear|empty) (?P<on>(?:the )?§|.*(?:field|box|input).*)`)},
	{page.Select, pattern(`(?:select|choose|pick)(?: the)?(?: option)? (?P<text>§|\d+)(?: (?:in|from|as|for) (?P<on>.+))?`)},
	{page.Check, pattern(`(?:check|tick|turn on|switch on) (?P<on>.+)`)},
	{page.Uncheck, pattern(`(?:uncheck|untick|turn off|switch off) (?P<on>.+)`)},
	{page.Upload, pattern(`(?:upload|attach) an?(?: sample)? (?:file|image|picture)(?: (?:in|into|to|as) (?P<on>.+))?`)},
	{page.Drag, pattern(`drag (?P<on>.+?) (?:to|onto) (?P<to>.+)`)},
	{page.Click, pattern(`(?:(?:go|navigate|switch) to|open|visit) (?P<described>.+?)(?: page| screen)?`)},
	{page.Click, pattern(`(?P<described>save|submit|cancel|continue)(?: it| the form)?`)},
}

var keyPattern = pattern(keyName)

// action reads a clause that begins with a verb in its plain form.
func (l *literals) action(masked string) (Action, bool) {
	for _, candidate := range actionForms {
		g, ok := match(candidate.form, masked)
		action := Action{Kind: candidate.kind, Text: l.plain(g["text"] + g["key"] + g["address"])}
		if !ok || g["key"] != "" && !keyPattern.MatchString(action.Text) || g["address"] != "" && !IsAddress(action.Text) {
			continue
		}
		if on := cmp.Or(g["on"], g["described"]); on != "" {
			action.On, ok = l.target(on)
			// `Open "Settings"` names a page, which may take more than a click.
			action.On.Loose = action.On.Loose || g["described"] != ""
		}
		if ok && g["to"] != "" {
			action.To, ok = l.target(g["to"])
		}
		if g["address"] != "" {
			action.Text = portable(action.Text)
		} else if action.Kind == page.Scroll {
			action.Text = strings.ToLower(action.Text)
		}
		if ok {
			return action, true
		}
	}
	return l.listAction(masked)
}

// IsAddress reports whether text is a URL, a path or a hash route.
func IsAddress(text string) bool { return addressPattern.MatchString(text) }

var addressPattern = pattern(`(?:https?://|#?/)\S*`)

// portable drops the origin of an address on this machine, whose port changes from run to run.
func portable(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || !guard.IsLoopback(u) {
		return address
	}
	_, rest, _ := strings.Cut(address, u.Host)
	return "/" + strings.TrimPrefix(rest, "/")
}
