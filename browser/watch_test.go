package browser_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/page"
)

func TestOnlyAWatchedContextReadsTheWordsInView(t *testing.T) {
	t.Parallel()
	const secret = "Mk7 secret"
	site := sitetest.New(t, sitetest.Pages{"/data": "{}", "/": `<body style="margin: 0">
		<h1 style="position: absolute; left: 600px; top: 100px; margin: 0; color: rgb(200, 0, 0); background: rgb(0, 0, 90)">Lamps 🛋</h1>
		<p>Read <a href=/>the terms</a>, then <b>Mk7 </b>secret.</p>
		<div style="display: flex; gap: 40px"><a href=/>Home</a><a href=/>Cart</a></div>
		<select><option>Small<option selected>Large</select><input value="Mk7 secret"><input type=password value=hunter2><input type=checkbox>
		<p style="-webkit-text-security: disc">Dotted<p hidden>Hidden<p style="opacity: 0">Clear
		<div style="position: relative">Covered<div style="position: absolute; inset: 0; background: #0008"></div></div>
		<div style="height: 20px; overflow: auto">Top<p style="margin-top: 40px">Scrolled away</div>
		<iframe style="position: absolute; left: 300px; top: 400px" srcdoc="Framed"></iframe><p style="margin-top: 2000px">Below
		<script>console.log("ready", "Mk7 secret"); console.warn("old"); console.error("bad"); fetch("/data")</script>`})
	d := openKnowing(t, site.URL, secret)
	if words, err := d.context.Words(t.Context()); words != nil || err != nil || d.context.Overheard() != nil {
		t.Fatalf("unwatched, it read %v, %v", words, err)
	}

	d.context.Watch()
	d.goTo(site.URL)
	words, err := d.context.Words(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var texts, heard []string
	for _, phrase := range words.Phrases {
		texts = append(texts, phrase.Text)
	}
	wantEqual(t, "phrases", texts, []string{"Lamps 🛋", "Read the terms, then ██████████.", "Home", "Cart", "Large", "██████████", "Top", "Framed"})
	title, framed, ground := words.Phrases[0], words.Phrases[len(texts)-1], words.Grounds[0]
	if title.Box.X != 600 || title.Colour != [3]uint8{200, 0, 0} || !title.Bold || ground.Colour != [3]uint8{0, 0, 90} || framed.Box.Y < 400 {
		t.Errorf("got the title %+v on %+v, and %+v", title, ground, framed)
	}
	for _, event := range d.context.Overheard() {
		heard = append(heard, string(event.Kind)+" "+event.Text+strings.TrimPrefix(event.URL, site.URL))
	}
	wantEqual(t, "overheard", heard, []string{"answer /", "log ready {{PIN}}", "warn old", string(page.Answered) + " /data"})
}
