package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
)

func TestEveryKindOfInput(t *testing.T) {
	t.Parallel()
	const (
		picture = `src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='200' height='100'/>"`
		silence = `URL.createObjectURL(new Blob([Uint8Array.from(atob("UklGRv///39XQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQD//38="), (c) => c.charCodeAt()), new Uint8Array(800000)]))`
		picker  = `<button onclick="Object.assign(document.createElement('input'), {type: 'file', accept: '.csv', onchange() { say('got ' + this.files[0].name) }}).click()">X</button>`
	)
	for name, test := range map[string]struct {
		html       string
		kind       page.ActionKind
		text, want string
	}{
		"range":  {`<input aria-label=X type=range oninput="say('got ' + value)">`, page.Type, "70", "got 70"},
		"colour": {`<input aria-label=X type=color onchange="say('got ' + value)">`, page.Type, "#ff0000", "got #ff0000"},
		"time":   {`<input aria-label=X type=time onchange="say('got ' + value)">`, page.Type, "09:30", "got 09:30"},
		"multi-select": {`<select aria-label=X multiple onchange="say('got ' + selectedOptions.length)"><option selected>Red<option>Blue</select>`,
			page.Select, "Blue", "got 2"},
		"datalist": {`<input aria-label=X list=l oninput="say('got ' + value)"><datalist id=l><option value=Oslo><option value=Lima></datalist>`, page.Select, "lim", "got Lima"},
		"details":  {`<details><summary>X</summary>got it</details>`, page.Click, "", "got it"},
		"popover":  {`<button popovertarget=p>X</button><p popover id=p>got it</p>`, page.Click, "", "got it"},
		"dialog":   {`<button commandfor=d command=show-modal>X</button><dialog id=d>got it</dialog>`, page.Click, "", "got it"},
		"editor in a frame": {`<iframe srcdoc="<body aria-label=X oninput=&quot;parent.out.append('got it')&quot; onload=&quot;document.designMode = 'on'&quot;>old"></iframe>`,
			page.Type, "n", "got it"},
		"code editor": {`<div class=CodeMirror><div style="overflow:hidden;width:3px;height:0"><textarea aria-label=X oninput="say('got ' + value)"></textarea></div><pre>1</pre></div>`,
			page.Type, "code", "got code"},
		"image map": {`<img usemap=#m style="margin-top:2000px" ` + picture + `><map name=m><area alt=Y href=#y coords=0,0,100,100><area alt=X shape=circle coords=150,50,20 href=#x onclick="say('got it')"></map>`,
			page.Click, "", "got it"},
		"SVG link":          {`<svg><a xlink:href=#x onclick="say('got it')"><text y=20>X</text></a></svg>`, page.Click, "", "got it"},
		"media":             {`<audio id=a controls aria-label=X onplay="say('got it')"></audio><script>a.src = ` + silence + `</script>`, page.Click, "", "got it"},
		"drop zone":         {`<p class=dropzone ondrop="say('got ' + event.dataTransfer.files[0].name)">X</p>`, page.Upload, "", "got sample.txt"},
		"chooser on click":  {picker, page.Click, "", "got sample.csv"},
		"chooser to upload": {picker, page.Upload, "", "got sample.csv"},
		"shown by scrolling": {`<button>X</button><p id=end style="margin-top:3000px">End</p>
			<script>new IntersectionObserver(([{isIntersecting}]) => isIntersecting && say("got it")).observe(end)</script>`, page.Scroll, "bottom", "got it"},
		"controlled field": {`<input aria-label=X value=old onkeydown="window.key = event.key" oninput="say('got ' + key + event.isTrusted)">`, page.Type, "", "got Backspacetrue"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := openPage(t, test.html+out)
			d.do(d.on(test.kind, "X", test.text))
			d.untilText(test.want)
		})
	}
}

func TestAHiddenRadioShowsItsState(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<label><input type=radio name=p hidden>Gold</label><label><input type=radio name=p hidden checked>Free</label>`)
	if d.click("Gold"); !d.control("Gold").Checked || d.control("Free").Checked {
		t.Errorf("controls = %+v", d.page.Controls)
	}
}

func TestScrollingSaysHowFarItMoved(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<body style="height:100vh;overflow:hidden"><div aria-label=X style="height:100px;overflow:auto"><div style="height:400px"></div></div>`)
	scroll := d.on(page.Scroll, "X", "bottom")
	wantEqual(t, "results", []string{d.do(scroll), d.do(scroll)}, []string{"moved 300 px", "it does not scroll any further"})
}

