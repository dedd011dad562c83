package source_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/internal/source"
)

const python = `Traceback (most recent call last):
  File "/srv/venv/lib/python3.12/site-packages/flask/app.py", line 880, in dispatch
    rv = self.dispatch_request()
         ^^^^^^^^^^^^^^^^^^^^^^^
  File "/srv/shop/views.py", line 4, in order
    return total(cart)
  File "/srv/shop/money.py", line 2, in total
    return Decimal(cart.sum)
           ^^^^^^^^^^^^^^^^^
  File "/usr/lib/python3.12/decimal.py", line 9, in __new__
    raise InvalidOperation
  File "<frozen abc>", line 1, in check
decimal.InvalidOperation: no number`

var tracebacks = map[string]string{
	"/srv/shop/money.py:2 total": python,
	"/srv/shop/views.py:7 order": "/v/site-packages/django/core/base.py, line 55, in inner\n55. x()\nLocal vars\n/srv/shop/views.py, line 7, in order\n7. y()",
	"/app/routes/(shop)/cart.js:12 Object.sum [as get]": "TypeError: x\n    at parse (/app/node_modules/qs/parse.js:3:9)\n    at node:internal/a:1:2\n" +
		"    at Object.sum [as get] (file:///app/routes/(shop)/cart.js:12:5)\n    at /app/server.js:3:1",
	`C:\app\cart.mjs:3 `: `Error: x at C:\app\cart.mjs:3:1 at Layer.handle (C:\app\node_modules\express\layer.js:95:5)`,
	"/src/shop/cart.go:31 main.(*Cart).total": "http: panic serving: index out of range\ngoroutine 6 [running]:\nmain.recoverer.func1()\n\t/src/shop/log.go:9 +0x1\n" +
		"panic({0x6a, 0xc0})\n\t/usr/local/go/src/runtime/panic.go:792 +0x132\ngithub.com/a/b.Get(0x1)\n\t/go/pkg/mod/github.com/a/b@v1.2.0/b.go:4 +0x2\n" +
		"main.(*Cart).total(...)\n\t/src/shop/cart.go:31\nnet/http.HandlerFunc.ServeHTTP(0x0?)\n\t/usr/local/go/src/net/http/server.go:2294 +0x29",
	"app/models/cart.rb:8 Cart#total": "NoMethodError:\nactiverecord (7.1.2) lib/active_record/core.rb:253:in `find'\n/usr/gems/x/lib/a.rb:1:in `b'\napp/models/cart.rb:8:in 'Cart#total'",
	"/var/www/src/Cart.php:19 ":       "Fatal error: Uncaught TypeError in /var/www/vendor/a/B.php:7\nStack trace:\n#0 /var/www/src/Cart.php(19): B->sum()\n#1 {main}",
	"/var/www/index.php:3 ":           "Warning: Undefined variable $a in /var/www/index.php on line 3",
	"Price.java:5 com.shop.Price.of": "ServletException: failed\n\tat com.shop.Filter.run(Filter.java:2)\nCaused by: NumberFormatException\n" +
		"\tat java.base/java.lang.Integer.parseInt(Integer.java:652)\n\tat com.shop.Price.of(Price.java:5) ~[classes/:na]\n\tat org.apache.Valve.go(Valve.java:1)",
	`C:\My Shop\Cart.cs:44 Shop.Cart.Total`: "System.InvalidOperationException: empty\n   at System.Linq.Enumerable.First(IEnumerable s) in /_/src/First.cs:line 3\n" +
		`   at Shop.Cart.Total(Int32 id) in C:\My Shop\Cart.cs:line 44`,
}

func TestATracebackLeadsToTheAppsOwnFrame(t *testing.T) {
	for want, text := range tracebacks {
		for _, text := range []string{text, source.WithoutLibraries(text), strings.ReplaceAll(text, "\n", "\r\n")} {
			if own, _ := source.OwnFrame(text); fmt.Sprintf("%s:%d %s", own.File, own.Line, own.Function) != want {
				t.Errorf("got %+v, want %s, of:\n%s", own, want, text)
			}
		}
	}
	for _, text := range []string{"", "We meet at 10:30:00 in main.go", "Error\n    at x (/a/node_modules/b.js:1:2)", "2024/01/02 main.go:12: listening"} {
		if own, found := source.OwnFrame(text); found {
			t.Errorf("%q leads to %+v", text, own)
		}
	}
}

func TestLibrariesAreFoldedOutOfATraceback(t *testing.T) {
	got := source.WithoutLibraries(python)
	if strings.Count(got, "…") != 2 || strings.Contains(got, "dispatch") || strings.Count(got, "^\n") != 1 || !strings.HasSuffix(got, "no number") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnyTextCanBeReadForATraceback(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(python)).Draw(t, "at")
		text := python[:at] + inerttest.Text().Draw(t, "text") + python[at:]
		if own, found := source.OwnFrame(text); found && !strings.Contains(source.WithoutLibraries(text), own.File) {
			t.Errorf("%+v was folded away", own)
		}
	})
}

func TestOnlyTheProjectsOwnCodeIsLocated(t *testing.T) {
	project := fstest.MapFS{"shop/money.py": {Data: []byte("def total(cart):\r\n    return cart.sum\r\n")}, "index.js": {Data: []byte("a")}, ".env": {Data: []byte("A=1")}}
	for frame, want := range map[source.Frame]string{
		{File: "/srv/shop/money.py", Line: 2, Code: "return cart.sum"}: "shop/money.py",
		{File: `C:\x\shop\money.py`, Line: 1}:                          "shop/money.py",
		{File: "index.js", Line: 1}:                                    "index.js",
		{File: "/srv/shop/money.py", Line: 2, Code: "return 0"}:        "",
		{File: "/srv/shop/money.py", Line: 9}:                          "",
		{File: "/other/index.js", Line: 1}:                             "",
		{File: ".env", Line: 1}:                                        "",
	} {
		if got, _ := source.Locate(project, frame); got != want {
			t.Errorf("%+v is located at %q, want %q", frame, got, want)
		}
	}
}
