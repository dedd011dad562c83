package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
)

// openStartPage loads the start URL, and fails if there is no app to explore there.
func (s *Session) openStartPage(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go s.failIfSilent(ctx, cancel)

	const mostTries = 3
	s.first.isPictured = true
	for tries := 1; ; tries++ {
		s.opening, err = s.first.perform(ctx, page.Action{Kind: page.Navigate, Text: s.start.String()})
		lost := s.first.context.Lost()
		isThrottled := err == nil && slices.ContainsFunc(s.opening.Events, page.Event.IsThrottled)
		if err = cmp.Or(lost, err); lost == nil && !isThrottled || tries == mostTries {
			break
		}
		if err = s.first.startAfresh(ctx); err != nil {
			break
		}
	}
	s.guard.Opened()
	if err != nil {
		return err
	}
	return s.startProblem()
}

// failIfSilent tells a host that ignores connections from an app that is slow
// to build its first page, for which the browser waits much longer.
func (s *Session) failIfSilent(ctx context.Context, fail context.CancelCauseFunc) {
	const patience = 8 * time.Second
	if failure, failed := errors.AsType[net.Error](s.outage.dial(ctx, patience)); failed && failure.Timeout() {
		fail(fmt.Errorf("%s does not answer; check the address, and that this machine can reach it", s.start.Host))
	}
}

// dial connects to the app's port and leaves. It does nothing where the browser takes another way there.
func (o *outage) dial(ctx context.Context, patience time.Duration) error {
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: o.session.start}); proxy != nil || o.session.options.Browser.Remotes() > 0 {
		return nil
	}
	dialer := net.Dialer{Timeout: patience}
	connection, err := dialer.DialContext(ctx, "tcp",
		net.JoinHostPort(o.session.start.Hostname(), cmp.Or(o.session.start.Port(), o.session.start.Scheme)))
	if err != nil {
		return err
	}
	return connection.Close()
}

func (s *Session) startProblem() error {
	o := s.opening
	if len(o.Page.Controls) > 0 {
		s.noteLoginWall()
		return nil
	}
	for _, event := range o.Events {
		if event.Kind == page.Flood {
			return fmt.Errorf("cannot test %s: %s; fix that, or start on another page", s.start, event.Text)
		}
		if u, err := url.Parse(event.URL); err == nil && event.Kind == page.OutOfScope {
			return fmt.Errorf("%s leads to %s, which is outside the scope; start there, add --allow-host %s, or sign in with --session-profile",
				s.start, event.URL, u.Host)
		}
	}
	switch status := o.Page.Status; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || strings.Contains(o.Result, "INVALID_AUTH"):
		return fmt.Errorf("%s asks for a login; pass one with --session-profile or --storage-state, or as http://USER:PASSWORD@%s",
			s.start, s.start.Host)
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%s answers 429 Too Many Requests each time; wait, or raise its limit for this machine, and run again", s.start)
	case status >= http.StatusBadRequest:
		return fmt.Errorf("%s answers %d %s; check the path, and that the app has started properly", s.start, status, http.StatusText(status))
	case o.Failed:
		return fmt.Errorf("cannot open %s: %s; %s", s.start, o.Result, adviceFor(o.Result))
	case o.Page.Text == "" && len(o.Events) == 0:
		return fmt.Errorf("%s shows no text and nothing to operate; check that it is the app's address, and that the app has been built", s.start)
	}
	return nil
}

// noteLoginWall says so when the start page is only a way in.
func (s *Session) noteLoginWall() {
	o := &s.options
	stopped := slices.ContainsFunc(s.opening.Events, func(e page.Event) bool { return e.Kind == page.OutOfScope })
	isWall := login.IsWall(s.opening.Page)
	// A task may well be about the sign-in page.
	s.walled = isWall && (s.mode.explores || s.mode.leader == recheckerLeads)
	switch stale := o.keeper != nil && o.keeper.Stale() && o.Login.StorageState != ""; {
	case stale:
		o.Notes = append(o.Notes,
			"The start page asks for a login although --storage-state was given, so that login may have expired. Save it again.")
	case stopped:
		o.Notes = append(o.Notes, "The start page tried to leave the scope, perhaps to sign in. "+
			"Sign in with --session-profile or --storage-state, or add the host with --allow-host.")
	case s.walled:
		o.Notes = append(o.Notes,
			"The start page asks for a login, so what lies behind it is not tested. Sign in with --session-profile or --storage-state.")
	}
}

func (s *Session) describeLogin(start *journal.Start) {
	start.Walled, start.Secrets = s.walled, slices.Sorted(maps.Keys(s.options.Secrets))
	if keeper := s.options.keeper; keeper != nil && !keeper.Stale() {
		start.Login, start.SignIn = cmp.Or(s.options.Login.Name, "storage state"), keeper.Recipe()
	}
}

func adviceFor(failure string) string {
	for _, known := range []struct{ cause, advice string }{
		{"CONNECTION_REFUSED", "start the app, or check the port"},
		{"NAME_", "check the host's name"},
		{"UNSAFE_PORT", "browsers refuse this port, so serve the app on another"},
		{"SSL_PROTOCOL", "try http:// in place of https://"},
		{"CERT_", "the certificate is not trusted, so install it, or pass --insecure"},
		{"ABORTED", "the address gives a download or no content, so give that of a page"},
	} {
		if strings.Contains(failure, known.cause) {
			return known.advice
		}
	}
	return "check that the app opens in your own browser"
}
