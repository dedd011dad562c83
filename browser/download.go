package browser

import (
	"context"
	"net/http"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// isDownloadRequest spots what a link with the download attribute sends. No
// page sees that request, so only interception can learn how it is answered.
func isDownloadRequest(event *proto.FetchRequestPaused) bool {
	return event.ResourceType == proto.NetworkResourceTypeDocument && event.NetworkID == ""
}

// awaitDownloadTurn keeps the contexts of a browser from downloading by a link at once. While one
// such request is under way, Chromium sends the next without interception, and so past the guard.
func (a *actor) awaitDownloadTurn(ctx context.Context) error {
	select {
	case a.browser.downloadTurn <- struct{}{}:
		a.hasDownloadTurn = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *actor) endDownloadTurn() {
	if a.hasDownloadTurn {
		<-a.browser.downloadTurn
	}
}

// mayDownload reports whether the answer to a request must be seen, since it may be a file.
func (n *network) mayDownload(event *proto.FetchRequestPaused) bool {
	return isDownloadRequest(event) || n.context.files.save != nil && event.ResourceType == proto.NetworkResourceTypeDocument
}

func isAnswer(event *proto.FetchRequestPaused) bool {
	return event.ResponseStatusCode != nil || event.ResponseErrorReason != ""
}

func (n *network) downloadAnswered(sender *frame, event *proto.FetchRequestPaused) {
	if n.context.files.save != nil && isFile(sender, event) {
		n.context.files.receive(sender, event)
		return
	}
	n.browser.release(event)
	u, err := parseSentURL(event.Request.URL)
	if err != nil || !isDownloadRequest(event) {
		return
	}
	failure := Event{Method: event.Request.Method, URL: withoutCredentials(event.Request.URL),
		Resource: string(event.ResourceType), ThirdParty: !n.guard.Owns(u)}
	switch {
	case event.ResponseStatusCode == nil:
		failure.Kind, failure.Text = RequestFailed, "the download failed: "+string(event.ResponseErrorReason)
	case *event.ResponseStatusCode >= http.StatusBadRequest:
		failure.Kind, failure.Status = HTTPError, *event.ResponseStatusCode
	default:
		return
	}
	failure.Induced = failure.ThirdParty || failure.Status == http.StatusTooManyRequests
	n.context.record(sender.tab, failure)
	n.failedDownload, n.context.settler.expected = event.Request.URL, time.Time{}
}

func (b *Browser) downloading(event *proto.BrowserDownloadWillBegin) {
	f := b.frames[event.FrameID]
	if f == nil || f.context == nil {
		return
	}
	c := f.context
	// The browser announces a download that has failed like any other.
	switch {
	case event.URL == c.network.failedDownload:
	case c.files.save != nil:
		c.files.announce(f, event)
	default:
		c.record(f.tab, Event{Kind: Download, URL: event.URL, Text: event.SuggestedFilename})
	}
	c.network.failedDownload = ""
	c.gate.stopped(f, intact)
	c.wake()
}
