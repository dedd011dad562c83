package browser

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/redact"
)

// StoredCookie is one cookie. Expires is in Unix seconds, or -1 for a session cookie.
type StoredCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site of a partitioned cookie. HasCrossSiteAncestor counts as true if it is nil.
	PartitionKey         string `json:"partitionKey,omitempty"`
	HasCrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// UnmarshalJSON takes the partition as Playwright saves it, or as the object that the browser gives.
func (c *StoredCookie) UnmarshalJSON(data []byte) error {
	type plain StoredCookie
	read := struct {
		*plain
		Partition json.RawMessage `json:"partitionKey"`
	}{plain: (*plain)(c)}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	var key proto.NetworkCookiePartitionKey
	if json.Unmarshal(read.Partition, &c.PartitionKey) != nil && json.Unmarshal(read.Partition, &key) == nil {
		c.PartitionKey, c.HasCrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
	}
	return nil
}

func (c StoredCookie) partition() proto.NetworkCookiePartitionKey {
	return proto.NetworkCookiePartitionKey{
		TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.HasCrossSiteAncestor == nil || *c.HasCrossSiteAncestor,
	}
}

var (
	credentialName = regexp.MustCompile(`(?i)sess|sid$|auth|token|jwt|login|remember|identity|access|refresh`)
	// A form's token must match its own page's cookie, and a flash is for one page.
	perPageName = regexp.MustCompile(`(?i)[cx]srf|forgery|flash|nonce|state|verifier|redirect|correlation`)
)

// isCredential reports whether the cookie is likely to say who is signed in.
func (c StoredCookie) isCredential() bool {
	return (c.HTTPOnly || credentialName.MatchString(c.Name)) && !perPageName.MatchString(c.Name)
}

func (c StoredCookie) isToken() bool {
	return (c.HTTPOnly || credentialName.MatchString(c.Name)) && isTokenValue(c.Value)
}

// isTokenValue leaves out values such as "true" and "en-US", which a page may well show.
func isTokenValue(value string) bool {
	const long = 16
	return redact.LooksRandom(value) || len(value) >= long && !strings.ContainsAny(value, " @/")
}

func (c StoredCookie) isSame(other StoredCookie) bool {
	return c.Name == other.Name && c.Domain == other.Domain && c.Path == other.Path && c.partition() == other.partition()
}

func (c StoredCookie) covers(host string) bool {
	return strings.HasSuffix("."+host, "."+strings.TrimPrefix(c.Domain, "."))
}

func (c StoredCookie) renewedBy(set *http.Cookie) StoredCookie {
	c.Value, c.Expires = set.Value, -1
	if set.Quoted {
		c.Value = `"` + set.Value + `"`
	}
	if set.MaxAge > 0 {
		c.Expires = float64(time.Now().Unix() + int64(set.MaxAge))
	} else if !set.Expires.IsZero() {
		c.Expires = float64(set.Expires.Unix())
	}
	return c
}

func (a *account) setCookies(cookies ...StoredCookie) proto.Request {
	params := make([]*proto.NetworkCookieParam, len(cookies))
	for i, cookie := range cookies {
		params[i] = &proto.NetworkCookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, HTTPOnly: cookie.HTTPOnly,
			Secure: cookie.Secure, SameSite: proto.NetworkCookieSameSite(cookie.SameSite), Expires: proto.TimeSinceEpoch(max(0, cookie.Expires)),
		}
		if cookie.PartitionKey != "" {
			params[i].PartitionKey = new(cookie.partition())
		}
	}
	return proto.StorageSetCookies{Cookies: params, BrowserContextID: a.context.id}
}

func (a *account) cookies(ctx context.Context) ([]StoredCookie, error) {
	jar, err := call[struct{ Cookies []StoredCookie }](ctx, a.browser.root, proto.StorageGetCookies{BrowserContextID: a.context.id})
	return jar.Cookies, err
}
