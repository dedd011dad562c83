package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/source"
)

// Limits on reading a script or a source map.
const (
	maxSource          = 32 << 20
	maxSourceRedirects = 3
	sourcePatience     = 10 * time.Second
)

var errNotOurs = errors.New("the file is not the app's own")

// ReadSource fetches a script or source map from one of the app's own hosts, at
// the guard's pace. The page does not hear of it, and no cookie is sent.
func (r *Reader) ReadSource(ctx context.Context, address string) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, sourcePatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.context.redactor.Address(address), nil)
	if err == nil {
		err = r.awaitSourceTurn(ctx, request.URL)
	}
	if err != nil {
		return nil, nil, err
	}
	client := http.Client{Transport: AppTransport{r.browser.grid.options.Insecure},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if len(earlier) > maxSourceRedirects {
				return http.ErrUseLastResponse
			}
			return r.awaitSourceTurn(ctx, next.URL)
		}}
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxSource))
	return body, response.Header, err
}

func (r *Reader) awaitSourceTurn(ctx context.Context, u *url.URL) error {
	if !r.guard.Owns(u) || !r.guard.Judge(guard.Request{Method: http.MethodGet, URL: u}).Passes {
		return errNotOurs
	}
	select {
	case <-time.After(r.guard.Delay(u)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Markup is the top document as the server sent it. No request is made for it, so it is an error if the browser has not kept it.
func (r *Reader) Markup(ctx context.Context) (string, error) {
	active, err := r.context.windows.currentTab(ctx)
	if err != nil {
		return "", err
	}
	var ask proto.PageGetResourceContent
	r.locked(func() { ask.FrameID, ask.URL = active.top.id, active.top.url })
	ask.URL, _, _ = strings.Cut(ask.URL, "#")
	kept, err := askPage[proto.PageGetResourceContentResult](ctx, active.target, ask)
	if err != nil || kept.Base64Encoded {
		return "", err
	}
	return r.context.redactor.Text(kept.Content), nil
}

// Subject names the element that a selector of the top document leads to, as a person would. It is "" if there is none.
func (r *Reader) Subject(ctx context.Context, selector string) (string, error) {
	top, err := r.context.topProbe(ctx)
	if err != nil {
		return "", err
	}
	return run[string](ctx, top, "subjectOf", selector)
}

// Printed redacts what the app's server has printed or answered.
func (r *Reader) Printed(text string) string { return r.context.redactor.Printed(text) }

// Coverage gives, for the address of each script of the active tab, its parts that have run since the last call and those in them that have not.
func (r *Reader) Coverage(ctx context.Context) (map[string][]source.Range, error) {
	active, err := r.context.windows.currentTab(ctx)
	if err != nil {
		return nil, err
	}
	taken, err := askPage[proto.ProfilerTakePreciseCoverageResult](ctx, active.target, proto.ProfilerTakePreciseCoverage{})
	ranges := map[string][]source.Range{}
	for _, script := range taken.Result {
		for _, function := range script.Functions {
			for _, r := range function.Ranges {
				ranges[script.URL] = append(ranges[script.URL], source.Range{Start: r.StartOffset, End: r.EndOffset, HasRun: r.Count > 0})
			}
		}
	}
	return ranges, err
}
