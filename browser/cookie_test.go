package browser_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/sitetest"
)

func TestAPartitionedCookieKeepsItsKey(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{"/": `<a href=/>Home</a><script>document.write("[", document.cookie, "]")</script>`})
	site.Handle("/renew", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "look=new; Path=/; Secure; Partitioned")
		http.Redirect(w, r, "/", http.StatusFound)
	})
	const saved = `"partitionKey":"http://127.0.0.1","_crHasCrossSiteAncestor":false`
	for _, key := range []string{saved, `"partitionKey":{"topLevelSite":"http://127.0.0.1","hasCrossSiteAncestor":false}`} {
		state, err := readState(t, `{"cookies":[{"name":"look","value":"old","domain":"127.0.0.1","path":"/","secure":true,`+key+`}]}`)
		if err != nil {
			t.Fatal(err)
		}
		d := openWith(t, site, guard.Policy{}, state)
		d.wantText("[look=old]")
		d.goTo(site.URL + "/renew")
		d.wantText("[look=new]")
		now, err := d.context.State(t.Context())
		if written, _ := json.Marshal(now.Cookies); err != nil || len(now.Cookies) != 1 || !strings.Contains(string(written), saved) {
			t.Errorf("saved %s, %v", written, err)
		}
	}
}
