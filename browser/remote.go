package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
)

// dialBrowser connects to a browser that is already running.
func dialBrowser(ctx context.Context, address string) (transport, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("--cdp-url is not a URL; write it as http://localhost:9222 or ws://HOST/PATH")
	}
	if !strings.HasPrefix(u.Scheme, "ws") {
		address, err = socketOf(ctx, u)
	}
	socket := &cdp.WebSocket{}
	if err == nil {
		err = socket.Connect(ctx, address, nil)
	}
	if err != nil {
		// The rest of the URL may hold a token.
		return nil, fmt.Errorf("no browser answers at %s; start one with --remote-debugging-port, or leave out --cdp-url", u.Host)
	}
	return socket, nil
}

func socketOf(ctx context.Context, base *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	err = json.NewDecoder(response.Body).Decode(&version)
	return version.Socket, err
}
