// Package browser drives Chromium: it launches one process, opens isolated
// contexts in it, observes and operates their pages, and enforces the guard on
// everything that they send.
package browser

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/browser/install"
)

// Options choose the browser.
type Options struct {
	// Path is the program. When empty, one is looked for.
	Path string
	// CDPURL names a running browser to use instead of starting one.
	CDPURL string
	// CDPURLs name more of them. Contexts are spread over all.
	CDPURLs []string
	// Rent, if set, gets a browser from a service instead of starting one.
	Rent func(context.Context) (Remote, error)
	// Visible shows the browser's windows.
	Visible bool
	// NoSandbox starts the browser without its sandbox, as it always is for root.
	NoSandbox bool
	// Insecure accepts any certificate. Without it, a browser that is started does so only on loopback.
	Insecure bool
}

const launchTimeout = 30 * time.Second

// Browser is one browser process, and the way to any others that were named
// with it. It is safe for concurrent use.
type Browser struct {
	root endpoint
	// process is nil for a browser that we did not start.
	process *process
	// remote is nil for one that we did.
	remote *Remote
	grid   *grid
	// shutDown may be called more than once.
	shutDown func() error
	// lent are the cookies that each context starts with.
	lent []StoredCookie
	// downloadTurn is full while an action downloads by a link.
	downloadTurn chan struct{}

	// mu guards all that events change, in the contexts too. A grid has one for all its browsers.
	mu *sync.Mutex
	// opening counts the contexts that are being made, and opened all so far.
	opening, opened int
	// strangers are frames of the user's own tabs, whose requests need not wait to be claimed.
	strangers map[proto.PageFrameID]bool

	contexts map[proto.BrowserBrowserContextID]*Context
	targets  map[proto.TargetSessionID]*target
	// frames also has an entry for each worker, by its target's id, since a
	// paused request names its sender by no more than that.
	frames     map[proto.PageFrameID]*frame
	hoverRules hoverRules
	// refreshes holds the token refreshes that wait for their answers.
	refreshes      map[proto.FetchRequestID]chan<- *proto.FetchRequestPaused
	awaitedAnswers map[proto.FetchRequestID]awaitedAnswer
}

// Launch starts a browser, or connects to those named. Its errors are fit to
// show to the user.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	b, err := launch(ctx, options)
	if options.Path == "" && errors.Is(err, errNoSandbox) {
		return launchAnother(ctx, options, err)
	}
	return b, err
}

func launch(ctx context.Context, options Options) (*Browser, error) {
	remotes := options.remotes()
	if options.Rent != nil {
		rented, err := options.Rent(ctx)
		if err != nil {
			return nil, err
		}
		remotes = append(remotes, rented)
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	g := newGrid(options)
	var err error
	if len(remotes) > 0 {
		err = g.connect(ctx, remotes)
	} else {
		err = g.add().start(ctx, options)
	}
	if err != nil {
		_ = g.close()
		return nil, err
	}
	return g.browsers[0], nil
}

func (b *Browser) start(ctx context.Context, options Options) (err error) {
	if options.Path == "" {
		if options.Path, err = install.Find(!options.Visible); err != nil {
			return err
		}
	}
	if b.process, err = startProcess(options); err != nil {
		return err
	}
	if err = b.attach(ctx, b.process.pipe); err != nil && !errors.Is(context.Cause(ctx), context.Canceled) {
		_ = b.shutDown()
		return b.process.startFailure()
	}
	if err == nil {
		go b.process.watch(b.root.conn.alive)
	}
	return err
}

func (b *Browser) attach(ctx context.Context, link transport) error {
	b.mu.Lock()
	b.root = endpoint{conn: connect(link, b.eventHandler())}
	b.mu.Unlock()
	b.root.send(watchKills())
	// Interception on the browser itself, before any page exists, is the only
	// kind that sees workers, popups and the last requests of a closing tab.
	return b.root.do(ctx, proto.FetchEnable{}, autoAttach())
}

// Close ends the browser and removes its profile. Of a browser that it did not
// start, it closes only its own contexts.
func (b *Browser) Close() error { return b.grid.close() }

func (b *Browser) end() error {
	if b.root.conn == nil {
		return nil
	}
	var err error
	if b.process != nil {
		err = b.process.stop()
	} else {
		for _, c := range b.openContexts() {
			if err = c.Close(); err != nil {
				break // the others go with the connection
			}
		}
	}
	if closing := b.root.conn.Close(); !errors.Is(closing, os.ErrClosed) {
		err = errors.Join(err, closing)
	}
	<-b.root.conn.alive.Done()
	return err
}

func (b *Browser) openContexts() []*Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	contexts := make([]*Context, 0, len(b.contexts))
	for _, c := range b.contexts {
		contexts = append(contexts, c)
	}
	return contexts
}
