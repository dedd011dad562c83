package config

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// DefinedLogins names the logins of peruse.yaml.
func (s *Settings) DefinedLogins() (names []string) {
	for _, defined := range s.logins.defined {
		names = append(names, defined.name)
	}
	return names
}

// SavedLogins names those that `peruse login` has saved for the app.
func SavedLogins(app *url.URL) (names []string) {
	usual, err := SavedLogin(app, DefaultLogin)
	if err != nil {
		return nil
	}
	files, _ := os.ReadDir(filepath.Dir(usual)) // most apps have none
	for _, file := range files {
		if name, isLogin := strings.CutSuffix(file.Name(), filepath.Ext(usual)); isLogin {
			names = append(names, name)
		}
	}
	return names
}
