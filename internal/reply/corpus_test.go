package reply_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/reply"
)

// captured is a real model's reply. Want holds the actions that it asks for.
type captured struct {
	Reply     string
	Truncated bool
	Want      string
}

func readCorpus(t *testing.T, model string) []captured {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "replies", model+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var corpus []captured
	for line := range bytes.Lines(data) {
		var c captured
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		corpus = append(corpus, c)
	}
	return corpus
}

// TestCorpus checks that no reply yields an action that it did not ask for, and
// that the README's table is what the parser recovers.
func TestCorpus(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join("..", "..", "testdata", "replies", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"SmolLM2-1.7B-Instruct", "SmolVLM-500M-Instruct"} {
		corpus := readCorpus(t, model)
		asking, missed, by := 0, 0, map[reply.Strategy]int{}
		for i, c := range corpus {
			got, err := reply.Parse(c.Reply, c.Truncated)
			if c.Want != "" {
				asking++
			}
			switch {
			case err == nil && !strings.HasPrefix(c.Want+"; ", actionsOf(got)+"; "):
				t.Errorf("%s:%d gave %s, but asks for %q:\n%s", model, i+1, actionsOf(got), c.Want, c.Reply)
			case err == nil:
				by[got.Strategy]++
			case c.Want != "":
				missed++
				t.Logf("%s:%d missed %s: %v", model, i+1, c.Want, err)
			}
		}
		row := fmt.Sprintf("| %s | %d | %d |", model, len(corpus), asking)
		for _, count := range []int{by[reply.Direct], by[reply.Fenced], by[reply.Braces], by[reply.Partial], by[reply.Natural], missed} {
			row += fmt.Sprintf(" %d (%.0f%%) |", count, 100*float64(count)/float64(asking))
		}
		if !bytes.Contains(readme, []byte(row)) {
			t.Errorf("testdata/replies/README.md lacks the row\n%s", row)
		}
	}
}
