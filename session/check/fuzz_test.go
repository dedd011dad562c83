package check

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/peruse/peruse/page"
)

// builtApp serves one script under any name, and its map.
type builtApp struct{ script, sourceMap string }

func (a builtApp) ReadSource(_ context.Context, address string) ([]byte, http.Header, error) {
	if strings.HasSuffix(address, ".map") {
		return []byte(a.sourceMap), nil, nil
	}
	return []byte(a.script + "\n//# sourceMappingURL=a.js.map"), nil, nil
}

func FuzzTrace(f *testing.F) {
	const stack = "at total (http://a.test/a.js:1:14)\nat http://a.test/a.js?v=2:2:1"
	const plain = `{"version":3,"sources":["webpack://shop/./src/cart.ts"],"sourcesContent":["a\nb"],"names":["n"],"mappings":"AACAA,SAAA;AACA"}`
	f.Add(stack, `function f(a){throw new Error("No item "+a.name)}`, plain)
	f.Add(stack, "const sum = '🙂'.total", `{"version":3,"sections":[{"offset":{"line":0,"column":2},"map":`+plain+`}]}`)
	f.Add(stack, "null.total", `{"version":3,"sections":[{"offset":{"line":0,"column":0},"url":"b.js.map"}]}`)
	f.Fuzz(func(t *testing.T, stack, script, sourceMap string) {
		traced := new(sources).trace(t.Context(), builtApp{script, sourceMap}, page.Event{Text: "TypeError: e.x is not a function", Stack: stack})
		if strings.Count(traced.stack, "\n") != strings.Count(stack, "\n") {
			t.Errorf("the frames are now:\n%s", traced.stack)
		}
	})
}
