package login

import (
	"maps"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/session/journal"
)

var notInVariable = lazyregexp.New(`\W`)

// Recipe says how the login was made, with the name of a variable in place of each secret. It is nil for a saved state alone.
func (k *Keeper) Recipe() *journal.SignIn {
	profile := &k.options.Profile
	recipe := journal.SignIn{NeedsState: profile.StorageState != "", Headers: map[string]string{}}
	if form := k.filledIn.Load(); form != nil {
		recipe.Steps, recipe.Onward, recipe.NeedsState = slices.Clone(form.Steps), form.Onward, false
		for i, step := range recipe.Steps {
			if step.Text == redact.Placeholder(passwordName) {
				recipe.Steps[i].Text = profile.variableFor(profile.Form.Password, passwordName)
			}
		}
	}
	if gate := profile.BasicAuth; gate != nil {
		recipe.User, recipe.Password = gate.User, profile.variableFor(gate.Password, "BASIC_AUTH_PASSWORD")
	}
	for name, value := range profile.Headers {
		variable := strings.ToUpper(notInVariable.ReplaceAllString(name, "_"))
		scheme, token, _ := strings.Cut(value, " ")
		switch named := profile.variableFor(token, variable); {
		case named != redact.Placeholder(variable) && len(scheme) <= len("Negotiate"):
			value = scheme + " " + named
		case k.options.Redactor.Text(value) != value || redact.IsTokenName(name) || slices.Contains(slices.Collect(maps.Values(profile.Secrets)), value):
			value = profile.variableFor(value, variable)
		}
		recipe.Headers[name] = value
	}
	if recipe.Steps == nil && recipe.User+recipe.Password == "" && len(recipe.Headers) == 0 {
		return nil
	}
	return &recipe
}

// variableFor goes by the profile's own names, and not by the redactor, which leaves a very short secret as it is.
func (p *Profile) variableFor(secret, otherwise string) string {
	for _, name := range slices.Sorted(maps.Keys(p.Secrets)) {
		if p.Secrets[name] == secret {
			return redact.Placeholder(name)
		}
	}
	return redact.Placeholder(otherwise)
}
