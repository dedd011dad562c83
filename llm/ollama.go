package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/sync/errgroup"
)

func (s *server) inspectOllama(ctx context.Context) error {
	tags, err := ask[struct {
		Models []struct {
			Name, Model string
			RemoteHost  string `json:"remote_host"`
		}
		// Data gives away the llama.cpp builds that answer this listing but not Ollama's chat API.
		Data json.RawMessage
	}](ctx, s, "api/tags", nil)
	if err != nil {
		return err
	}
	if tags.Models == nil || tags.Data != nil {
		return s.wrongAPI()
	}
	// Ollama runs one request at a time unless told otherwise, and does not say which it is.
	s.engine, s.slots = engineOllama, 1
	s.models = make([]model, len(tags.Models))
	var group errgroup.Group
	group.SetLimit(manySlots)
	group.Go(func() error {
		reply, err := ask[struct{ Version string }](ctx, s, "api/version", nil)
		s.version = reply.Version
		return err
	})
	for i, tag := range tags.Models {
		m := &s.models[i]
		m.name = cmp.Or(tag.Name, tag.Model)
		m.cloud = tag.RemoteHost != "" || hasCloudTag(m.name)
		if m.cloud {
			m.schema = absent // It is not described either: Ollama would ask its cloud.
			continue
		}
		group.Go(func() error { return s.describe(ctx, m) })
	}
	_ = group.Wait() // What could not be asked stays unknown.
	return nil
}

func (s *server) describe(ctx context.Context, m *model) error {
	shown, err := ask[struct {
		Capabilities []string
		Details      struct{ Family, Format string }
		Info         map[string]json.RawMessage `json:"model_info"`
	}](ctx, s, "api/show", encode(map[string]string{"model": m.name}))
	if err != nil || shown.Capabilities == nil {
		return err
	}
	m.family, m.mlx = shown.Details.Family, shown.Details.Format == "safetensors"
	m.vision = abilityOf(slices.Contains(shown.Capabilities, "vision"))
	m.thinking = abilityOf(slices.Contains(shown.Capabilities, "thinking"))
	m.noChat = !slices.Contains(shown.Capabilities, "completion") && m.vision == absent
	return json.Unmarshal(shown.Info[unquoted(shown.Info["general.architecture"])+".context_length"], &m.context)
}

func hasCloudTag(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ":cloud") || strings.Contains(name, ":") && strings.HasSuffix(name, "-cloud")
}

// thinkOffDropsSchema reports whether this Ollama silently ignores the schema when m is told not to think.
func (s *server) thinkOffDropsSchema(m model) bool {
	fixedIn := "v0.31.2"
	if m.family == "gemma4" {
		fixedIn = "v0.21.1"
	}
	return s.backend == backendOllama && m.thinking == present && semver.Compare("v"+s.version, fixedIn) < 0
}

// defuseImageTags keeps page text from placing or duplicating the picture: Ollama reads [img] and [img-0] as its position.
func defuseImageTags(text string) string {
	return strings.NewReplacer("[img]", "[ img]", "[img-", "[ img-").Replace(text)
}
