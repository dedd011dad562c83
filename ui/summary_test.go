//go:build unix

package ui_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

func TestTheSummaryKeepsTheVerdictAndTheWorstBugsOnASmallScreen(t *testing.T) {
	run, records := &journal.Run{Dir: "out/1"}, task()
	for n := range 40 {
		slip := finding(journal.Minor, fmt.Sprint("Slip ", n, strings.Repeat(" and more", 20)))
		if n >= 30 {
			slip.Finding.Kind, slip.Finding.Rule = journal.Accessibility, "label"
		}
		records = append(records, slip)
	}
	for _, record := range append(records, finding(journal.Critical, "Checkout crashes"), end(journal.Completed)) {
		run.Add(record)
	}
	keyboard, terminal, err := pty.Open()
	must(t, err)
	must(t, pty.Setsize(keyboard, &pty.Winsize{Cols: 80, Rows: 24}))
	go func() {
		ui.Summary(terminal, run, nil)
		_ = terminal.Close() // which ends the copy
	}()
	screen := vt.NewEmulator(80, 24)
	_, _ = io.Copy(screen, keyboard) // Linux ends it with an error
	lines := strings.Split(strings.TrimSpace(screen.String()), "\n")
	must(t, errors.Join(keyboard.Close(), screen.Close()))

	for i, want := range map[int]string{
		0: "42 findings", 1: "Checkout crashes", 2: "Total is NaN", 3: "… (unproven)", 5: "More findings",
		len(lines) - 6: "Accessibility (1)", len(lines) - 4: "Held writes (1): --allow-request 'POST /cart'",
		len(lines) - 2: "Notes (1): The model is slow.", len(lines) - 1: "Saved in out/1",
	} {
		if !strings.Contains(lines[i], want) {
			t.Errorf("line %d lacks %q:\n%s", i, want, screen)
		}
	}
}
