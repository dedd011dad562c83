//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/peruse/peruse/bench/proxy"
	"github.com/peruse/peruse/session/journal"
)

// The sets that compare builds. Each fault of changes makes a build of its own, and same compares each app with itself.
const changes, same = "changes", "same"

// changeFaults raise no error. A change is about one if words fits its title, its two sides or what goes with it.
func changeFaults() faultSet {
	return faultSet{
		"wholesale": {
			{what: "An order's total leaves out the shipping", words: "total", path: "/app/order.js",
				old: `["Total", order.total]`, new: `["Total", order.subtotal + order.tax]`},
			{what: "Prices are sorted as text", words: "order", path: "/app/products.js",
				old: `a.price - b.price`, new: `money(a.price).localeCompare(money(b.price))`},
			{what: "A customer's city is not sent", words: "city", path: "/app/customers.js",
				old: `const body = { ...values,`, new: `const body = { ...values, city: undefined,`},
			{what: "The server ignores the filter by channel", words: "rows|orders", path: "/api/orders",
				ask: func(query url.Values) { query.Del("channel") }, probe: "/api/orders?channel=Web", shows: `"channel":"Phone"`},
			{what: "The table's last column is pushed off the screen", words: "out of view", path: "/*", probe: "/orders",
				old: "</head>", new: "<style>th:nth-last-child(2){min-width:900px}</style></head>"},
		},
		"academy": {
			{what: "Details opens a course by its place in the list", words: "details|leads", path: "/app/courses.js",
				old: `'/courses/' + course.id`, new: `'/courses/' + (found.indexOf(course) + 2)`},
			{what: "Card titles are red", words: "colour", path: "/*", probe: "/courses",
				old: "</head>", new: "<style>.v-card-title{color:#c00}</style></head>"},
			{what: "The pager is hidden", words: "gone", path: "/*", probe: "/courses",
				old: "</head>", new: "<style>.v-pagination{display:none}</style></head>"},
			{what: "Choosing a level does nothing", words: "level|beginner|advanced|intermediate", path: "/app/courses.js",
				old: `change({ level: $event })`, new: `change({ level: undefined })`},
		},
		"hausverwaltung": {
			{what: "A repair's cost is sent in euros, not cents", words: "kosten", path: "/app/repairs.js",
				old: `Math.round(draft.value.kosten * 100)`, new: `Math.round(draft.value.kosten * 1)`},
			{what: "A heading is reworded", words: "pro Monat", path: "/app/flat.js", old: "Monatliche Kosten", new: "Kosten pro Monat"},
			{what: "The menu loses its repairs", words: "Schäden", path: "/app/main.js",
				old: `<el-menu-item index="/schaeden">Schäden</el-menu-item>`, new: `<!-- no repairs -->`},
			{what: "A repair shows twice its cost", words: "kosten", path: "/app/repairs.js",
				old: `money(repair.kosten)`, new: `money(repair.kosten * 2)`},
		},
		"django": {
			{what: "The link to add a product leads to the form for a customer", words: "customer/add", path: "/admin/shop/product/",
				old: `href="/admin/shop/product/add/" class="addlink">` + "\n", new: `href="/admin/shop/customer/add/" class="addlink"> `},
			{what: "Save and add another is gone from a new customer", words: "add another", path: "/admin/shop/customer/add/",
				old: `<input type="submit" value="Save and add another"`, new: `<input hidden type="submit" value="Save and add another"`},
			{what: "The search button is disabled", words: "disabled", path: "/admin/shop/customer/",
				old: `<input type="submit" value="Search">`, new: `<input disabled type="submit" value="Search">`},
			{what: "A banner covers the page's heading", words: "covered", path: "/admin/", old: "</body>",
				new: `<div style="position:fixed;top:60px;left:0;width:100%;height:70px;background:#eee"></div></body>`},
		},
		"gitea": {
			{what: "The new issue button is renamed", words: "Report a problem", path: "/demo/garden/issues",
				old: ">New Issue<", new: ">Report a problem<"},
			{what: "The explore page has another title", words: "Discover", path: "/explore/repos", old: "<title>Explore", new: "<title>Discover"},
			{what: "The help link leads elsewhere", words: "old-docs", path: "/", old: `href="https://docs.gitea.com"`, new: `href="https://docs.gitea.com/old-docs"`},
		},
	}
}

// rebuilt gives every script and style sheet another hash, and every element with classes one more.
func rebuilt(response *http.Response, body []byte) []byte {
	if !strings.Contains(response.Header.Get("Content-Type"), "html") {
		return body
	}
	body = regexp.MustCompile(`((?:src|href)="[^"?]+\.(?:js|css))[^"]*"`).ReplaceAll(body, []byte(`$1?v=7f3a91c"`))
	return bytes.ReplaceAll(body, []byte(` class="`), []byte(` class="css-1q8zk4 `))
}

// compareAll prints a row for each comparison.
func (b *bench) compareAll(ctx context.Context, apps []app, out io.Writer) error {
	_, _ = fmt.Fprint(out, "| App | New build | Reported | Changes | Steps | Seconds | Of the scan's | Titles |\n|---|---|---|---|---|---|---|---|\n")
	for _, a := range apps {
		if err := b.compareBuilds(ctx, a, out); err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
	}
	return nil
}

// compareBuilds scans the old build once for all of the app's faults, as CI would. The set same has both builds running.
func (b *bench) compareBuilds(ctx context.Context, a app, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer b.servers.Wait()
	defer stop()
	dir, faults := filepath.Join(b.out, a.name), a.faults
	a.faults = nil
	sound, old, err := b.startPlanted(ctx, a, dir)
	if err != nil {
		return err
	}
	began := time.Now()
	if b.set == changes {
		scanned, err := b.scanWith(b.peruse, nil)(ctx, old, dir)
		if old = scanned.Dir; err != nil {
			return err
		}
	} else {
		faults = []fault{{what: "the same"}, {what: "rebuilt"}}
	}
	scanTime := time.Since(began)
	for _, f := range faults {
		build, err := plant(sound.client, []fault{f})
		if err != nil {
			return err
		}
		defer build.Close()
		if target, _ := url.Parse(build.URL); f.what == "rebuilt" {
			build = proxy.New(target, nil, rebuilt)
			defer build.Close()
		} else if b.set == changes {
			if err := checkPlanted(ctx, sound.client, client{url: build.URL}, []fault{f}); err != nil {
				return err
			}
		}
		began = time.Now()
		result, err := b.runPeruse(ctx, b.peruse, dir, nil, "compare", old, build.URL+a.startPage)
		if err != nil {
			return err
		}
		took := time.Since(began)
		if scanned, err := journal.Load(filepath.Join(result.Dir, "old")); err == nil {
			scanTime = scanned.Elapsed()
		}
		var titles []string
		isReported := false
		for _, c := range result.Changes {
			about := strings.Join(append([]string{c.Title, c.Before, c.After}, c.Also...), "\n")
			titles, isReported = append(titles, c.Title), isReported || regexp.MustCompile("(?i)"+f.words).MatchString(about)
		}
		for _, caveat := range result.Caveats {
			titles = append(titles, "("+caveat.Text+")")
		}
		_, _ = fmt.Fprintf(out, "| %s | %s | %t | %d | %d | %.0f | %.2f | %s |\n", a.name, f.what, isReported, len(result.Changes), result.Steps,
			took.Seconds(), took.Seconds()/scanTime.Seconds(), strings.Join(titles, "; "))
	}
	return nil
}
