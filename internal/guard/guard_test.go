package guard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/guard"
)

const start = "https://app.test/home"

func address(reference string) *url.URL {
	base, _ := url.Parse(start)
	u, _ := base.Parse(reference)
	return u
}

func opening(t *testing.T, policy guard.Policy) *guard.Guard {
	t.Helper()
	if policy.Start == nil {
		policy.Start = address("")
	}
	g, err := guard.New(policy)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func opened(t *testing.T, policy guard.Policy) *guard.Guard {
	t.Helper()
	g := opening(t, policy)
	g.Opened()
	return g
}

// request reads "METHOD URL BODY"; a body with "=" and no brace is a form.
func request(line string) guard.Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	r := guard.Request{Method: parts[0], URL: address(parts[1]), Body: []byte(parts[2]), Header: http.Header{}}
	if strings.Contains(parts[2], "=") && !strings.Contains(parts[2], "{") {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return r
}

func holds(g *guard.Guard, r guard.Request) bool { return !g.Judge(r).Passes }

func wantHolds(t *testing.T, g *guard.Guard, want bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		wantHeldAfter(t, g, guard.Action{}, want, line)
	}
}

func wantHeldAfter(t *testing.T, g *guard.Guard, action guard.Action, want bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		r := request(line)
		r.Action = action
		if got := g.Judge(r); got.Passes == want {
			t.Errorf("after %q, %s: passes = %t, since %s", action.Label, line, got.Passes, got.Why)
		}
	}
}

func TestAllowing(t *testing.T) {
	g := opened(t, guard.Policy{AllowWrites: true, AllowHosts: []string{"docs.test"}})
	wantHolds(t, g, false, "POST /cart", "GET /items/3/delete", "PUT http://localhost:9/a", "POST http://[::1]/a", "POST https://docs.test/a")
	wantHolds(t, g, true, "POST https://api.app.test/a", "POST http://localhost.evil.test/a", "POST /user/logout", "GET /sign_out")

	g = opened(t, guard.Policy{AllowRequests: []string{"post /cart", "PUT https://api.test/drafts/*"}})
	wantHolds(t, g, false, "POST /cart", "POST /cart/?a=1", "PUT https://api.test/drafts/1/body")
	wantHolds(t, g, true, "DELETE /cart", "POST /cart/clear", "POST https://api.test/cart", "PUT /drafts/1")

	wantHolds(t, opened(t, guard.Policy{AllowWrites: true, AllowSignOut: true}), false, "POST /logout")
	wantHolds(t, opened(t, guard.Policy{Start: address("/trash")}), false, "GET /trash")
}

func TestALabelAllowsItsRequest(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		u := address(rapid.SampledFrom([]string{"", "http://localhost:81", "https://api.test"}).Draw(r, "origin"))
		u.Path = "/" + rapid.StringMatching(`[a-c é%?#.+(\[/]{0,8}`).Draw(r, "path")
		label := opened(t, guard.Policy{}).Label("PUT", u)
		if holds(opened(t, guard.Policy{AllowRequests: []string{label}}), guard.Request{Method: "PUT", URL: u}) {
			r.Fatalf("%q does not allow %s", label, u)
		}
	})
}

func TestNoBodyMakesAWriteARead(t *testing.T) {
	g := opened(t, guard.Policy{})
	rapid.Check(t, func(r *rapid.T) {
		if line := "POST /orders " + rapid.String().Draw(r, "body"); !holds(g, request(line)) {
			r.Fatalf("%q passed", line)
		}
	})
}

func TestBadPolicyNamesTheFlag(t *testing.T) {
	for _, policy := range []guard.Policy{
		{AllowRequests: []string{"/cart"}}, {AllowRequests: []string{"POST cart"}}, {AllowRequests: []string{"POST /a?b=c"}},
		{AllowHosts: []string{"*"}}, {AllowHosts: []string{"a.test/path"}}, {AllowHosts: []string{""}},
	} {
		policy.Start = address("")
		if _, err := guard.New(policy); err == nil || !strings.HasPrefix(err.Error(), "--allow-") {
			t.Errorf("%+v: error = %v", policy, err)
		}
	}
}

func TestScope(t *testing.T) {
	g := opening(t, guard.Policy{Start: address("http://app.test/"), AllowHosts: []string{"Docs.test", "localhost:81", "*.cdn.test"}})
	if !g.Admits(address("https://www.app.test/")) || g.Admits(address("https://login.app.test/")) || g.Admits(address("http://app.test:81/")) {
		t.Error("only the scheme and www. may change at the start")
	}
	g.Opened()
	for reference, want := range map[string]bool{
		"http://app.test:80/a": true, "https://www.app.test/b": true, "https://docs.test:8443/": true, "http://localhost:81/": true, "https://a.cdn.test/": true,
		"https://app.test/": false, "http://localhost:82/": false, "https://evilcdn.test/": false, "http://app.test.evil.test/": false,
		"http://app.test@evil.test/": false, "ftp://docs.test/": false, "file:///a": false,
	} {
		if got := g.Admits(address(reference)); got != want {
			t.Errorf("Admits(%s) = %t", reference, got)
		}
	}
}

