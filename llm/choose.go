package llm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/spelling"
)

// choose picks the model that cfg means. listed is false for a name that may
// be an alias, which only a call can tell.
func (s *server) choose(cfg Config) (m model, listed bool, err error) {
	if cfg.Model == "" {
		m, err = s.chooseUnasked(cfg)
		return m, true, err
	}
	name := cfg.Model
	m, listed = s.find(name)
	if provider, bare := splitProvider(name); !listed && provider == s.backend {
		name = bare
		m, listed = s.find(name)
	}
	switch {
	case listed && m.noChat:
		return m, true, &problem{cause: fmt.Sprintf("%q is not a chat model", name), fix: "pass a vision model as --model", kind: errNoModel}
	case listed:
		return m, true, nil
	case s.engine != "":
		// These list all they have, and some answer to any name with whichever model is loaded.
		return m, false, s.missing(name)
	}
	return model{name: name}, false, nil
}

func (s *server) chooseUnasked(cfg Config) (model, error) {
	if s.manyHostedModels() {
		return model{}, &problem{
			cause: "peruse does not choose a paid model for you",
			fix:   "pass one of " + s.backend + "'s models as --model",
			kind:  errNoModel,
		}
	}
	best, ok := s.best()
	usable := s.usable()
	switch {
	case ok && best.vision == present,
		ok && best.vision == unknown && s.engine != "",
		len(usable) == 1 && !cfg.namesNothing():
		return best, nil
	case ok && best.vision == unknown:
		return model{}, &problem{
			cause: fmt.Sprintf("%s has %d models and does not say which can see", s, len(usable)),
			fix:   "pass one as --model, such as " + s.printable(best.name),
			kind:  errNoModel,
		}
	}
	return model{}, s.noVisionModel(cfg)
}

// find looks a model up as users name it: in any letter case, without Ollama's
// ":latest", or by its file's name on llama.cpp.
func (s *server) find(name string) (model, bool) {
	for _, m := range s.models {
		if strings.EqualFold(m.name, name) || strings.EqualFold(m.name, name+":latest") || slices.Contains(m.aliases, name) {
			return m, name != ""
		}
	}
	for _, m := range s.models {
		if s.engine == engineLlamaCpp && name != "" && strings.Contains(spelling.Fold(m.name), spelling.Fold(name)) &&
			!strings.Contains(name, "/") {
			return m, true
		}
	}
	return model{}, false
}

// usable lists the models that may be chosen without being named.
func (s *server) usable() []model {
	return slices.DeleteFunc(slices.Clone(s.models), func(m model) bool { return m.cloud || m.noChat })
}

func (s *server) best() (model, bool) {
	usable := s.usable()
	if len(usable) == 0 {
		return model{}, false
	}
	return slices.MaxFunc(usable, func(a, b model) int { return slices.Compare(a.merits(), b.merits()) }), true
}

// merits ranks a model, weightiest first: it sees, is in memory already, is of
// a family that reads screens well, and answers without thinking first.
func (m model) merits() []int {
	rank := func(good bool) int { return int(abilityOf(good)) }
	weakestFirst := []string{"gemma3", "qwen25vl", "gemma4", "qwen35", "qwen3vl"}
	family := slices.IndexFunc(weakestFirst, func(family string) bool { return strings.Contains(spelling.Fold(m.name), family) })
	return []int{rank(m.vision == present), rank(m.vision != absent), rank(m.loaded), family, rank(m.thinking != present)}
}

func (s *server) noVisionModel(cfg Config) *problem {
	p := &problem{cause: fmt.Sprintf("%s has no vision model", s), fix: s.visionAdvice(), kind: errNoModel}
	if cfg.namesNothing() {
		p.kind = ErrNoServer
	}
	if best, ok := s.best(); ok {
		p.fix += fmt.Sprintf(", or pass --model %s to work from text alone", s.printable(best.name))
	}
	if s.backend == backendOllama {
		p.downloads = []Download{{Model: RecommendedModel, server: s}}
	}
	return p
}

func (s *server) visionAdvice() string {
	switch {
	case s.backend == backendOllama:
		return "run `ollama pull " + RecommendedModel + "`"
	case s.engine == engineLlamaCpp:
		return "start llama-server with a vision model and its --mmproj file"
	}
	return "use a vision model such as Qwen3-VL 4B Instruct"
}

func (s *server) missing(name string) *problem {
	p := &problem{cause: fmt.Sprintf("%s has no model %q", s, name), fix: "load it there or correct --model", kind: errNoModel}
	var names []string
	for _, m := range s.usable() {
		names = append(names, m.name)
	}
	nearest := s.printable(nearestName(name, names))
	if s.backend != backendOllama {
		if nearest != "" {
			p.fix = "the nearest it has is --model " + nearest
		}
		return p
	}
	likely := cmp.Or(correctTag(name), name)
	p.downloads = []Download{{Model: name, server: s}}
	p.fix = "run `ollama pull " + s.printable(name) + "`"
	if _, installed := s.find(likely); installed {
		p.fix = "the nearest it has is --model " + likely
		return p
	}
	if likely != name {
		p.downloads = slices.Insert(p.downloads, 0, Download{Model: likely, server: s})
		p.fix = fmt.Sprintf("the nearest known tag is %[1]s, so run `ollama pull %[1]s` and pass that as --model", likely)
	}
	if nearest != "" {
		p.fix += ", or use the installed " + nearest
	}
	return p
}
