package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTeachAddsOnceAndKeepsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	agents := filepath.Join(dir, agentsFile)
	if err := os.WriteFile(agents, []byte("# Ours\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{3, 0} {
		if wrote, err := Teach(dir); err != nil || len(wrote) != want {
			t.Fatalf("wrote %q, %v; want %d files", wrote, err, want)
		}
	}
	if content, _ := os.ReadFile(agents); !strings.HasPrefix(string(content), "# Ours\r\n\r\n"+agentsHeading+"\r\n") {
		t.Errorf("%s is:\n%s", agentsFile, content)
	}
	if content, _ := os.ReadFile(filepath.Join(dir, skillFiles[0])); !strings.HasPrefix(string(content), "---\nname: peruse\n") ||
		!strings.Contains(string(content), Guide) {
		t.Errorf("the skill is:\n%s", content)
	}
}
