package cli

import (
	"os"
	"testing"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/devserver"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

func TestASavedRunGetsALoginOnlyForTheUsersOwnApp(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	yaml := "session-profile: clerk\nsession-profiles:\n  admin: {headers: {X-Role: admin}}\n  clerk: {headers: {X-Role: clerk}}\n"
	if err := os.WriteFile("peruse.yaml", []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ url, login, want string }{
		{"http://localhost:3000/", "admin", "admin"}, {"http://localhost:3000/", "", ""}, {"https://elsewhere.invalid/", "admin", ""},
	} {
		settings, err := settingsFor(journal.Start{URL: c.url, Login: c.login})
		var got string
		if settings.Login != nil {
			got = settings.Login.Name
		}
		if err != nil || got != c.want {
			t.Errorf("%+v: got the login %q, %v", c, got, err)
		}
	}
}

func TestAKeyNeitherWritesNorResets(t *testing.T) {
	ofTask := config.Settings{AllowWrites: true, AllowRequests: []string{"POST /cart"}, Reset: devserver.Command{Line: "reset"}}
	got := forRecheck(ofTask, ui.Recheck{Run: journal.Start{Command: "run"}}, "out")
	if got.AllowWrites || got.AllowRequests != nil || got.Reset.Line != "" {
		t.Errorf("got %+v", got)
	}
}