func TestACarouselThatTurnsDoesNotGetAnotherLinkClicked(t *testing.T) {
	t.Parallel()
	// It turns just as the pointer arrives.
	d := openPage(t, `<div onmouseover="onmouseover = null; innerHTML = next.innerHTML"><button onclick="say('first')">One</button></div>
		<template id=next><button onclick="say('hit')">Two</button></template>`+out)
	if _, failure := d.try(d.on(page.Click, "One", "")); failure == nil || strings.Contains(d.page.Text, "hit") {
		t.Errorf("failure = %v, text %q", failure, d.page.Text)
	}
}

func TestAToastThatOutlastsSettlingIsKept(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<button onclick="s.textContent = 'Saved'; setTimeout(() => s.textContent = '', 800)">Save</button><p class=toast id=s></p>`)
	d.click("Save")
	wantEqual(t, "notices", d.page.Notices, []string{"Saved"})
}

func TestDialogsDuringALoadAreAnswered(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<a href=/>Home</a><script>alert("Hi"); document.write(prompt("Name?")); onbeforeunload = (e) => e.preventDefault()</script>`)
	d.wantText("Sample")
	before := d.page.Document
	if d.click("Home"); d.page.Document == before || d.eventsOf(page.Dialog)[0].Text != `alert "Hi", accepted` {
		t.Errorf("document changed = %t, events %+v", d.page.Document != before, d.events)
	}
}

func TestFailuresOfLinksAndSocketsAreRecorded(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]string{
		`<a href=/file download>X</a>`:                        "download 0  report.csv",
		`<a href=/file>X</a>`:                                 "download 0  report.csv",
		`<a href=/gone.pdf download>X</a>`:                    "http 404 Document ",
		`<a href=/drop download>X</a>`:                        "network 0 Document the download failed",
		`<button onclick="new WebSocket('/gone')">X</button>`: "http 404 WebSocket ",
		`<button onclick="new WebSocket('/drop')">X</button>`: "network 0 WebSocket Connection closed",
		`<button onclick="new WebSocket('/')">X</button>`:     "network 0 WebSocket the server answered 200",
	} {
		t.Run(html, func(t *testing.T) {
			t.Parallel()
			site := sitetest.New(t, sitetest.Pages{"/": html + `<script>new WebSocket("/socket").close()</script>`})
			site.Handle("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			})
			d := open(t, site, guard.Policy{})
			d.click("X")
			d.until("an event", func() bool { return len(d.events) > 0 })
			e := d.events[0]
			if got := fmt.Sprint(e.Kind, " ", e.Status, " ", e.Resource, " ", e.Text); len(d.events) != 1 || !strings.HasPrefix(got, want) || e.Induced {
				t.Errorf("events = %+v, want only %s", d.events, want)
			}
		})
	}
}

func TestDownloadsOfTwoContextsAreEachSeen(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"first", "second", "third"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := sitetest.New(t, sitetest.Pages{"/": `<a href=/slow download>X</a>`})
			site.Handle("/slow", func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(500 * time.Millisecond) // a server that takes its time, so that the requests would overlap
				w.WriteHeader(http.StatusNotFound)
			})
			d := open(t, site, guard.Policy{})
			d.click("X")
			d.until("an event", func() bool { return len(d.events) > 0 })
			if e := d.events[0]; e.Status != http.StatusNotFound {
				t.Errorf("event = %+v, want a 404", e)
			}
		})
	}
}

