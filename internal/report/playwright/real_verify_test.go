//go:build playwright

package playwright_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/peruse/peruse/internal/report/playwright"
	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
)

// goes is a button that runs one script on the sound app and another on the broken one.
func goes(sound, broken string) string {
	return fmt.Sprintf(`<p id=out></p><button id=go onclick="if (bug) { %s } else { %s }">Go</button>`, broken, sound)
}

func says(sound, broken string) string {
	return goes("out.innerHTML = '"+sound+"'", "out.innerHTML = '"+broken+"'")
}

const (
	groceries = `<ul id=list><li>Rice cake <button>Drop</button><li id=rice>Rice <button>Drop</button></ul>`
	lazily    = `<p style="height: 2000px"></p><div id=part style="height: 99px"></div><p style="height: 2000px"></p>
		<script>new IntersectionObserver(([e]) => part.innerHTML = e.isIntersecting ? drawn() : '').observe(part)</script>`
)

// verifications are instructions that pass on their page unless bug is set in it.
var verifications = map[string]string{
	`Click "Go". Expect "$35.00" in "total".`:            `<p>Goods $35.00</p><p id=total>$0.00</p>` + goes("total.innerText = '$35.00'", "total.innerText = '$135.00'"),
	`Click "Go". The balance is "$7".`:                   `<p>Fee $7</p><dl><dt>Balance<dd id=v>$0</dl>` + goes("v.innerText = '$7.00'", "v.innerText = '$7.50'"),
	`Click "Go". Expect "Pen" in "Basket".`:              `<h2>Basket</h2><p id=a></p><h2>Later</h2><p id=b></p>` + goes("a.innerText = 'Pen'", "b.innerText = 'Pen'"),
	`Click "Go". Expect "Paid" in the row "Rice".`:       groceries + goes("rice.append('Paid')", "list.firstChild.append('Paid')"),
	`Click "Go". Expect "Saved" and "Draft".`:            says("Draft saved", "Draft not saved"),
	`Click "Go". Expect "Hi, Bo".`:                       says("Hi, \u2068Bo\u2069", `<p style=width:9em;overflow:hidden><span style=margin-left:20em>Hi,&nbsp;Bo`),
	`Click "Go". Expect "Copied".`:                       goes("out.role = 'status'; out.innerText = 'Copied'; setTimeout(() => out.remove(), 400)", ""),
	`Click "Go". Expect no "Old".`:                       `<p id=old>Old</p>` + goes("old.remove()", "document.body.innerHTML = ''"),
	`Click "Go". Expect "Ant" before "Bee".`:             says("Ant<br>Bee", "Bee<br>Ant"),
	`Click "Go". Expect 3 items.`:                        groceries + goes("list.innerHTML += '<li>Tea'", "list.innerHTML += '<li>Tea<li>Tea'"),
	`Click "Go". "Tea" appears once.`:                    says("Tea", "Tea<br>Tea"),
	`Click "Go". "Sum" rises by $2.50.`:                  `<p>Sum: <b id=v>$1,000.10</b></p>` + goes("v.innerText = '$1,002.60'", "v.innerText = '$1,005.10'"),
	`Click "Go". The URL is /notes/*?tab=2.`:             goes("history.pushState(0, '', '/notes/4?tab=2')", "history.pushState(0, '', '/notes/4?tab=1')"),
	`Click "Go". The title is "1 new".`:                  goes("document.title = '1 new'", "document.title = '11 new'"),
	`Click "Go". Expect no "Go" button.`:                 goes("go.remove()", ""),
	`Click "Go". The "Pay" button is enabled.`:           `<button id=pay disabled>Pay</button>` + goes("pay.disabled = false", ""),
	`Click "Go". The field "City" holds "Oslo".`:         `<label>City <input id=v></label>` + goes("v.value = 'Oslo'", "v.value = 'Oslofjord'"),
	`Click "Go". Expect an error.`:                       says("That name is taken", "Thanks"),
	`Click "Go". Expect a success message.`:              says("Note added", "Note could not be added"),
	`Click "Go". A dialog opens.`:                        goes("alert('Hello')", ""),
	`Click "Go". "rows.csv" is downloaded.`:              `<a id=v href="data:,a"></a>` + goes("v.download = 'rows.csv'; v.click()", "v.download = 'rows.txt'; v.click()"),
	`Click "Go". POST /api returns 200.`:                 goes("fetch('/api', {method: 'POST'})", "fetch('/api')"),
	`Click "Go". Expect "Fine".`:                         `<script>early()</script>` + goes("out.innerText = 'Fine'", "out.innerText = 'Fine'; late()"),
	`Type "Figs" into "New". Click "Go". Expect "Figs".`: `<input aria-label=New id=v>` + goes("out.innerText = v.value", ""),
	`Click "Drop" in the row "Rice". Expect "Dropped".`: groceries +
		`<script>if (bug) rice.firstChild.data = 'Rice milk '; list.onclick = () => list.after('Dropped')</script>`,
	`Click "Ask". Expect "Asked".`: `<p id=out></p><script>drawn = () => '<button onclick="if (!bug) out.innerText = \'Asked\'">Ask</button>'</script>` + lazily,
	`Click the "Price" column header. It is in ascending order.`: `<table><tr><th>Item<th><button onclick="by()">Price</button><tbody id=v>` +
		`<tr><td>Ink<td>$20<tr><td>Desk<td>$100<tr><td>Pen<td>$9</table><script>const of = (row) => row.cells[1].innerText.slice(1)
		const by = () => v.append(...[...v.rows].sort((a, b) => bug ? of(a).localeCompare(of(b)) : of(a) - of(b)))</script>`,
	`Click "Go". The total adds up.`: `<table><thead><tr><th>Item<th>Qty<th>Price<tbody><tr><td>Pen<td id=n>1<td>$3.00<tr><td>Ink<td>1<td>$4.00</table>
		<dl><dt>Subtotal<dd id=s>$7.00<dt>Shipping<dd>$5.00<dt>Total<dd id=v>$12.00</dl>` +
		goes("n.innerText = 2; s.innerText = '$10.00'; v.innerText = '$15.00'", "n.innerText = 2; s.innerText = '$10.00'"),
	`Click "Go". Expect "Sent".`: goes("out.innerText = 'Sent'; setTimeout(() => 0, 2500)", "out.innerText = 'Sent'; setTimeout(() => late(), 2500)"),
	`Expect "In stock".`:         `<script>drawn = () => bug ? '' : 'In stock'</script>` + lazily,
	`Expect no "Sold out".`:      `<script>drawn = () => bug ? 'Sold out' : ''</script>` + lazily,
}

