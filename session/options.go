package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/plan"
	"github.com/peruse/peruse/session/recheck"
	"github.com/peruse/peruse/session/schema"
)

// Command chooses who leads a session.
type Command string

const (
	// Scan lets the explorer lead. A model, if there is one, follows it.
	Scan Command = "scan"
	// Run lets the model lead, or the explorer if there is no model.
	Run Command = "run"
	// Recheck only does the steps of the findings in Options.Baseline again.
	Recheck Command = journal.RecheckCommand
)

// Options describe a session. Only URL is required.
type Options struct {
	// Command is Run when empty.
	Command Command
	// URL is where to start. "localhost:3000" means http.
	URL string
	// Task and ExtraInstructions are for the model.
	Task, ExtraInstructions string
	// Instructions, Script and CheckTimeout are for Verify, as in verify.Options.
	Instructions, Script string
	CheckTimeout         time.Duration
	// Persona is the name of a built-in or Defined persona, or else words for the model.
	Persona string
	Defined []persona.Persona
	// OutputDir gets a new folder for the run; it is ./peruse_output when empty.
	OutputDir string
	// Resume, if set, is the folder of a scan to go on with, which then gets no new one.
	// Its limits count anew, and what it may do is what these options allow.
	Resume string
	// Workspace holds what is saved and downloaded, and all that may be uploaded.
	// When empty, it is a folder in the run's folder.
	Workspace string

	// Timeout bounds the whole session, pauses apart, and MaxSteps its steps; 0 is no limit.
	Timeout  time.Duration
	MaxSteps int
	// AppWait is how long an app that goes down during the run may take to come back. It is a minute when 0.
	AppWait time.Duration
	// AppHasEnded, if set, reports whether it is known not to, which ends the waiting.
	AppHasEnded func() bool
	// ServerLog, if set, marks a moment. The function that it returns gives what the app's server has printed since.
	ServerLog func() (since func() string)

	// Workers is how many browser contexts explore at once; 0 suits the machine.
	Workers int
	// Seed, unless 0, fixes the explorer's choices. It makes Workers 1 when that is 0.
	Seed int64
	// Fresh has a scan ignore the map that an earlier one has left in OutputDir. A Seed does so too.
	Fresh bool
	// Shard, unless zero, is the part of a scan to do here; other machines do the rest.
	Shard journal.Shard
	// Only keeps an explorer to the pages with these paths, in which * stands for anything.
	Only []string
	// Since is a git revision. An explorer goes first to what runs the lines in which the working folder differs from it.
	Since string
	// Spec is the path of a file of requirements in the user's own words, which a scan checks once it has explored.
	Spec string
	// Requirements, if set, are checked in place of any other work, on the app as the Sketches of an earlier scan have it.
	Requirements []Requirement
	Sketches     []journal.Sketch
	// Sketching has the journal hold a sketch of each screen. A Spec does so too.
	Sketching bool
	// Reset, if set, restores the app's data, so that a replay can start from it.
	Reset func(context.Context) error

	// Baseline, if set, is an earlier run to compare with. An explorer replays
	// those of its findings that it does not meet by itself.
	Baseline *recheck.Baseline
	// Ignore keeps findings out of the result.
	Ignore []journal.IgnoreRule

	// Planner, if set, chooses the actions in place of the explorer and the model.
	Planner plan.Planner

	// Model is nil for a session without one.
	Model *llm.Client
	// MaxModelSteps is 50 when 0.
	MaxModelSteps int
	// MaxElements caps the controls shown to the model; 0 is all.
	MaxElements int
	// MaxNudges is how often a looping model is nudged before the run is
	// stuck. It is 3 when 0, and none when negative.
	MaxNudges int
	// TextOnly shows the model no pictures.
	TextOnly bool
	// Schema, if set, is what the result's Output must fit.
	Schema *schema.Schema
	// Code has the model work by writing JavaScript, which runs in a second process
	// of this program. CellTimeout, which is 20 s when 0, is how long that may go without a browser action.
	Code        bool
	CellTimeout time.Duration

	Browser browser.Options
	// Screen is the window's size, and Touch makes it a touch screen, unless the persona has its own.
	Screen page.Size
	Touch  bool
	// Login, if set, signs the run in.
	Login *login.Profile
	// Secrets are what the task may type as {{NAME}}. No output shows them.
	Secrets map[string]string
	// StorageState is the path of a login saved by Playwright.
	StorageState string

	// AllowWrites, AllowRequests, AllowHosts and Rate are as in guard.Policy.
	AllowWrites               bool
	AllowRequests, AllowHosts []string
	Rate                      float64

	// OwnWrites lets a run that explores make records, and change and delete only those. AllowWrites includes it.
	OwnWrites bool
	// Answers say, by the id of a question, whether its fact is meant. One that is not becomes a finding.
	Answers map[string]bool

	// Confined is for a command and a task that the user did not choose. Verify then
	// holds writes to loopback too, and no task may sign out.
	Confined bool

	// Invariants are texts and elements that must always, or never, show.
	Invariants []check.Invariant

	// Checks are your own, which run after the built-in ones.
	Checks []*check.Check

	// Axe is the source of axe-core, from install.Axe. Without it, its rules do not run.
	Axe string

	// Reports are the kinds of report that the journal must hold enough for.
	Reports []string
	// Watched is for a live view. It saves more screenshots, and a task that needs a
	// held write pauses until Session.Steer answers.
	Watched bool
	// Notes go into the journal's start record.
	Notes []string
	// OnRecord, if set, gets each record once it is in the journal. It is
	// called during Session.Run, which waits for it, and calls do not overlap.
	// A resumed scan first passes on those that it has, marked as Earlier.
	OnRecord func(journal.Record)
	// Log, if set, is told why a request was held or passed, and why a suspicion was dropped.
	// Its records have the level Debug, and are redacted.
	Log *slog.Logger

	who persona.Persona
	// redactor and keeper, which is nil without a login, are shared by the members of a group.
	redactor *redact.Redactor
	keeper   *login.Keeper
	// sentAtLogin is what the keeper has let through.
	sentAtLogin *sentRoutes
	// membership is set for a member of a group.
	membership *membership
	// role is set in a group of logins.
	role *role
	// compared is set for the build that follows another's walk, and folder for the scan of that other.
	compared *CompareOptions
	folder   string
}

