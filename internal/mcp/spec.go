package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/spec"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const (
	// longestMap is about 3,000 tokens.
	longestMap       = 11000
	mostRequirements = 60
)

// charted is what the server knows of one app's screens.
type charted struct {
	// scanned is from the latest scan, and shown has the numbers that the assistant was last given.
	scanned, shown spec.Map
}

// chartOf must be called with mu held.
func (s *server) chartOf(address string) *charted {
	if u, err := url.Parse(address); err == nil {
		address = u.Host
	}
	if s.charts[address] == nil {
		s.charts[address] = &charted{}
	}
	return s.charts[address]
}

func (s *server) noteScan(run *journal.Run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if run.Start.Command == string(session.Scan) { // even with no sketches, since the app may have changed
		s.chartOf(run.Start.URL).scanned = run.Spec.Sketches
	}
}

// screensOf gives the map whose numbers the assistant has, which with isShown becomes that of the latest scan.
func (s *server) screensOf(address string, isShown bool) spec.Map {
	s.mu.Lock()
	defer s.mu.Unlock()
	chart := s.chartOf(address)
	if isShown || chart.shown == nil {
		chart.shown = chart.scanned
	}
	return chart.shown
}

func (s *server) appMap(ctx context.Context, request *sdk.CallToolRequest, call mapCall) (*sdk.CallToolResult, any, error) {
	settings, err := s.exploring(config.Scan, call.target, limit{}, aim{})
	if err != nil {
		return nil, nil, err
	}
	var parts []string
	screens := s.screensOf(settings.URL, call.Screen == 0 && call.Offset == 0)
	if screens == nil {
		settings.AllowWrites, settings.OwnWrites, settings.NoModel = false, false, true
		_, scanned, err := s.carryOut(ctx, request, session.Scan, settings, session.Build{})
		if err != nil {
			return nil, nil, err
		}
		parts, screens = []string{scanned.text()}, s.screensOf(settings.URL, true)
	}
	text, next := screens.Text(int(min(call.Offset, uint(len(screens)))), longestMap)
	switch screen, isKnown := screens.Screen(call.Screen); {
	case len(screens) == 0:
		return nil, nil, errors.New(strings.Join(append(parts, "The scan met no screen of the app; see to its cause, and call map again."), "\n"))
	case isKnown:
		text, next = spec.Describe(screen), 0
	case call.Screen != 0:
		return nil, nil, fmt.Errorf("the map has no screen %d; leave out screen to list them", call.Screen)
	default:
		parts = append(parts, "Each screen has its [number] and the steps that lead to it. What an earlier one has told is left out.")
	}
	parts = append(parts, agent.Fence(strings.TrimSpace(text)))
	if next > 0 {
		parts = append(parts, fmt.Sprintf("There are %d more: call map with offset %d.", len(screens)-next, next))
	}
	return textResult(strings.Join(append(parts, caution), "\n")), nil, nil
}

func (s *server) check(ctx context.Context, request *sdk.CallToolRequest, call checkCall) (*sdk.CallToolResult, *summary, error) {
	if n := len(call.Requirements); n == 0 || n > mostRequirements {
		return nil, nil, fmt.Errorf("a call takes 1 to %d requirements, each with its text and steps", mostRequirements)
	}
	var requirements []session.Requirement
	for i, r := range call.Requirements {
		if strings.TrimSpace(r.Text) == "" {
			return nil, nil, fmt.Errorf("requirement %d has no text; say what the app must do", i+1)
		}
		requirements = append(requirements, session.Requirement{Text: line(r.Text, longLine), Steps: r.Steps, Screen: r.Screen, Missing: r.Missing})
	}
	settings, err := s.settingsFor(config.MCP, call.target, call.limit)
	if err != nil {
		return nil, nil, err
	}
	settings.NoModel, settings.NoAxe, settings.Report.Kinds = true, true, []string{journal.BugsReport}
	settings.Task, settings.Baseline, settings.Shard = "", nil, journal.Shard{}
	return s.carryOutWith(ctx, request, session.Run, settings, session.Build{}, func(options *session.Options) {
		options.Requirements, options.Sketches = requirements, s.screensOf(settings.URL, false)
	})
}

type required struct {
	N        int                      `json:"n"`
	Text     string                   `json:"text"`
	State    journal.RequirementState `json:"state" jsonschema:"met, broken or undecided"`
	Evidence string                   `json:"evidence"`
	Page     string                   `json:"page,omitempty" jsonschema:"where steps ended undecided"`
}

// requirementsOf cuts the text short, which the caller knows, and the evidence of what is met.
func requirementsOf(run *journal.Run) (all []required) {
	for _, r := range run.Spec.WorstFirst() {
		longest := longLine
		if r.State == journal.Met {
			longest = shortLine
		}
		all = append(all, required{r.N, line(r.Text, shortLine/2), r.State, line(r.Evidence, longest), line(r.Shown, 2*longLine)})
	}
	return all
}
