package browser

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const profilePrefix = "peruse-profile-"

// Preloading is off because it bypasses request interception.
const preferences = `{"net":{"network_prediction_options":2},"credentials_enable_service":false}`

// profile is the browser's temporary folder, locked for as long as it is in use.
type profile struct {
	dir  string
	lock *flock.Flock
}

func newProfile(parent string) (*profile, error) {
	dir, err := os.MkdirTemp(parent, profilePrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary browser profile (%w); point TMPDIR at a writable folder", err)
	}
	p := &profile{dir, lockOf(dir)}
	settings := filepath.Join(dir, "Default")
	err = errors.Join(p.lock.Lock(), os.Mkdir(settings, 0o700),
		os.WriteFile(filepath.Join(settings, "Preferences"), []byte(preferences), 0o600))
	if err != nil {
		return nil, errors.Join(err, p.remove())
	}
	return p, nil
}

func lockOf(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "peruse.lock")) }

func (p *profile) remove() error {
	err := errors.Join(p.lock.Close(), os.RemoveAll(p.dir))
	if runtime.GOOS == "windows" {
		return nil // a child that is still dying holds files open, and the next start sweeps them
	}
	return err
}

// sweepProfiles removes what a power cut, or a kill of a whole container, left behind.
func sweepProfiles(parent string) {
	dirs, _ := filepath.Glob(filepath.Join(parent, profilePrefix+"*"))
	for _, dir := range dirs {
		// A new profile exists for a moment before it is locked.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		stale := &profile{dir, lockOf(dir)}
		if free, _ := stale.lock.TryLock(); free {
			_ = stale.remove() // the next start tries again
		}
	}
}
