//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/websocket"

	"github.com/peruse/peruse/bench/peer"
)

// watcher hears which functions run, in every context, frame and worker of the
// browser that a tool starts. It has a DevTools connection of its own.
type watcher struct {
	// browser is the program that the tool must start.
	browser string
	// address is that of its debugging port.
	address string
	// ran counts the functions so far.
	ran atomic.Int64
}

func newWatcher(chromium, dir string) (*watcher, error) {
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	w := &watcher{address: "http://" + free.Addr().String()}
	if err := free.Close(); err != nil {
		return w, err
	}
	w.browser, err = peer.ConfineBrowser(chromium, dir,
		fmt.Sprint("--remote-debugging-port=", free.Addr().(*net.TCPAddr).Port), "--remote-allow-origins="+w.address)
	return w, err
}

// watch returns, once ctx has ended, how long after began each function first ran, in that order.
// It tells linked of the links that pages show.
func (w *watcher) watch(ctx context.Context, began time.Time, linked func(page string, links []string)) (firsts []time.Duration) {
	seen := map[int]bool{}
	hear := func(payload string) {
		if lines := strings.Split(payload, "\n"); len(lines) > 1 {
			linked(lines[0], lines[1:])
			return
		}
		for field := range strings.SplitSeq(payload, ",") {
			if number, err := strconv.Atoi(field); err == nil && !seen[number] {
				seen[number], firsts = true, append(firsts, time.Since(began))
				w.ran.Add(1)
			}
		}
	}
	// The browser is not there at first, and a tool may start another.
	for ctx.Err() == nil {
		if socket, err := w.connect(ctx); err == nil {
			stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
			listen(socket, hear)
			stop()
			_ = socket.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	return firsts
}

func (w *watcher) connect(ctx context.Context) (*websocket.Conn, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.address+"/json/version", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var version struct{ WebSocketDebuggerURL string }
	if err := json.NewDecoder(response.Body).Decode(&version); err != nil {
		return nil, err
	}
	return websocket.Dial(version.WebSocketDebuggerURL, "", w.address)
}

// listen attaches to every target without holding it up, until the socket closes.
func listen(socket *websocket.Conn, hear func(payload string)) {
	const attach = `{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true}`
	sent := 0
	send := func(session, method, params string) {
		sent++
		_ = websocket.JSON.Send(socket, struct { // a broken socket ends the loop below
			ID      int             `json:"id"`
			Session string          `json:"sessionId,omitempty"`
			Method  string          `json:"method"`
			Params  json.RawMessage `json:"params"`
		}{sent, session, method, json.RawMessage(params)})
	}
	send("", "Target.setAutoAttach", attach)
	for {
		var event struct {
			Method string
			Params struct{ SessionID, Payload string }
		}
		if websocket.JSON.Receive(socket, &event) != nil {
			return
		}
		switch session := event.Params.SessionID; event.Method {
		case "Target.attachedToTarget":
			send(session, "Runtime.addBinding", `{"name": "__reachReport"}`)
			send(session, "Runtime.enable", `{}`)
			send(session, "Target.setAutoAttach", attach)
		case "Runtime.bindingCalled":
			hear(event.Params.Payload)
		}
	}
}
