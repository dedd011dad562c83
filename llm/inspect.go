package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
)

// ability is what a server's listing says of a model. Many listings say nothing.
type ability int

const (
	unknown ability = iota
	absent
	present
)

func abilityOf(has bool) ability {
	if has {
		return present
	}
	return absent
}

// model is one entry of a server's listing.
type model struct {
	name     string
	aliases  []string
	family   string
	vision   ability
	schema   ability
	thinking ability
	// context is the most tokens it takes, or zero when the server does not say.
	context int
	loaded  bool
	// cloud models are listed by a local server but run elsewhere.
	cloud bool
	// mlx models run in Ollama's engine for Apple's processors, which long ignored schemas.
	mlx bool
	// noChat marks embedding and image models.
	noChat bool
}

// manySlots is the parallel calls allowed where the server queues or scales by itself.
const manySlots = 8

// inspect asks the server what it is and which models it has.
func (s *server) inspect(ctx context.Context, patience time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, s.unreachable("no reply in "+patience.String()))
	defer cancel()
	s.slots, s.models = manySlots, nil
	var err error
	switch s.backend {
	case backendOllama:
		err = s.inspectOllama(ctx)
	case backendLMStudio:
		err = s.inspectLMStudio(ctx)
	case backendJina:
		err = s.inspectJina(ctx)
	case backendOpenRouter:
		err = s.inspectOpenRouter(ctx)
	case backendAnthropic:
		err = s.listModels(ctx, "models?limit=1000")
	default:
		err = s.inspectCompat(ctx)
	}
	if errors.Is(err, errRejected) || err != nil && asProblem(err).status == http.StatusNotImplemented {
		return s.wrongAPI()
	}
	return err
}

// listedModel joins what the OpenAI-style listings add to the common id.
type listedModel struct {
	ID           string
	OwnedBy      string `json:"owned_by"`
	MaxModelLen  int    `json:"max_model_len"`    // vLLM
	MaxInput     int    `json:"max_input_tokens"` // Anthropic
	ContextSize  int    `json:"context_length"`   // OpenRouter
	Architecture struct {
		Inputs  []string `json:"input_modalities"`
		Outputs []string `json:"output_modalities"`
	} // OpenRouter and llama.cpp
	Aliases lenient[[]string] // llama.cpp
	Meta    lenient[struct {
		Context int `json:"n_ctx"`
	}] // llama.cpp
	Status       lenient[struct{ Value string }] // llama.cpp as a router
	Parameters   []string                        `json:"supported_parameters"` // OpenRouter
	Capabilities lenient[struct {
		Images   *supported `json:"image_input"`
		Schema   *supported `json:"structured_outputs"`
		Thinking *supported
	}] // Anthropic
}

type supported struct{ Supported bool }

func (s *supported) ability() ability {
	if s == nil {
		return unknown
	}
	return abilityOf(s.Supported)
}

func (l listedModel) model() model {
	m := model{
		name:     l.ID,
		context:  max(l.MaxModelLen, l.MaxInput, l.ContextSize, l.Meta.value.Context),
		aliases:  l.Aliases.value,
		loaded:   slices.Contains([]string{"loaded", "loading", "sleeping"}, l.Status.value.Value),
		vision:   l.Capabilities.value.Images.ability(),
		schema:   l.Capabilities.value.Schema.ability(),
		thinking: l.Capabilities.value.Thinking.ability(),
		cloud:    hasCloudTag(l.ID),
		noChat:   strings.Contains(strings.ToLower(l.ID), "embed") || l.Architecture.Outputs != nil && !slices.Contains(l.Architecture.Outputs, "text"),
	}
	if l.Architecture.Inputs != nil {
		m.vision = abilityOf(slices.Contains(l.Architecture.Inputs, "image"))
	}
	if l.Parameters != nil {
		m.schema = abilityOf(slices.Contains(l.Parameters, "structured_outputs"))
		m.thinking = abilityOf(slices.Contains(l.Parameters, "reasoning"))
	}
	return m
}

func (s *server) listModels(ctx context.Context, path string) error {
	listing, err := ask[struct{ Data []listedModel }](ctx, s, path, nil)
	if err != nil {
		return err
	}
	if listing.Data == nil {
		return s.wrongAPI()
	}
	for _, listed := range listing.Data {
		if status := listed.Status.value.Value; status != "incomplete" && status != "downloading" {
			s.models = append(s.models, listed.model())
		}
		switch listed.OwnedBy {
		case "llamacpp":
			s.engine = engineLlamaCpp
		case "vllm":
			s.engine = engineVLLM
		}
	}
	return nil
}

func (s *server) inspectCompat(ctx context.Context) error {
	if err := s.listModels(ctx, "models"); err != nil || s.engine != engineLlamaCpp {
		return err
	}
	props, err := ask[struct {
		Slots      int    `json:"total_slots"`
		Build      string `json:"build_info"`
		Modalities *struct{ Vision bool }
		Settings   struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}](ctx, s, "../props", nil)
	if errors.Is(err, errDenied) {
		return err // Older builds list their models to anyone, so a wrong key shows only here.
	}
	s.slots, s.version = max(props.Slots, 1), props.Build
	if len(s.models) == 1 && props.Modalities != nil {
		only := &s.models[0]
		only.vision, only.context, only.loaded = abilityOf(props.Modalities.Vision), props.Settings.Context, true
	}
	return nil
}

// inspectJina only checks the key and the connection: the service has one model, and it sleeps when idle.
func (s *server) inspectJina(ctx context.Context) error {
	_, err := s.send(ctx, "models", nil)
	if errors.Is(err, errDenied) || errors.Is(err, errUnreachable) || errors.Is(err, context.Canceled) {
		return err
	}
	s.models = []model{{name: "jina-vlm", vision: present}}
	return nil
}

func (s *server) inspectOpenRouter(ctx context.Context) error {
	// The model list is public, so it cannot show a wrong key.
	if _, err := s.send(ctx, "key", nil); errors.Is(err, errDenied) {
		return err
	}
	return s.listModels(ctx, "models")
}

// lenient holds a field whose name other servers use for another shape. That shape reads as the zero value.
type lenient[T any] struct{ value T }

// UnmarshalJSON implements [json.Unmarshaler].
func (l *lenient[T]) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, &l.value)
	return nil
}
