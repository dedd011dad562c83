package session

import (
	"context"
	"net/http"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/persona"
)

// resolvePersona leaves in Persona only the words that a model is to get.
func (o *Options) resolvePersona() {
	o.who = persona.Resolve(o.Persona, o.Defined)
	o.Persona, o.TextOnly = o.who.Prompt, o.TextOnly || o.who.NamesOnly
	if o.Model == nil && !o.who.NeedsModel() {
		o.Persona = ""
	}
}

// barriers looks once at each state of each page for what stands in the persona's way.
func (s *Session) barriers(ctx context.Context, step check.Step, state string) []check.Suspicion {
	needs, key := s.options.who.Needs(s.context.Viewport()), step.Page.URL+" "+state
	if needs == (browser.Needs{}) || s.ledger.inspected[key] || step.Page.Status == 0 || step.Page.Status >= http.StatusBadRequest {
		return nil
	}
	s.ledger.inspected[key] = true
	flaws, _ := s.context.Barriers(ctx, needs) // a page that has gone has none
	return check.Barriers(step, flaws)
}
