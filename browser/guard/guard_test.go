package guard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/browser/guard"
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

func wantHolds(t *testing.T, g *guard.Guard, want bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if got := g.Holds(request(line)); got != want {
			t.Errorf("Holds(%s) = %t", line, got)
		}
	}
}

func TestDefaultHoldsWritesAndPassesReads(t *testing.T) {
	g := opened(t, guard.Policy{})
	wantHolds(t, g, false,
		"GET /items", "HEAD /items", "OPTIONS /items", "GET /blog/how-to-delete-a-branch", "GET /find?q=delete", "GET /icons/trash.svg",
		"GET /archive/2024", "GET /lists/3/add", "GET /password/reset", "GET /mails?trash=false", "GET /login?next=/logout", "GET /purchase-orders", "GET /src/logout/a.js",
		`GET /graphql?query={me}`, `POST /graphql {"query":"query Q($mutation: ID) { a(b: \"mutation\") }"}`, `POST /graphql [{"query":"{a}"},{"query":"{b}"}]`,
		`POST /graphql {"operationName":"GetUser","extensions":{}}`, `POST /rpc {"method":"orders.list"}`, "POST /ajax.php action=get_posts",
		"POST /search q=mug", `POST /idx/_search {"query":{}}`, "POST /shop.Orders/ListOrders \x00\x01", "POST /trpc/user.get,post.list {}", `POST /api/items/list {"page":2}`)
	wantHolds(t, g, true,
		"POST /cart", "PUT /search", "PATCH /a", "DELETE /items/list", "GET /items/3/delete", "GET /deleteItem?id=1", "GET /a.php?action=remove", "GET /logout",
		"GET /files/delete/a.png", "GET /a?mode=delete&id=3", "GET /a?r=site/logout", "GET /a?del=3", "GET /todo/3/toggle", "GET /complete?id=3", "GET /cart/add/3", "GET /cart/clear",
		"GET /a?_method=DELETE", "GET /graphql?query=mutation{a}", "GET /__open-in-editor?file=a",
		`POST /graphql {"query":"# query\nmutation { a }"}`, `POST /graphql {"operationName":"GetA","query":"query GetA {a} mutation B {b}"}`,
		`POST /graphql [{"query":"{a}"},{"query":"mutation {b}"}]`, `POST /sql {"query":"DELETE FROM a"}`,
		`POST /rpc {"method":"getOrCreateUser"}`, `POST /rpc {"method":"list.add"}`, `POST /rpc {"method":"mailingList"}`, `POST /getUser {"action":"ban"}`,
		`POST /api/list {"name":"Groceries"}`, "POST /get-started email=a", "POST /saved/search q=a", "POST /search _method=DELETE",
		"POST /trpc/user.get,post.delete {}", "POST /items/delete action=list", "POST /budget",
		"POST /monitors url=a&method=GET", `POST /todos {"action":"Get milk"}`, `POST /list_items {"title":"a"}`, "POST /api/list {}",
		`POST /settings/search {"engine":"a"}`, `POST /queries {"name":"n","query":"{ me }"}`, "POST /listings")
}

func TestAButtonThatSavesSendsNoReads(t *testing.T) {
	g := opened(t, guard.Policy{})
	for line, want := range map[string]bool{`POST /listItem {"a":1}`: true, `POST /graphql {"query":"{a}"}`: false, "GET /items": false} {
		r := request(line)
		if r.Pressed = "Add item"; g.Holds(r) != want {
			t.Errorf("Holds(%s) = %t", line, !want)
		}
	}
}

func TestLearnsWhatTheStartPageSends(t *testing.T) {
	g := opening(t, guard.Policy{})
	wantHolds(t, g, false, `POST /rpc {"id":1,"method":"home"}`, `POST /items {"page":1}`, `POST /db {"sql":"SELECT 1"}`, "POST /poll?t=1 40")
	wantHolds(t, g, true, "POST /logout")
	g.Opened()
	wantHolds(t, g, false, `POST /rpc {"id":2,"method":"home"}`, `POST /items {"page":2}`, "POST /poll?t=2 40")
	wantHolds(t, g, true, `POST /rpc {"id":3,"method":"wipe"}`, `POST /items {"name":"new"}`, `PUT /items {"page":1}`,
		`POST /db {"sql":"DROP TABLE a"}`, `POST /poll?t=3 42["erase"]`, `POST https://api.test/items {"page":1}`)
}

func TestASaveOnLoadMayOnlyBeRepeated(t *testing.T) {
	g := opening(t, guard.Policy{})
	saves := []string{`PUT /todos {"count":X}`, `POST /state {"todos":[X]}`, `POST /note {"text":"X"}`, `POST /rpc {"method":"save","params":[X]}`,
		"POST /ajax.php act=doX", `POST /rpc {"method":"call","params":{"method":"doX"}}`, `POST /live {"components":[{"calls":[{"method":"doX"}]}]}`,
		`POST /graphql {"query":"mutation { a }","variables":{"n":X}}`}
	for _, save := range saves {
		wantHolds(t, g, false, strings.ReplaceAll(save, "X", "1"))
	}
	g.Opened()
	for _, save := range saves {
		wantHolds(t, g, false, strings.ReplaceAll(save, "X", "1"))
		wantHolds(t, g, true, strings.ReplaceAll(save, "X", "2"))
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
		if opened(t, guard.Policy{AllowRequests: []string{label}}).Holds(guard.Request{Method: "PUT", URL: u}) {
			r.Fatalf("%q does not allow %s", label, u)
		}
	})
}

func TestNoBodyMakesAWriteARead(t *testing.T) {
	g := opened(t, guard.Policy{})
	rapid.Check(t, func(r *rapid.T) {
		if line := "POST /orders " + rapid.String().Draw(r, "body"); !g.Holds(request(line)) {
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
		return guard.Control{Label: label, Method: "GET", URL: address(reference)}
	}
	strict, lenient := opened(t, guard.Policy{}), opened(t, guard.Policy{AllowWrites: true})
	for _, test := range []struct {
		control            guard.Control
		byDefault, allowed bool
	}{
		{guard.Control{Label: "Save"}, false, false},
		{guard.Control{Label: "Refund policy"}, false, false},
		{guard.Control{Label: "Mapa del sitio"}, false, false},
		{guard.Control{Label: "Del"}, true, false},
		{guard.Control{Label: "Payments"}, false, false},
		{guard.Control{Label: "Deleted items"}, false, false},
		{guard.Control{Label: "Edit", Hints: "trash"}, false, false},
		{guard.Control{Label: "Cancel", Question: "Delete this file?"}, false, false},
		{link("Ten things to know before you decide to buy a mug", "/blog/1"), false, false},
		{link("Menu", "javascript:void(0)"), false, false},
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

func TestHoldsMessage(t *testing.T) {
	g := opened(t, guard.Policy{})
	for text, want := range map[string]bool{
		"3": false, `{"type":"ping"}`: false, `[null,"7","phoenix","heartbeat",{}]`: false, `{"method":"getRows"}`: false,
		`{"type":"subscribe","payload":{"query":"subscription { a }"}}`: false,
		`{"type":"subscribe","payload":{"query":"mutation { a }"}}`:     true,
		`42["chat","hi"]`: true, `{"type":"chat","text":"ping"}`: true,
	} {
		if got := g.HoldsMessage(guard.Message{URL: address("wss://app.test/s"), Text: text, AfterInput: true}); got != want {
			t.Errorf("HoldsMessage(%s) = %t", text, got)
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