func TestForbids(t *testing.T) {
	link := func(label, reference string) guard.Control {
		return guard.Control{Label: label, IsLink: true, Method: "GET", URL: address(reference)}
	}
	strict, lenient := opened(t, guard.Policy{}), opened(t, guard.Policy{AllowWrites: true})
	for _, test := range []struct {
		control            guard.Control
		byDefault, allowed bool
	}{
		{guard.Control{Label: "Save"}, false, false},
		{guard.Control{Label: "Refund policy"}, false, false},
		{link("Shop the collection", "/shop"), false, false},
		{link("Nuke the cache", "/nuke"), true, false},
		{link("Visit this place", "/places/3/visit"), true, false},
		{guard.Control{Label: "Mapa del sitio"}, false, false},
		{guard.Control{Label: "Del"}, true, false},
		{guard.Control{Label: "Payments"}, false, false},
		{guard.Control{Label: "Deleted items"}, false, false},
		{guard.Control{Label: "Edit", Hints: "trash"}, false, false},
		{guard.Control{Label: "Cancel", Question: "Delete this file?"}, false, false},
		{link("Ten things to know before you decide to buy a mug", "/blog/1"), false, false},
		{link("Menu", "javascript:void(0)"), false, false},
		{guard.Control{Label: "Sort by latest purchase"}, false, false},
		{guard.Control{Hints: "block truncate md:truncate"}, false, false},
		{link("Invoice", "/orders/3/invoice"), false, false},
		{link("Edit", "/orders/3/edit"), false, false},
		{link("Shipping", "/orders/3/shipping"), false, false},
		{link("Clear the gutters", "/tasks/3"), false, false},
		{link("Cache stats", "/cache/stats"), false, false},
		{link("Cancel", "/orders"), false, false},
		{link("Dispatch", "/parcels/12/dispatch"), true, false},
		{link("Flag as spam", "/posts/9/flag"), true, false},
		{link("Rebuild index", "/admin/index/rebuild"), true, false},
		{link("Archive", "/mail.php?archive=4"), true, false},
		{link("Activate", "/plugins.php?p=seo&_wpnonce=8fa31c02bd"), true, false},
		{guard.Control{Label: "删 除"}, true, false},
		{guard.Control{Label: "退 出"}, true, true},
		{guard.Control{Label: "DELETE all"}, true, false},
		{guard.Control{Label: "Place your order"}, true, false},
		{guard.Control{Label: "Löschen"}, true, false},
		{guard.Control{Label: "删除用户"}, true, false},
		{guard.Control{Label: "×", Hints: "btn fa-trash-alt"}, true, false},
		{guard.Control{Label: "Yes", Question: "Delete this file?"}, true, false},
		{link("Go", "/users/2/destroy"), true, false},
		{guard.Control{Label: "Log out"}, true, true},
		{link("Bye", "/auth/signout"), true, true},
		{link("Docs", "https://docs.test/"), true, true},
		{link("Open", "vscode://file/a"), true, true},
	} {
		if got := strict.Forbids(test.control); (got != "") != test.byDefault {
			t.Errorf("by default, %+v: %q", test.control, got)
		}
		if got := lenient.Forbids(test.control); (got != "") != test.allowed {
			t.Errorf("with writes allowed, %+v: %q", test.control, got)
		}
	}
}

func TestAsksToSignOut(t *testing.T) {
	for task, want := range map[string]bool{"Open the menu and log out": true, "Browse, but do not sign out": false, "Check out the blog": false} {
		if got := guard.AsksToSignOut(task); got != want {
			t.Errorf("AsksToSignOut(%q) = %t", task, got)
		}
	}
}

func TestPace(t *testing.T) {
	g := opened(t, guard.Policy{Rate: 0.001})
	if first, second := g.Delay(address("/a")), g.Delay(address("/b")); first != 0 || second < 10*time.Minute {
		t.Errorf("delays off loopback = %s, %s", first, second)
	}
	local := address("http://localhost/")
	if g.Delay(local) != 0 || g.Delay(address("https://cdn.test/")) != 0 {
		t.Error("loopback or a third party was paced")
	}
	if g.BackOff("60"); g.Delay(local) == 0 {
		t.Error("a 429 caused no pause")
	}
}