func TestExceptionsArriveFromFramesAndWorkers(t *testing.T) {
	t.Parallel()
	const frame = `document.body.append(Object.assign(document.createElement('iframe'), `
	for name, script := range map[string]string{
		"frame":            frame + `{src: '/throws'}))`,
		"sandboxed frame":  frame + `{sandbox: 'allow-scripts', src: '/throws'}))`,
		"popup":            `window.open('/throws')`,
		"module worker":    `new Worker('/throws.js', {type: 'module'})`,
		"nested worker":    `new Worker('/nests.js')`,
		"rejecting worker": `new Worker('/rejects.js')`,
		"shared worker":    `new SharedWorker('/throws.js')`,
		"service worker":   `navigator.serviceWorker.register('/throws.js').catch(() => {})`,
		"audio worklet":    `new OfflineAudioContext(1, 1, 8000).audioWorklet.addModule('/throws.js').catch(() => {})`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := open(t, sitetest.New(t, sitetest.Pages{
				"/": `<button onclick="` + script + `">X</button>`, "/throws": `<a href=/>Up</a><script src=/throws.js></script>`,
				"/throws.js": `throw new Error("planted")`, "/nests.js": `new Worker("/throws.js")`, "/rejects.js": `Promise.reject(new Error("planted"))`,
			}), guard.Policy{})
			d.click("X")
			d.until("the exception", func() bool {
				return slices.ContainsFunc(d.eventsOf(page.Exception), func(e page.Event) bool { return strings.Contains(e.Text, "planted") && !e.Induced })
			})
		})
	}
}

func TestHarmfulControlsAnswerToNoGestureUnlessWritesAreAllowed(t *testing.T) {
	t.Parallel()
	const hit = `="fetch('/hit')"`
	const html = `<p draggable=true ondragstart="event.dataTransfer.setData('text', 'a')" style="width:50px">Card</p>
		<p style="height:100px" ondragover="return false" ondrop` + hit + `>Trash</p>
		<button onclick` + hit + ` oncontextmenu` + hit + ` onwheel` + hit + `>Delete</button><p ondblclick` + hit + `>Remove</p>
		<button onclick="confirm('Delete it?') && fetch('/hit')">Tidy</button><a href=/logout>Sign out</a>`
	for _, allowed := range []bool{false, true} {
		t.Run(fmt.Sprint("allowed=", allowed), func(t *testing.T) {
			t.Parallel()
			site := sitetest.New(t, sitetest.Pages{"/": html, "/hit": ""})
			d := open(t, site, guard.Policy{AllowWrites: allowed})
			for _, action := range []page.Action{
				d.on(page.Click, "Delete", ""), d.on(page.RightClick, "Delete", ""), d.on(page.LongPress, "Delete", ""), d.on(page.Wheel, "Delete", ""),
				d.on(page.DoubleClick, "Remove", ""), d.on(page.Click, "Tidy", ""),
				{Kind: page.Drag, On: d.control("Card").Target(), To: d.control("Trash").Target()},
				{Kind: page.Drag, On: d.control("Card").Target(), By: page.Point{Y: 70}},
			} {
				before := len(site.Received())
				if _, _ = d.try(action); allowed {
					d.until(action.String(), func() bool { return len(site.Received()) > before })
				}
			}
			if _, failure := d.try(d.on(page.Click, "Sign out", "")); failure == nil || !failure.Refused {
				t.Errorf("signing out: failure = %v, want a refusal", failure)
			}
			if !allowed {
				wantEqual(t, "requests", site.Received(), []string{"GET /"})
			}
		})
	}
}

func TestAGestureDoesNotSlipOntoAHarmfulControl(t *testing.T) {
	t.Parallel()
	const menu = `<button id=m hidden style="position:fixed;inset:0;width:100%;height:100%" onpointerup="say('hit')">Delete</button>`
	for name, test := range map[string]struct {
		html string
		kind page.ActionKind
	}{
		"long press":       {`<p onpointerdown="setTimeout(() => m.hidden = false, 50)">X</p>`, page.LongPress},
		"right-click":      {`<p oncontextmenu="m.hidden = false">X</p>`, page.RightClick},
		"double-click":     {`<p ondblclick="">X</p><script>onclick = () => m.hidden = false</script>`, page.DoubleClick},
		"item in a button": {`<div onclick="say('hit')">Remove <b ondblclick="">X</b></div>`, page.DoubleClick},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := openPage(t, test.html+menu+out)
			_, failure := d.try(d.on(test.kind, "X", ""))
			if strings.Contains(d.page.Text, "hit") || failure == nil && !strings.Contains(d.page.Text, "Delete") {
				t.Errorf("failure = %v, text %q", failure, d.page.Text)
			}
		})
	}
}
