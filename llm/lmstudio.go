package llm

import "context"

func (s *server) inspectLMStudio(ctx context.Context) error {
	const defaultParallel = 4
	s.slots = defaultParallel
	listing, err := ask[struct {
		Models []struct {
			Key, Type    string
			Capabilities struct {
				Vision    bool
				Reasoning *struct{}
			}
			Instances []struct {
				ID     string
				Config struct {
					Context int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}](ctx, s, "../api/v1/models", nil)
	if err != nil || listing.Models == nil {
		return s.inspectOldLMStudio(ctx)
	}
	s.engine = engineLMStudio
	for _, listed := range listing.Models {
		onDisk := model{name: listed.Key, vision: abilityOf(listed.Capabilities.Vision), noChat: listed.Type != "llm"}
		if listed.Capabilities.Reasoning != nil {
			onDisk.thinking = present
		}
		for _, instance := range listed.Instances {
			m := onDisk
			m.name, m.context, m.loaded = instance.ID, instance.Config.Context, true
			s.models = append(s.models, m)
		}
		if _, loaded := s.find(onDisk.name); !loaded {
			s.models = append(s.models, onDisk)
		}
	}
	return nil
}

// inspectOldLMStudio reads the listing of versions before 0.4, which serve one request at a time.
func (s *server) inspectOldLMStudio(ctx context.Context) error {
	listing, err := ask[struct {
		Data []struct{ ID, Type, State string }
	}](ctx, s, "../api/v0/models", nil)
	if err != nil || len(listing.Data) == 0 || listing.Data[0].State == "" {
		return s.listModels(ctx, "models")
	}
	s.engine, s.slots = engineLMStudio, 1
	for _, listed := range listing.Data {
		s.models = append(s.models, model{
			name: listed.ID, vision: abilityOf(listed.Type == "vlm"), noChat: listed.Type == "embeddings", loaded: listed.State == "loaded",
		})
	}
	return nil
}
