package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/knadh/koanf/v2"
	"github.com/spf13/pflag"

	"github.com/peruse/peruse/report"
)

// origin is a source of settings. A later one overrides an earlier one, and is
// more surely the user's own.
type origin int

const (
	defaultOrigin origin = iota
	yamlOrigin
	dotenvOrigin
	environmentOrigin
	flagOrigin
)

// value is a setting as one source gives it. Its fields are exported because
// koanf copies them.
type value struct {
	Texts  []string
	Origin origin
	// Where names it in a message: "--timeout", "PERUSE_TIMEOUT in .env line 3".
	Where string
	// Dir is the folder of the file that gives it, from the working folder.
	Dir string
	// InProfile is set for a key of a run profile, and Admitted once Texts holds only what the user agreed to.
	InProfile, Admitted bool
}

// with adds the texts that are not blank.
func (v value) with(texts ...string) value {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" {
			v.Texts = append(v.Texts, text)
		}
	}
	return v
}

func (v value) text() string { return strings.Join(v.Texts, ",") }

func (v value) fromFile() bool { return v.Origin == yamlOrigin || v.Origin == dotenvOrigin }

// layer is what one source says, as a koanf.Provider.
type layer map[string]any

// add keeps the texts that are not blank. With none, the source says nothing.
func (l layer) add(name string, v value, texts ...string) {
	v = v.with(texts...)
	if len(v.Texts) > 0 {
		l[name] = v
	}
}

func (l layer) get(name string) value {
	v, _ := l[name].(value)
	return v
}

func (l layer) Read() (map[string]any, error) { return l, nil }
func (l layer) ReadBytes() ([]byte, error)    { return nil, errors.ErrUnsupported }

// merged holds the winning value of each setting.
type merged struct{ *koanf.Koanf }

func merge(layers []layer) (merged, error) {
	values := merged{koanf.New(".")}
	for _, l := range layers {
		if err := values.Load(l, nil); err != nil {
			return merged{}, err
		}
	}
	return values, nil
}

func (m merged) get(name string) value {
	v, _ := m.Get(name).(value)
	return v
}

// Load reads the command's settings from flags declared by AddFlags, from
// environ as os.Environ gives it, and from the files that Locate finds from dir.
func Load(command Command, flags *pflag.FlagSet, environ []string, dir string) (Settings, error) {
	s := Settings{CI: InCI(environ), CanResume: command == Scan}
	table := s.table()

	defaults := layer{}
	for _, row := range table {
		defaults.add(row.name, value{Where: "the default of " + row.name}, row.defaultFor(command))
	}
	yaml, err := s.fromYAML(dir, table)
	if err != nil {
		return Settings{}, err
	}
	dotenv, err := readDotenv(dir)
	if err != nil {
		return Settings{}, err
	}
	environment := readEnviron(environ)
	layers := []layer{defaults, yaml}
	for _, source := range []variables{dotenv, environment} {
		found, notes, err := source.settings(table)
		if err != nil {
			return Settings{}, err
		}
		layers, s.Notes = append(layers, found), append(s.Notes, notes...)
	}
	layers = append(layers, fromFlags(flags))
	values, err := merge(layers)
	if err == nil && command != Demo {
		if layers[yamlOrigin], err = s.withProfile(yaml, values.get(profileName)); err == nil {
			values, err = merge(layers)
		}
	}
	if err != nil {
		return Settings{}, err
	}

	for _, row := range table {
		if !row.appliesTo(command) || ofAnotherApp(row, values, yaml, layers[yamlOrigin]) {
			continue
		}
		if err := row.apply(s.admit(row, values.get(row.name), dir)); err != nil {
			return Settings{}, err
		}
	}
	if err := cmp.Or(s.settleWrites(), s.chooseInstructions(values)); err != nil {
		return Settings{}, err
	}
	if s.FailsOnChange && command != Compare && command != Report && values.get("fail-on").Origin == flagOrigin {
		return Settings{}, errors.New("only `peruse compare` finds changes; give --fail-on a severity, such as major")
	}
	s.NoModel = s.NoModel || command == Compare
	s.adaptProfile(command, values)
	if err := s.checkTask(command); err != nil {
		return Settings{}, err
	}
	s.settleApp(values)
	s.logins.environment, s.logins.dotenv = environment, dotenv
	if err := s.settleLogin(command, values, dir); err != nil {
		return Settings{}, err
	}
	if err := s.checkRecipients(table, values); err != nil {
		return Settings{}, err
	}
	if values.get(maxStepsName).Origin == flagOrigin {
		s.MaxSteps = s.MaxModelSteps
	}
	if s.Spec != "" && values.get("timeout").Origin == defaultOrigin {
		s.Timeout *= 5 // a model needs minutes; the explorer still gets no more than usual
	}
	if len(s.Personas) > 0 {
		if err := s.readPersonas(values.get(personasName)); err != nil {
			return Settings{}, err
		}
	}
	s.dropUnavailableReports()
	s.Model.Getenv, s.Model.Permit = modelVariables(environment, dotenv), s.modelPermit(values, dir)
	if !s.NoModel && slices.ContainsFunc(table, func(row setting) bool { return row.name == baseURLName && row.appliesTo(command) }) {
		err = s.checkModelServer(values)
	}
	return s, err
}

func (s *Settings) dropUnavailableReports() {
	s.Report.Kinds = slices.DeleteFunc(s.Report.Kinds, func(kind string) bool {
		unavailable := !slices.Contains(report.Kinds(), kind)
		if unavailable {
			s.Notes = append(s.Notes, fmt.Sprintf("This version of peruse cannot write the %s report.", kind))
		}
		return unavailable
	})
}

func (s setting) apply(v value) error {
	if err := v.lostLetter(); err != nil {
		return err
	}
	for _, text := range v.Texts {
		written := text
		if s.field.path && v.fromFile() && networkPath.MatchString(text) {
			return v.refused("cannot name a path on another machine", s.name)
		}
		if s.field.path && !slices.Contains(s.field.choices, strings.ToLower(text)) {
			text = resolve(v.Dir, text)
		}
		if s.field.load != nil {
			if err := s.field.load(text); err != nil {
				return fmt.Errorf("%s: %w", v.Where, err)
			}
		} else if !s.field.set(text) {
			return fmt.Errorf("%s cannot be %q; use %s", v.Where, text, s.field.want)
		}
		if s.field.dir != nil {
			*s.field.dir = v.Dir
		}
		if v.fromFile() && !v.Admitted && s.inFile != nil && !s.inFile.allows(written) {
			return v.refused(s.inFile.limit, s.name)
		}
	}
	return nil
}

func (v value) refused(limit, flag string) error {
	return fmt.Errorf("%s is refused, because a file may come with a cloned repository and so %s; pass --%s yourself", v.Where, limit, flag)
}
