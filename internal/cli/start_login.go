package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/session"
)

// loginsFor gives the logins that the start screen offers for an address, and
// the one to begin with: that last picked for it in this folder, or else the settings'.
func loginsFor(settings config.Settings, address string) (names []string, usual string) {
	names, usual = settings.DefinedLogins(), loginOf(settings)
	if app, err := session.ParseURL(address); err == nil {
		names = append(names, config.SavedLogins(app)...)
	}
	if usual != "" {
		names = slices.Insert(names, 0, usual)
	}
	var distinct []string
	for _, name := range names {
		if !slices.ContainsFunc(distinct, func(other string) bool { return strings.EqualFold(other, name) }) {
			distinct = append(distinct, name)
		}
	}
	if file, err := pickedLoginFile(address); err == nil {
		if last, err := os.ReadFile(file); err == nil && (len(last) == 0 || slices.Contains(distinct, string(last))) {
			usual = string(last)
		}
	}
	return distinct, usual
}

// loginOf names the settings' login as --session-profile would, which may be several.
func loginOf(settings config.Settings) string {
	if len(settings.Logins) == 0 {
		return settings.SessionProfile
	}
	var names []string
	for _, login := range settings.Logins {
		names = append(names, login.Name)
	}
	return strings.Join(names, ",")
}

// rememberLogin keeps only a pick that differs from the settings', so that a change of those still counts.
func rememberLogin(address, picked, ofSettings string) error {
	file, err := pickedLoginFile(address)
	if err != nil {
		return err
	}
	if picked == ofSettings {
		return os.RemoveAll(file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(picked), 0o600)
}

// pickedLoginFile goes by the folder too, since another project may define another login by that name for the same port.
func pickedLoginFile(address string) (string, error) {
	app, err := session.ParseURL(address)
	if err != nil {
		return "", err
	}
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	home, err := os.UserConfigDir()
	return filepath.Join(home, "peruse", "picked", fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", folder, app.Host)))), err
}