const explorerAlone = "No model is in use, so the explorer works alone."

const (
	defaultModelSteps = 50
	defaultNudges     = 3
	defaultOutputDir  = "peruse_output"
)

func (o *Options) fillDefaults() error {
	o.Command = cmp.Or(o.Command, Run)
	o.Log = o.redactor.Logger(cmp.Or(o.Log, slog.New(slog.DiscardHandler)))
	o.OutputDir = cmp.Or(o.OutputDir, defaultOutputDir)
	o.MaxModelSteps = cmp.Or(o.MaxModelSteps, defaultModelSteps)
	o.AppWait = cmp.Or(o.AppWait, time.Minute)
	o.MaxNudges = cmp.Or(o.MaxNudges, defaultNudges)
	o.resolvePersona()
	if err := cmp.Or(o.checkTask(), check.Validate(o.Checks)); err != nil {
		return err
	}
	switch {
	case o.Command == Recheck && o.Baseline == nil:
		return errors.New("there is nothing to recheck; set Options.Baseline")
	case o.Command == Recheck:
	case o.Command != Scan && o.Command != Run && o.Command != Verify:
		return fmt.Errorf("there is no command %q; use session.Scan, session.Run or session.Verify", o.Command)
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("%d workers cannot be run; give --workers a number from 1 to %d", o.Workers, MaxWorkers)
	case o.Shard != journal.Shard{} && (o.Shard.Index < 1 || o.Shard.Index > o.Shard.Count):
		return fmt.Errorf("there is no shard %d of %d; number them from 1 to their count", o.Shard.Index, o.Shard.Count)
	case o.Shard.Count > 1 && o.Command != Scan:
		return errors.New("only a scan can be split into shards; leave out --shard, or use `peruse scan`")
	case o.Command == Verify || o.Model != nil || o.Planner != nil || o.Requirements != nil:
	case o.Task+o.Persona == "":
		o.Notes = append(o.Notes, explorerAlone)
	case o.Command == Scan:
		o.Notes = append(o.Notes, "No model is in use, so the explorer works alone and the task and persona were not used.")
		o.Task, o.Persona = "", ""
		if o.who.NeedsModel() {
			o.who = persona.Persona{}
		}
	default:
		return fmt.Errorf("a task or persona in your own words needs a model; start one with `ollama run %s`, "+
			"name a server with --base-url, or use `peruse scan`", llm.RecommendedModel)
	}
	o.who.Screen = cmp.Or(o.who.Screen, o.Screen)
	if o.Touch {
		o.who.Input = cmp.Or(o.who.Input, page.Touch)
	}
	return nil
}

var scheme = regexp.MustCompile(`^[A-Za-z][\w+.-]*://`)

// ParseURL reads a start URL as people type it. Without a scheme, a domain name
// alone means https and anything else http.
func ParseURL(typed string) (*url.URL, error) {
	const example = "write it as http://localhost:3000"
	address := strings.TrimSpace(typed)
	if address == "" {
		return nil, errors.New("there is no URL to test; give one, as in `peruse scan localhost:3000`")
	}
	bare := !scheme.MatchString(address)
	if bare {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme == "" {
		return nil, fmt.Errorf("%q is not a URL; %s", new(redact.Redactor).Text(address), example)
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("peruse tests only http and https, not %s; "+
			"serve the app and give its address, such as http://localhost:3000", u.Scheme)
	}
	host := strings.ToLower(u.Hostname())
	isAddress := net.ParseIP(host) != nil
	if !isAddress {
		// The browser reports hosts in this form, and the scope must match them.
		host, err = idna.ToASCII(host)
	}
	port, _ := strconv.Atoi(u.Port())
	if err != nil || strings.Trim(host, "0123456789.") == "" && !isAddress ||
		host == "http" || host == "https" || u.Port() != "" && (port < 1 || port > 65535) {
		return nil, fmt.Errorf("%q has no valid host and port; %s", u.Redacted(), example)
	}
	if !isAddress {
		u.Host = strings.TrimSuffix(net.JoinHostPort(host, u.Port()), ":")
	}
	if bare && !isAddress && u.Port() == "" && strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost") {
		u.Scheme = "https"
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	if u.Path == "" {
		u.Path = "/"
	}
	return u, nil
}
