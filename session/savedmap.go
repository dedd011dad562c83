package session

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
)

const mapVersion = 1

// savedMap is the file of an explore.Map. One of another version, or whose Sum is wrong, is ignored.
type savedMap struct {
	Version int             `json:"version"`
	Sum     string          `json:"sum"`
	Map     json.RawMessage `json:"map"`
}

func sumOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// mapName differs with the app, the visitor and what the run may do, so that no run is led where only another was let.
func (s *Session) mapName(o *Options) string {
	who := ""
	if o.Login != nil {
		who = o.Login.Name
	}
	key := fmt.Appendf(nil, "%q %v", []string{s.start.String(), who, o.StorageState, o.who.Name}, []any{
		o.who.Screen, o.who.Input, o.AllowWrites, o.OwnWrites, o.AllowRequests, o.AllowHosts})
	return "app-map-" + sumOf(key)[:12] + ".json"
}

// loadMap gives what the last scan of the app has left to this one.
func (s *Session) loadMap() explore.Map {
	if !s.mode.keepsMap {
		return explore.Map{}
	}
	return s.readMap(s.mapName(&s.options))
}

// readMap leaves out the addresses that this run may not open.
func (s *Session) readMap(name string) (known explore.Map) {
	if s.options.Fresh || s.options.Seed != 0 {
		return known
	}
	var saved savedMap
	data, err := userfile.ReadIn(os.DirFS(s.options.OutputDir), name)
	if err != nil || json.Unmarshal(data, &saved) != nil || saved.Version != mapVersion || saved.Sum != sumOf(saved.Map) ||
		json.Unmarshal(saved.Map, &known) != nil {
		s.options.Log.Debug("no app map is used", "file", name)
		return explore.Map{}
	}
	known.Screens = slices.DeleteFunc(known.Screens, func(screen explore.MappedScreen) bool { return !s.mayOpen(screen.URL) })
	known.Findings = slices.DeleteFunc(known.Findings, func(finding journal.Finding) bool {
		return !s.options.only().Has(finding.URL) ||
			slices.ContainsFunc(finding.Actions, func(action page.Action) bool { return action.Kind == page.Navigate && !s.mayOpen(action.Text) })
	})
	return known
}

// mayOpen is false for an address that has lost a secret, too.
func (s *Session) mayOpen(address string) bool {
	u, err := url.Parse(address)
	return err == nil && !redact.HasMark(address) && s.guard.Forbids(guard.Control{Method: http.MethodGet, URL: u}) == ""
}

// saveMap leaves the map to the next scan, which without it only takes longer.
func (s *Session) saveMap() {
	const mostFindings = 30
	if !s.mode.keepsMap || s.planners.graph == nil {
		return
	}
	known := s.planners.graph.Map()
	for _, finding := range s.recorder.run.Result().Findings {
		if finding.Proof == journal.Reproduced && finding.Kind != "a11y" && finding.Severity != journal.Info &&
			finding.Experiment == nil && !finding.Writes && len(known.Findings) < mostFindings {
			finding.Evidence, finding.Steps, finding.Film, finding.Places, finding.Screenshot = "", nil, nil, nil, ""
			finding.Cause, finding.Animation = journal.Cause{}, ""
			known.Findings = append(known.Findings, finding)
		}
	}
	data, err := json.Marshal(redact.Value(s.options.redactor, known))
	if err == nil {
		data, err = json.Marshal(savedMap{mapVersion, sumOf(data), data})
	}
	// A rename leaves a scan that starts meanwhile the old map or the new one.
	unfinished := filepath.Join(s.dir, s.mapName(&s.options))
	if err == nil {
		err = os.WriteFile(unfinished, data, 0o600)
	}
	if err == nil {
		err = os.Rename(unfinished, filepath.Join(s.options.OutputDir, s.mapName(&s.options)))
	}
	if err != nil {
		s.options.Log.Debug("the app map was not saved", "error", err.Error())
	}
}
