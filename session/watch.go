package session

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// watch gathers what only the view needs of a step: its requests and console, and its page's words if that is pictured or new.
func (w *worker) watch(ctx context.Context, step *journal.Step, isPictured bool) {
	if !w.session.options.Watched {
		return
	}
	step.Overheard = w.context.Overheard()
	if isNew := w.session.recorder.ledger.isNew("words " + step.State + step.URL); isNew || isPictured {
		w.camera.readWords(ctx)
	}
}

func (c *camera) readWords(ctx context.Context) {
	if c.words == nil {
		c.words, _ = c.context.Words(ctx) // the view does without
	}
}

// saveWords puts the words that were read beside the picture in that file, and gives their name within the run's folder, or "".
func (c *camera) saveWords(picture string) string {
	if c.words == nil {
		return ""
	}
	name := path.Join(screenshotFolder, page.WordsFile(picture))
	content, err := json.Marshal(c.words)
	if err != nil || os.WriteFile(filepath.Join(c.dir, name), content, 0o600) != nil {
		return "" // a full disk ends the run at its next record
	}
	return name
}

// AwaitClose leaves a visible browser as [Session.Run] left it, and still guarded, until the user closes its window or ctx ends.
func (s *Session) AwaitClose(ctx context.Context) { s.first.context.AwaitClose(ctx) }
