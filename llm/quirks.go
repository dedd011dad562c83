package llm

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// quirks is a set of the ways in which a model needs its requests changed.
type quirks uint16

const (
	noSchema quirks = 1 << iota
	noImages
	noSystemRole
	noReasoningSwitch
	// thinksUnasked models need tokens for thinking whatever they are told.
	thinksUnasked
	noTemperature
	// noMaxTokens models take their limit only as max_completion_tokens, as OpenAI's do behind a gateway.
	noMaxTokens
	// takesSchemas models have taken one, so a schema that they reject is at fault itself.
	takesSchemas
)

func (q quirks) has(quirk quirks) bool { return q&quirk != 0 }

// knownQuirks are those that need no failed call to find.
func knownQuirks(s *server, m model) quirks {
	var known quirks
	for quirk, applies := range map[quirks]bool{
		noSchema:          m.schema == absent,
		noImages:          m.vision == absent,
		noSystemRole:      s.backend == backendJina,
		noReasoningSwitch: m.thinking == absent || s.backend == backendJina,
		thinksUnasked:     s.manyHostedModels() && m.thinking == present,
		noTemperature:     s.manyHostedModels(),
	} {
		if applies {
			known |= quirk
		}
	}
	return known
}

var (
	schemaWords = regexp.MustCompile(`(?i)schema|grammar|response_format|structured|output_config\.format|\bformat\b|` +
		`requested parameters|constraint_filtered`)
	imageWords     = regexp.MustCompile(`(?i)image|multi-?modal|vision`)
	systemWords    = regexp.MustCompile(`(?i)system (role|message|prompt)|roles must alternate|'system'`)
	reasoningWords = regexp.MustCompile(`(?i)reasoning|think|effort|chat_template_kwargs`)
)

// adapting makes the call, and makes it again without each part that the server objects to.
func (c *call) adapting(ctx context.Context) (Reply, error) {
	for {
		reply, err := c.attempt(ctx)
		if err == nil {
			return reply, nil
		}
		quirk := c.blame(err)
		if quirk == 0 || c.quirks.has(quirk) {
			return Reply{}, err
		}
		c.quirks |= quirk
	}
}

// proven are the quirks that hold for later calls too, now that this one has succeeded.
func (c *call) proven() quirks {
	switch {
	case c.sendsSchema():
		return c.quirks | takesSchemas
	case c.quirks.has(takesSchemas):
		return c.quirks &^ noSchema
	}
	return c.quirks
}

// blame names the quirk that would explain err, or zero.
func (c *call) blame(err error) quirks {
	if errors.Is(err, errOnlyThought) {
		return thinksUnasked
	}
	p := asProblem(err)
	// llama.cpp and Ollama answer 500 to what a chat template or grammar cannot take.
	internal := p.status == http.StatusInternalServerError && errors.Is(err, errTransient) && !crashWords.MatchString(p.said)
	if !errors.Is(err, errRejected) && !internal {
		return 0
	}
	sentImage := !c.quirks.has(noImages) && slices.ContainsFunc(c.Messages, func(m Message) bool { return len(m.Image) > 0 })
	switch {
	case sentImage && c.model.vision == unknown && imageWords.MatchString(p.said):
		return noImages
	case !c.quirks.has(noMaxTokens) && strings.Contains(p.said, "max_completion_tokens"):
		return noMaxTokens
	case !c.quirks.has(noTemperature) && strings.Contains(p.said, "temperature"):
		return noTemperature
	case c.sendsSchema() && schemaWords.MatchString(p.said):
		return noSchema
	case !c.quirks.has(noReasoningSwitch) && reasoningWords.MatchString(p.said):
		return noReasoningSwitch
	case !c.quirks.has(noSystemRole) && systemWords.MatchString(p.said):
		return noSystemRole
	case c.sendsSchema() && (p.status == http.StatusBadRequest || p.status == http.StatusUnprocessableEntity):
		return noSchema // Of all that is sent, a schema is what the fewest servers take.
	}
	return 0
}
