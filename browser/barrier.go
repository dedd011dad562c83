package browser

import "context"

// Needs say what a visitor depends on, and so which barriers to look for.
type Needs struct {
	// Keyboard looks for the rule "no-keyboard", Names for "no-name" and
	// "no-label", and Reflow for "overflow".
	Keyboard bool `json:"keyboard"`
	Names    bool `json:"names"`
	Reflow   bool `json:"reflow"`
}

// Barriers lists what certainly stands in such a visitor's way in the top
// document of the latest observation.
func (c *Context) Barriers(ctx context.Context, needs Needs) ([]Flaw, error) {
	top, err := c.topProbe(ctx)
	if err != nil {
		return nil, err
	}
	// A page that has lost part of itself is not as its makers built it.
	c.locked(func() {
		needs.Reflow = needs.Reflow && !c.lostStyles
		if c.active != nil && c.active.taint.damage&^breaksRequest != 0 {
			needs = Needs{}
		}
	})
	return run[[]Flaw](ctx, top, "findBarriers", needs)
}
