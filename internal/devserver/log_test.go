package devserver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/devserver"
)

func TestALogGivesWhatItHasGained(t *testing.T) {
	name := filepath.Join(t.TempDir(), "app.log")
	for _, bad := range []string{name, filepath.Dir(name)} {
		if _, err := devserver.FollowFile(bad); err == nil || !strings.Contains(err.Error(), "--server-log") {
			t.Errorf("%s: %v", bad, err)
		}
	}
	write := func(text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const old = "an old line\n"
	for text, want := range map[string]string{
		old: "", old + "\x1b[31mnew\x1b[0m\r\n": "new", "emptied\n": "emptied",
		old + strings.Repeat("half a secret ", 10000) + "\nlast\n": "last",
	} {
		write(old)
		log, err := devserver.FollowFile(name)
		if err != nil {
			t.Fatal(err)
		}
		since := log()
		if write(text); since() != want {
			t.Errorf("got %.40q, want %q", since(), want)
		}
	}
}
