package devserver

import (
	"regexp"
	"strings"
	"sync"
)

const (
	tailBytes = 64 << 10
	tailLines = 30
)

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
	// dropped counts the bytes before those.
	dropped int
}

func (t *tail) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, chunk...)
	if extra := len(t.kept) - tailBytes; extra > 0 {
		t.kept, t.dropped = t.kept[extra:], t.dropped+extra
	}
	return len(chunk), nil
}

// decoration matches colours and cursor movements.
var decoration = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\x1bc`)

func (t *tail) size() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dropped + len(t.kept)
}

func (t *tail) lines() []string {
	lines := t.linesAfter(0)
	return lines[max(0, len(lines)-tailLines):]
}

// linesAfter gives what is kept of all that came after so many bytes.
func (t *tail) linesAfter(from int) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.kept[max(0, from-t.dropped):])
	// Half a line could hold half a secret, which no redactor would know.
	if from < t.dropped {
		_, text, _ = strings.Cut(text, "\n")
	}
	var lines []string
	for line := range strings.Lines(decoration.ReplaceAllString(text, "")) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			lines = append(lines, line[strings.LastIndexByte(line, '\r')+1:]) // a progress bar's last state
		}
	}
	return lines
}
