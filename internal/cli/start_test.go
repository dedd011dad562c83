//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
)

// console is the program on a pseudo-terminal of 80x24, with an emulator at the other end.
type console struct {
	t        *testing.T
	keyboard *os.File
	wait     func() error

	mu       sync.Mutex
	emulator *vt.Emulator
	output   bytes.Buffer
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func onConsole(t *testing.T, command *exec.Cmd) *console {
	t.Helper()
	command.Env = append(command.Env, "TERM=xterm-256color")
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	keyboard, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	check(t, err)
	c := &console{t: t, keyboard: keyboard, emulator: vt.NewEmulator(80, 24), wait: sync.OnceValue(command.Wait)}
	// Both copies end when their source is closed.
	go func() { _, _ = io.Copy(keyboard, c.emulator) }()
	go func() { _, _ = io.Copy(c, keyboard) }()
	t.Cleanup(func() {
		_ = c.wait() // the test's end has told it to stop
		check(t, keyboard.Close(), c.emulator.InputPipe().(io.Closer).Close())
	})
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.output.Write(p)
	return c.emulator.Write(p)
}

func (c *console) until(what string, condition func() bool) {
	c.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for now := range time.Tick(5 * time.Millisecond) {
		c.mu.Lock()
		met, screen := condition(), c.emulator.String()
		c.mu.Unlock()
		if met {
			return
		} else if now.After(deadline) {
			c.t.Fatalf("waited in vain for %s. The screen:\n%s", what, screen)
		}
	}
}

// send types keys and waits for the texts to show.
func (c *console) send(keys string, texts ...string) {
	c.t.Helper()
	_, err := io.WriteString(c.keyboard, keys)
	check(c.t, err)
	for _, text := range texts {
		c.until(text, func() bool { return strings.Contains(c.emulator.String(), text) })
	}
}

func (c *console) endsWell() {
	c.t.Helper()
	c.until("the terminal to be restored", func() bool { return !c.emulator.IsAltScreen() })
	check(c.t, c.wait())
	c.until("no sequence from a journal", func() bool { return !strings.Contains(c.output.String(), "\x1b]0;owned") })
}

// saveSessions leaves a finished run, a killed one with escape sequences in its texts, and a damaged one.
func saveSessions(t *testing.T, dir string) {
	t.Helper()
	const sly = "sly\x1b]0;owned\a\u009b"
	for name, records := range map[string][]journal.Record{
		"shop": {
			{Start: &journal.Start{Version: 1, Began: time.Now().Add(-time.Hour), Command: "run", URL: "http://shop.test/", Task: "Buy tea"}},
			{Step: &journal.Step{N: 1, URL: "http://shop.test/", Result: "opened the cart"}},
			{Finding: &journal.Finding{ID: "a1", Severity: journal.Major, Title: "Total is NaN", Step: 1}},
			{End: &journal.End{Status: journal.Completed}},
		},
		"killed" + sly: {
			{Start: &journal.Start{Version: 1, Began: time.Now().Add(-2 * time.Hour), Command: sly, URL: sly, Task: sly, Persona: sly, Model: sly}},
			{Finding: &journal.Finding{ID: sly, Severity: sly, Title: sly}},
		},
		"torn": {{Step: &journal.Step{}}},
	} {
		folder := filepath.Join(dir, "peruse_output", name)
		check(t, os.MkdirAll(folder, 0o750))
		writer, err := journal.Create(folder)
		check(t, err)
		for _, record := range records {
			check(t, writer.Append(record))
		}
		check(t, writer.Close(), os.Chtimes(folder, time.Time{}, time.Now().Add(-3*time.Hour)))
	}
}

func TestSessionsInAPipe(t *testing.T) {
	dir := t.TempDir()
	saveSessions(t, dir)
	printed := func(args ...string) string {
		command := peruse(t, append([]string{"sessions"}, args...)...)
		command.Dir = dir
		output, _ := command.CombinedOutput()
		return string(output)
	}
	for args, want := range map[string]string{
		"":                    "FOLDER STATUS STEPS FINDINGS SIZE URL ABOUT shop completed 1 1 ",
		"tea":                 "B http://shop.test/ Buy tea",
		"sly":                 "killedsly�]0;owned�� unfinished",
		"--clear soon":        `--clear cannot be "soon"; use an age`,
		"--status Damaged":    "ABOUT torn damaged 0 0 ",
		"--status lost":       `--status cannot be "lost"; use completed,`,
		"sly --json":          `"task": "sly\u001b]0;owned\u0007\u009b"`,
		"coffee":              "Nothing matches among 3 sessions.",
		"-o elsewhere":        "There are no sessions in elsewhere",
		"-o elsewhere --json": "[]",
	} {
		if got := printed(strings.Fields(args)...); !strings.Contains(strings.Join(strings.Fields(got), " "), want) || strings.ContainsAny(got, "\x1b\u009b") {
			t.Errorf("sessions %s printed %q, want %q", args, got, want)
		}
	}
	var entries []archive.Entry
	check(t, json.Unmarshal([]byte(printed("nan", "--json")), &entries))
	if len(entries) != 1 || entries[0].Task != "Buy tea" {
		t.Errorf("got %+v, want the one run with that finding", entries)
	}
}

func TestSessionsAreFilteredAndOpened(t *testing.T) {
	command := peruse(t, "sessions")
	saveSessions(t, command.Dir)
	c := onConsole(t, command)
	c.send("", "1 of 3", "1h ago", "Total is NaN", "■ unfinished", "✗ damaged")
	c.send("j", "2 of 3", "The run was killed")
	c.send("/quince", "No session matches")
	c.send("\x15TEA\r", "1 of 1", "Total is NaN")
	c.send("\r", "2 Steps")
	c.send("q", "Sessions  /TEA")
	c.send("\x1b", "1 of 3")
	c.send("sss", "Sessions  ✗ damaged")
	c.send("s", "3 of 3", "journal.jsonl does not begin")
	c.send("\x1b[<0;20;5M", "2 of 3") // a click on the second row
	c.send("G\r", "\n ✗ ")
	c.send("q")
	c.endsWell()
}

func TestOldRunsAreClearedWhenAsked(t *testing.T) {
	command := peruse(t, "sessions")
	output := filepath.Join(command.Dir, "peruse_output")
	for days, name := range []string{"2020-01-05_10-00-00_scan", "2020-01-04_10-00-00_scan", "2020-01-03_10-00-00_scan", "2020-01-02_10-00-00_scan", "baseline"} {
		check(t, os.MkdirAll(filepath.Join(output, name), 0o750))
		writer, err := journal.Create(filepath.Join(output, name))
		check(t, err)
		check(t, writer.Append(journal.Record{Start: &journal.Start{Version: 1, Began: time.Now().AddDate(0, 0, -10*days)}}), writer.Close())
		check(t, os.WriteFile(filepath.Join(output, name, "00001.jpg"), make([]byte, 2_000_000), 0o600))
	}
	for _, c := range [][2]string{
		{"--clear 25d", "nothing was deleted; add --yes to delete 1 run (2.0MB)"},
		{"--clear 25d --yes", "baseline is kept, since its folder has a name of your own.\nDeleted 1 run (2.0MB)."},
	} {
		if got, _ := peruse(t, append([]string{"sessions", "-o", output}, strings.Fields(c[0])...)...).CombinedOutput(); !strings.Contains(string(got), c[1]) {
			t.Errorf("%s printed %q, want %q", c[0], got, c[1])
		}
	}
	c := onConsole(t, command)
	c.send("", "1 of 4 · 8.0MB", "2.0MB")
	c.send("d", "Delete 1 run (2.0MB)?")
	c.send("njD", "Delete 3 runs (6.0MB)?")
	c.send("y", "1 of 2 · 4.0MB", "baseline was kept")
	c.send("q")
	c.endsWell()
}

func TestTheStartScreenRemembersTheLoginAndNotTheWrites(t *testing.T) {
	app := httptest.NewServer(http.FileServer(http.Dir("testdata/app")))
	t.Cleanup(app.Close)
	command, again := peruse(t), peruse(t)
	again.Dir, again.Env = command.Dir, command.Env
	yaml := "url: %s/about.html\nonly: /about.html\nsession-profiles:\n  admin:\n    headers: {X-Role: admin}\n"
	check(t, os.WriteFile(filepath.Join(command.Dir, "peruse.yaml"), fmt.Appendf(nil, yaml, app.URL), 0o600))
	c := onConsole(t, command)
	c.send("", "● none  ○ admin", "● hold")
	c.send("\t\t\tl\tl", "● admin", "● own")
	c.send("\r")
	if start := c.finish(filepath.Join(command.Dir, "peruse_output", "latest")); start.Login != "admin" || !start.OwnWrites {
		t.Errorf("got %+v, want the login and its own writes", start)
	}
	c = onConsole(t, again)
	c.send("", "● admin", "● hold")
	c.send("\x15localhost:1", "● none")
	c.send("\x03")
	c.endsWell()
}

func startIn(t *testing.T, yaml string, env ...string) (*console, string) {
	t.Helper()
	app := httptest.NewServer(http.FileServer(http.Dir("testdata/app")))
	t.Cleanup(app.Close)
	command := peruse(t)
	command.Env = append(command.Env, env...)
	check(t, os.WriteFile(filepath.Join(command.Dir, "peruse.yaml"), fmt.Appendf(nil, "url: %s\noutput: runs\n%s", app.URL, yaml), 0o600))
	c := onConsole(t, command)
	c.send("", app.URL, "None yet")
	return c, filepath.Join(command.Dir, "runs", "latest")
}

// finish reads the reports, quits, and returns how the run began.
func (c *console) finish(dir string) journal.Start {
	c.t.Helper()
	c.send("", "Verdict")
	c.send("q")
	c.endsWell()
	run, err := journal.Load(dir)
	check(c.t, err)
	return run.Start
}

func TestTheStartScreenChecksItsFieldsAndScans(t *testing.T) {
	c, dir := startIn(t, "task: Buy tea\n")
	c.send("\x01ftp://\r", "only http and https")
	c.send("\x15\r", "A task needs a model")
	c.send("\x15", "enter starts exploring")
	c.send("\r", "Verdict")
	c.send("fR", "still there")
	c.send("q", " steps on 2 pages", "▲ major", "Saved in runs/")
	c.endsWell()
	run, err := journal.Load(dir)
	check(t, err)
	if start := run.Start; start.Command != "scan" || start.Task != "" || start.TimeoutMS != 120_000 {
		t.Errorf("got %+v, want a scan with its own defaults, and no run of the re-check's", start)
	}
}

func TestTheStartScreenFindsTheModelForATask(t *testing.T) {
	model := modeltest.New(t, modeltest.Replies(`{"thought": "It is here.", "action": "done", "text": "Tea"}`))
	c, dir := startIn(t, "reports: bugs\n", "PERUSE_NO_MODEL=", "PERUSE_VLM_BASE_URL="+model.URL)
	c.send("\t\x1b[200~Name the quince\x1b[201~", "Model     ✓ ", "enter starts the task")
	c.send("\r")
	if start := c.finish(dir); start.Command != "run" || start.Task != "Name the quince" || start.Model == "" {
		t.Errorf("got %+v, want the task with the model", start)
	}
}

func TestTheStartScreenStartsAFocusGroup(t *testing.T) {
	c, dir := startIn(t, "reports: bugs\npersonas: [Keyboard, a poet]\n")
	c.send("\r", "● keyboard", "a poet needs a model")
	c.send("h ", "○ a poet")
	c.send("l ", "● mobile", "someone on a phone", "enter starts a focus group")
	c.send("\r")
	if got := fmt.Sprint(c.finish(dir).Members); got != "[{mobile mobile} {keyboard keyboard}]" {
		t.Errorf("the group was %s", got)
	}
}

func TestTheStartScreenOpensARecentSession(t *testing.T) {
	command := peruse(t)
	saveSessions(t, command.Dir)
	c := onConsole(t, command)
	c.send("", "Recent sessions", "shop.test  Buy tea")
	c.send("\r", "Type the address of your app.")
	c.send("\x1b[Z\r", "2 Steps")
	c.send("q", "Recent sessions")
	c.send("\x03")
	c.endsWell()
}

func TestASignalClosesTheStartScreenCleanly(t *testing.T) {
	for _, command := range []*exec.Cmd{peruse(t), peruse(t, "sessions")} {
		c := onConsole(t, command)
		c.send("", "None yet")
		check(t, command.Process.Signal(syscall.SIGTERM))
		c.until("the terminal to be restored", func() bool { return !c.emulator.IsAltScreen() })
		if err := c.wait(); exitCodeOf(err) != 130 {
			t.Errorf("%v: got %v, want exit code 130", command.Args, err)
		}
	}
}