func TestEachCheckOfAVerificationFailsOnlyOnTheBrokenApp(t *testing.T) {
	sound, broken, paths := sitetest.Pages{"/api": "ok"}, sitetest.Pages{"/api": "ok"}, map[string]string{}
	for say, page := range verifications {
		paths[say] = fmt.Sprint("/page-", string(rune('a'+len(paths)/26)), string(rune('a'+len(paths)%26)))
		sound[paths[say]], broken[paths[say]] = "<h1>Shop</h1><script>bug = false</script>"+page, "<h1>Shop</h1><script>bug = true</script>"+page
	}
	site := sitetest.New(t, sound)
	var runs []*journal.Run
	for say, path := range paths {
		run := ran(t, session.Options{Command: session.Verify, URL: site.URL + path, Instructions: say})
		if run.Verdict.Outcome != journal.OutcomePassed {
			t.Errorf("%s: %s", say, run.Verdict.Reason)
			continue
		}
		runs = append(runs, run)
	}
	project := installed(t, runs...)
	for say, failure := range failing(t, project, "Click|Expect") {
		t.Errorf("%s fails on the sound app: %s", say, failure)
	}
	failures := failing(t, project, "Click|Expect", "APP_URL="+sitetest.New(t, broken).URL)
	for say := range verifications {
		if !strings.Contains(failures[say], "expect(") {
			t.Errorf("%s: no assertion failed on the broken app: %q", say, failures[say])
		}
	}
}

// widgets are marked up as MUI marks them up. Each keeps its value in a way that only real keys can change.
const widgets = `<label for=q>Quantity<span aria-hidden=true> *</span></label><input id=q>
	<p id=l>Volume</p><div id=s role=slider tabindex=0 aria-labelledby=l aria-valuemin=0 aria-valuemax=500 aria-valuenow=0 style="width: 99px; height: 20px; background: gray"></div>
	<p id=a>Arrival</p><div role=group aria-labelledby=a><span data-max=12>MM</span>/<span data-max=31>DD</span>/<span data-max=9999>YYYY</span></div>
	<div role=group aria-label=Code><input size=1 maxlength=1><input size=1 maxlength=1><input size=1 maxlength=1><input size=1 maxlength=1></div>
	<button onclick="out.innerText = [q.value, +s.ariaValueNow + bug, ...each('span[data-max]').map((part) => +part.innerText), ...each('[size]').map((box) => box.value)].join(' ')">Book</button>
	<p id=out></p><script>const each = (selector) => [...document.querySelectorAll(selector)]
	s.onkeydown = ({key}) => { s.ariaValueNow = Math.max(0, +s.ariaValueNow + ({PageUp: 50, PageDown: -50, ArrowUp: 1, ArrowDown: -1}[key] ?? 0)) }
	for (const part of each('span[data-max]')) {
		Object.assign(part, {role: 'spinbutton', tabIndex: 0, ariaValueMax: part.dataset.max, ariaLabel: part.innerText})
		part.onkeydown = ({key}) => { if (/^\d$/.test(key)) part.innerText = part.innerText.replace(/\D/g, '') + key }
	}
	for (const box of each('[size]')) box.oninput = () => box.nextElementSibling?.focus()</script>`

