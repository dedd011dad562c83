package session

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
)

// A live view gets a picture that nothing else needs at most once in
// watchInterval, and spends at most one part in watchShare of the run on them.
const (
	watchInterval = 400 * time.Millisecond
	watchShare    = 30
)

// camera takes at most one picture of each step's page, however many want it.
type camera struct {
	context *browser.Context
	dir     string
	current []byte
	words   *page.Wording
	saved   time.Time
	// took is how long the latest picture held up the run.
	took time.Duration
}

func (c *camera) forget() { c.current, c.words = nil, nil }

func (c *camera) isDue() bool { return time.Since(c.saved) >= max(watchInterval, watchShare*c.took) }

func (c *camera) picture(ctx context.Context) (_ []byte, err error) {
	if c.current == nil {
		began := time.Now()
		c.current, err = c.context.Screenshot(ctx)
		c.took = time.Since(began)
	}
	return c.current, err
}

func pictureName(step int) string { return fmt.Sprintf("%05d.jpg", step) }

// saveAs writes the step's picture. A page that cannot be pictured gives "".
func (c *camera) saveAs(ctx context.Context, file string) (string, error) {
	picture, _ := c.picture(ctx)
	c.readWords(ctx)
	c.saveWords(file)
	return c.write(file, picture)
}

// write returns the picture's name within the run's folder, or "" if it is empty.
func (c *camera) write(file string, picture []byte) (string, error) {
	if len(picture) == 0 {
		return "", nil
	}
	c.saved = time.Now()
	name := path.Join(screenshotFolder, file)
	if err := os.WriteFile(filepath.Join(c.dir, name), picture, 0o600); err != nil {
		return "", fmt.Errorf("cannot save a screenshot (%w); free some space or choose another folder with --output", err)
	}
	return name, nil
}
