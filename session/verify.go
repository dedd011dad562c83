package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Verify holds the app against Options.Instructions, and gives a verdict.
const Verify Command = "verify"

// prepareVerification reads the instructions, so that bad ones cost no browser.
func (s *Session) prepareVerification() (err error) {
	o := &s.options
	if o.Command != Verify {
		return nil
	}
	if o.Task != "" || o.Planner != nil {
		return errors.New("a verification follows its Instructions, and takes no Task or Planner")
	}
	if err := o.refuseOtherHost(s.start); err != nil {
		return err
	}
	s.planners.verifier, err = verify.New(verify.Options{
		Instructions: o.redactor.Known(o.Instructions), Script: o.Script, Patience: o.CheckTimeout,
		Secrets: slices.Collect(maps.Keys(o.Secrets)), Model: o.Model, MaxModelSteps: o.MaxModelSteps,
	}, verificationHost{s})
	if err != nil {
		return err
	}
	o.Task, o.Notes = s.planners.verifier.Instructions(), append(o.Notes, s.planners.verifier.Notes()...)
	return nil
}

// refuseOtherHost has the user name any host but this machine twice, since verify is for apps that are thrown away.
func (o *Options) refuseOtherHost(start *url.URL) error {
	allowed, err := guard.New(guard.Policy{Start: &url.URL{Scheme: "http", Host: "localhost"}, AllowHosts: o.AllowHosts})
	if err != nil || guard.IsLoopback(start) || allowed.InScope(start) {
		return err
	}
	return fmt.Errorf("verify is for an app on this machine, and %s is not; "+
		"add --allow-host %[1]s, and --allow-writes if it may be changed", start.Host)
}

// giveVerdict records the verdict of a verification, however it ended.
func (s *Session) giveVerdict(end journal.End) error {
	if s.mode.leader != verifierLeads {
		return nil
	}
	return s.recorder.record(journal.Record{Verdict: new(s.planners.verifier.Verdict(end))})
}

// verificationHost implements verify.Host with the first worker.
type verificationHost struct{ *Session }

func (h verificationHost) Outline(ctx context.Context) (*page.Part, error) {
	outline, err := h.first.context.Outline(ctx)
	return outline, cmp.Or(h.first.context.Lost(), err) // no check may be decided on a tab that has gone
}

func (h verificationHost) Content(ctx context.Context) (*page.Content, error) {
	return h.first.context.Content(ctx, page.UsualLimits)
}

func (h verificationHost) Answers() []page.Answer { return h.first.context.Answers() }

func (h verificationHost) Agent(task string) plan.Planner { return h.planners.agentFor(task) }

func (h verificationHost) Record(ctx context.Context, check journal.Check) (err error) {
	if check.Outcome != journal.OutcomePending {
		check.Screenshot, err = (&stepPictures{camera: &h.first.camera, step: h.first.last}).Step(ctx)
	}
	return errors.Join(err, h.recorder.record(journal.Record{Check: &check}))
}
