package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/peruse/peruse/internal/animation"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

// film takes the picture of a replay's latest move. That of the move which raises the finding is
// taken once the checks are done, since they may have waited or scrolled.
func (r *replayRun) film(ctx context.Context, step check.Step) error {
	if r.script.PictureName == "" {
		return nil
	}
	take := &r.take
	moves, raisedAt := len(take.Done), take.Raised[r.script.Sought[0].ID]
	isLast, hasGap := raisedAt != 0, len(take.Pictures) < moves-1
	isOver := isLast && (raisedAt < moves || take.Account != nil && take.Account.Screenshot != "")
	if moves == 0 || hasGap || isOver || len(take.Pictures) == moves && !isLast {
		return nil
	}
	if len(take.Pictures) < moves {
		r.aims = append(r.aims[:moves-1], boxOf(step.Operated))
	}
	picture, err := r.camera.saveAs(ctx, fmt.Sprintf("%s-%d.jpg", r.script.PictureName, moves))
	if take.Pictures = take.Pictures[:moves-1]; picture == "" {
		return err
	}
	take.Pictures = append(take.Pictures, picture)
	if !isLast {
		return nil
	}
	finding := r.script.Sought[0]
	take.Account.Screenshot = picture
	if control, found := step.Page.TargetOf(step.Action); found && !step.Loaded && take.Account.Box == nil && finding.Element == "" {
		take.Account.Box = boxOf(control)
	}
	finding.Apply(journal.Trial{Actions: take.Actions(), Film: take.Pictures, Account: take.Account})
	take.Account.Animation, err = r.session.animate(finding, r.aims)
	return err
}

// boxOf is nil for a control that is out of view.
func boxOf(control page.Control) *page.Box {
	if !control.InView {
		return nil
	}
	return &control.Box
}

// animate makes a GIF of a finding's Film, in which any aims mark the control of each step. One picture makes none.
func (s *Session) animate(finding journal.Finding, aims []*page.Box) (name string, err error) {
	if len(finding.Film) < 2 {
		return "", nil
	}
	text := s.options.redactor.Text
	var scenes []animation.Scene
	for i, picture := range finding.Film {
		scene := animation.Scene{Caption: text(check.Title(finding)), Mark: finding.Box}
		if next := i + 1; next < len(finding.Film) {
			scene.Caption, scene.Mark = fmt.Sprintf("%d. %s", next+1, text(finding.Steps[next])), nil
			if aims != nil {
				scene.Mark = aims[next]
			}
		}
		if scene.JPEG, err = os.ReadFile(filepath.Join(s.dir, picture)); err != nil {
			return "", fmt.Errorf("cannot read a screenshot again (%w); leave the run's folder alone while it runs", err)
		}
		scenes = append(scenes, scene)
	}
	gif, _ := animation.Encode(scenes) // a finding can do without
	return (&camera{dir: s.dir}).write(finding.ID+".gif", gif)
}