func TestWidgetsAreFoundByRoleAndSetAfterTheLoginOfTheRun(t *testing.T) {
	const password, token = "tulip-7731", "k9Zq81LmXw42Tr"
	serve := func(bug bool) string {
		site := sitetest.New(t, sitetest.Pages{})
		site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			switch _, guest := r.Cookie("user"); {
			case r.Header.Get("X-Preview") != "Key "+token:
				w.WriteHeader(http.StatusForbidden)
			case r.FormValue("user") == "ann" && r.FormValue("password") == password:
				http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann"})
				http.Redirect(w, r, "/", http.StatusSeeOther)
			case guest != nil:
				_, _ = io.WriteString(w, `<form method=post><label>User <input name=user></label>
					<label>Password <input name=password type=password></label><button>Sign in</button></form>`)
			default:
				_, _ = fmt.Fprintf(w, "<a href=/logout>Sign out</a><script>bug = %t</script>%s", bug, widgets)
			}
		})
		return site.URL
	}
	project, run := exported(t, session.Options{
		Command: session.Verify, URL: serve(false),
		Instructions: `Type "7" into "Quantity". Type "137" into "Volume". Type "2030-03-04" into "Arrival". Type "4821" into "Code".
			Click "Book". Expect "7 137 3 4 2030 4 8 2 1".`,
		Login: &login.Profile{
			Form: &login.Form{Credentials: login.Credentials{User: "ann", Password: password}}, Headers: map[string]string{"X-Preview": "Key " + token},
			Secrets: map[string]string{"APP_PASSWORD": password, "PREVIEW": token},
		},
	})
	tests := must(playwright.Of(run, nil)).Files()[0].Text
	for _, unwanted := range []string{password, token, "page.locator(", "waitForTimeout"} {
		if strings.Contains(tests, unwanted) {
			t.Errorf("%s is in:\n%s", unwanted, tests)
		}
	}
	secrets := []string{"PREVIEW=" + token, "APP_PASSWORD=" + password}
	if failures := failing(t, project, "Book", secrets...); len(failures) > 0 {
		t.Errorf("on the sound app: %v\n%s", failures, tests)
	}
	for want, change := range map[string]string{"7 138": "APP_URL=" + serve(true), "the sign-in form is gone": "APP_PASSWORD=wrong"} {
		if failures := fmt.Sprint(failing(t, project, "Book", append(secrets, change)...)); !strings.Contains(failures, want) {
			t.Errorf("with %s: %s", change, failures)
		}
	}
}

func TestQueriesPassWhereMutationsAreHeld(t *testing.T) {
	const page = `<h1>Notes</h1><script>
		const send = (query) => fetch('/graphql', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify({query})})
		send('query Notes($f: F = {a: "mutation {"}) { notes(f: $f) { mutation } } # mutation').then(() => document.body.append(show, save))
		const [show, save] = ['Open', 'Star'].map((innerText) => Object.assign(document.createElement('button'), {innerText}))
		show.onclick = () => { if (%t) missing(); show.innerText = 'Opened' }
		save.onclick = () => send('mutation { star }')
		setTimeout(() => %t && send('query A { a } mutation B { star }').catch(() => {}))</script>`
	var mutations atomic.Int32
	serve := func(bug bool) string {
		site := sitetest.New(t, sitetest.Pages{"/": fmt.Sprintf(page, bug, !bug)})
		site.Handle("/graphql", func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(string(must(io.ReadAll(r.Body))), "star") {
				mutations.Add(1)
			}
			_, _ = io.WriteString(w, `{"data": {}}`)
		})
		return site.URL
	}
	project, run := exported(t, session.Options{Command: session.Scan, URL: serve(true)})
	if run.HeldWrites.Len() != 1 {
		t.Fatalf("held: %v", run.HeldWrites.Items())
	}
	if failures := fmt.Sprint(failing(t, project, "exception-")); !strings.Contains(failures, "expect(") {
		t.Errorf("no assertion failed on the broken app: %s", failures)
	}
	if failures := failing(t, project, "exception-", "APP_URL="+serve(false)); len(failures) > 0 || mutations.Load() > 0 {
		t.Errorf("%d mutations arrived; on the mended app: %v", mutations.Load(), failures)
	}
}
