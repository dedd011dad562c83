package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/peruse/peruse/session/journal"
)

// givenName matches the names that peruse gives to the folders of runs.
var givenName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_[a-z-]+(_\d+)?$`)

// uncleanFile is in the folder of a run whose records a later scan has yet to remove from the app.
const uncleanFile = "left-records"

// sizeOf adds up the files below dir, and follows no link.
func sizeOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // what cannot be read is not counted
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// Size adds up what the runs take on disk.
func Size(entries []Entry) (bytes int64) {
	for _, entry := range entries {
		bytes += entry.Bytes
	}
	return bytes
}

// WhyKept says why [Clear] would leave the run alone as things are now, or gives "".
func WhyKept(entry Entry) string {
	if info, err := os.Lstat(entry.Dir); err != nil || !info.IsDir() {
		return "it is no folder"
	}
	if !givenName.MatchString(filepath.Base(entry.Dir)) {
		return "its folder has a name of your own"
	}
	if err := journal.Each(entry.Dir, func(journal.Record) error { return errEnough }); !errors.Is(err, errEnough) {
		return "its journal does not begin as peruse's do"
	}
	var why string
	_ = filepath.WalkDir(entry.Dir, func(name string, file fs.DirEntry, err error) error { // a group's members have journals of their own
		switch {
		case err != nil:
			why = "a part of it cannot be read"
		case file.Name() == journal.FileName && journal.IsGoing(filepath.Dir(name)):
			why = "it is still going"
			return fs.SkipAll
		case file.Name() == uncleanFile:
			why = "it lists records that a scan with --writes own has yet to remove from the app"
		}
		return nil
	})
	return why
}

// Clear deletes the run's folder, unless there is a reason to keep it, and the link "latest" if that led there.
func Clear(entry Entry) error {
	name := filepath.Base(entry.Dir)
	if why := WhyKept(entry); why != "" {
		return fmt.Errorf("%s was kept, since %s", name, why)
	}
	if err := os.RemoveAll(entry.Dir); err != nil {
		return fmt.Errorf("cannot delete %s (%w); check its permissions", name, err)
	}
	latest := filepath.Join(filepath.Dir(entry.Dir), "latest")
	if target, err := os.Readlink(latest); err == nil && target == name {
		return os.Remove(latest)
	}
	return nil
}
