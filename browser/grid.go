package browser

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

// Remotes counts the browsers that are named or rented. It is 0 if Launch starts one.
func (o Options) Remotes() int {
	if o.Rent != nil {
		return len(o.remotes()) + 1
	}
	return len(o.remotes())
}

// remotes keeps an address that is given twice, since a grid starts a browser for each connection.
func (o Options) remotes() (remotes []Remote) {
	for _, address := range slices.Concat([]string{o.CDPURL}, o.CDPURLs) {
		if address != "" {
			remotes = append(remotes, Remote{CDPURL: address})
		}
	}
	return remotes
}

// grid is the browsers of one Launch, which is most often a single one. They
// share a lock, so that a login's cookies change in all of them at once.
type grid struct {
	mu       sync.Mutex
	options  Options
	releases []func() error
	close    func() error

	// mending is held while browsers are replaced or closed. To change browsers and losses takes mu as well.
	mending  sync.Mutex
	browsers []*Browser
	losses   []string
	revivals *rate.Limiter
	// failure is why there will be no more contexts.
	failure error

	// waits are the latest of all contexts. mu guards them.
	waits []serverWait
}

func newGrid(options Options) *grid {
	g := &grid{options: options, revivals: rate.NewLimiter(rate.Every(revivalEvery), mostRevivals)}
	g.close = sync.OnceValue(g.shutDown)
	return g
}

func (g *grid) add() *Browser {
	b := g.newBrowser()
	g.browsers = append(g.browsers, b)
	return b
}

func (g *grid) newBrowser() *Browser {
	b := &Browser{
		grid: g, mu: &g.mu, downloadTurn: make(chan struct{}, 1),
		contexts:       map[proto.BrowserBrowserContextID]*Context{},
		targets:        map[proto.TargetSessionID]*target{},
		frames:         map[proto.PageFrameID]*frame{},
		strangers:      map[proto.PageFrameID]bool{},
		hoverRules:     hoverRules{},
		refreshes:      map[proto.FetchRequestID]chan<- *proto.FetchRequestPaused{},
		awaitedAnswers: map[proto.FetchRequestID]awaitedAnswer{},
	}
	b.shutDown = sync.OnceValue(b.end)
	return b
}

func (g *grid) connect(ctx context.Context, remotes []Remote) error {
	connecting, ctx := errgroup.WithContext(ctx)
	for _, remote := range remotes {
		b := g.add()
		if remote.Release != nil {
			g.releases = append(g.releases, remote.Release)
		}
		connecting.Go(func() error { return b.connect(ctx, remote) })
	}
	return connecting.Wait()
}

func (b *Browser) connect(ctx context.Context, remote Remote) error {
	b.remote = &remote
	link, err := remote.dial(ctx)
	if err != nil {
		return err
	}
	if err := b.attach(ctx, link); err != nil || !remote.LendsCookies {
		return err
	}
	jar, err := call[struct{ Cookies []StoredCookie }](ctx, b.root, proto.StorageGetCookies{})
	b.lent = jar.Cookies
	return err
}

func (g *grid) shutDown() error {
	g.mending.Lock()
	defer g.mending.Unlock()
	g.failure = ErrClosed
	errs := make([]error, len(g.browsers))
	var closing sync.WaitGroup
	for i, b := range g.browsers {
		closing.Go(func() { errs[i] = b.shutDown() })
	}
	closing.Wait()
	for _, release := range g.releases {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}

// NewContext opens a context with one blank tab, in the browser that has the fewest.
// Browsers that are lost are passed over, and the last is started or connected again.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	for {
		if err := b.grid.mend(ctx); err != nil {
			return nil, err
		}
		if opened, err := b.openInIdlest(ctx, options); !errors.Is(err, ErrClosed) {
			return opened, err
		}
	}
}

func (b *Browser) openInIdlest(ctx context.Context, options ContextOptions) (*Context, error) {
	b.mu.Lock()
	idlest := slices.MinFunc(b.grid.browsers, func(x, y *Browser) int {
		return cmp.Or(len(x.contexts)+x.opening-len(y.contexts)-y.opening, x.opened-y.opened)
	})
	idlest.opening++
	idlest.opened++
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		idlest.opening--
	}()
	return idlest.newContext(ctx, options)
}

// borrowCookies gives a new context those that its browser lends.
func (a *account) borrowCookies(ctx context.Context) error {
	lent := a.browser.lent
	if len(lent) == 0 {
		return nil
	}
	for _, cookie := range lent {
		if cookie.isToken() && a.guard.Owns(&url.URL{Scheme: "https", Host: strings.TrimPrefix(cookie.Domain, ".")}) {
			a.context.redactor.AddToken(cookie.Value)
		}
	}
	return a.browser.root.do(ctx, a.setCookies(lent...))
}
