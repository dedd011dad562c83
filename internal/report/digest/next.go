package digest

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/session/journal"
)

// Next is the one command that tests more than a run did.
type Next struct {
	// Why is peruse's own words, and Command is quoted for a shell. It names no file of this machine.
	Why, Command string
}

// storedLogin is what a journal calls a login that came from a file.
const storedLogin = "storage state"

// NextOf is zero for a run that did not get to see the app.
func NextOf(run *journal.Run) Next {
	address, isWeb := shareable(run.Start.URL)
	if !isWeb || !Checked(run) {
		return Next{}
	}
	logins := loginsOf(run)
	isDead := slices.ContainsFunc(run.Caveats(), func(c journal.Caveat) bool { return c.Kind == journal.DeadLogin })
	if isDead || run.OnlySignIn() {
		profile := "tester"
		if len(logins) == 1 {
			profile = logins[0]
		}
		return Next{"Sign in by hand once, and scan the app with that login.",
			shell("peruse", "login", address.String(), "--session-profile", profile) + " && " +
				shell("peruse", "scan", address.String(), "--session-profile", profile)}
	}
	command, why, flags := furtherOf(run, guard.IsLoopback(address))
	for _, login := range logins {
		flags = append(flags, "--session-profile", login)
	}
	if slices.ContainsFunc(parts(run), func(part *journal.Run) bool { return part.Start.Login == storedLogin }) {
		why += " Add your --storage-state."
	}
	if len(run.Spec.Requirements) > 0 {
		why += " Add your --spec."
	}
	return Next{why + " Add any flags that your app needs to be reached.", shell(slices.Concat([]string{"peruse", command, address.String()}, flags)...)}
}

// furtherOf chooses what to do more of. It offers writes for an app on another machine only when nothing else is left.
func furtherOf(run *journal.Run, isLocal bool) (command, why string, flags []string) {
	start := run.Start
	isUnfinished := run.Last.Untried > 0 || run.Status() != journal.Completed
	wantsWrites := run.HeldWrites.Len() > 0 && !start.AllowWrites && !start.OwnWrites
	command = "scan"
	switch isExploring := start.Command == "scan" || start.Command == "focus-group" && start.Task == ""; {
	case !isExploring:
		return command, "A scan tries every control that it safely can, where this run kept to its job.", nil
	case isUnfinished:
		const round = 5 * time.Minute
		why, flags = "This explores for longer.", []string{"--timeout", fmt.Sprintf("%.0fm", ((3 * run.Elapsed()).Truncate(round) + round).Minutes())}
		fallthrough
	case wantsWrites:
		var same []string
		command, same = sameVisit(run)
		flags = append(same, flags...)
	case len(start.Only) > 0 || start.Shard.Count > 1:
		why = "This scans the whole app."
	case len(run.Members) == 0:
		command, why = "focus-group", "Nothing is left for one visitor. This comes back with a phone, a keyboard, a screen reader and more."
	default:
		why, flags = "Nothing is left for these personas. This scans the app as if for the first time.", []string{"--fresh"}
	}
	switch {
	case start.AllowWrites:
		return command, why + " Like this run, it lets the app's data change.", append(flags, "--writes", "all")
	case start.OwnWrites || wantsWrites && (isLocal || !isUnfinished):
		return command, journal.Sentences(why, OwnOffer), append(flags, "--writes", "own")
	}
	return command, why, flags
}

// sameVisit gives the command and flags that come back to the same pages as the same visitors.
func sameVisit(run *journal.Run) (command string, flags []string) {
	for _, pattern := range run.Start.Only {
		flags = append(flags, "--only", pattern)
	}
	if shard := run.Start.Shard; shard.Count > 1 {
		flags = append(flags, "--shard", fmt.Sprintf("%d/%d", shard.Index, shard.Count))
	}
	if run.Start.Persona != "" {
		flags = append(flags, "--persona", run.Start.Persona)
	}
	if len(run.Members) == 0 || len(loginsOf(run)) > 1 {
		return "scan", flags
	}
	var names []string
	steps := 0
	for _, member := range run.Members {
		names, steps = append(names, member.Start.Persona), max(steps, member.Last.N)
	}
	if !strings.Contains(strings.Join(names, ""), ",") { // which would split a name in two
		flags = append(flags, "--personas", strings.Join(names, ","))
	}
	return "focus-group", append(flags, "--max-steps", fmt.Sprint(max(3*steps, 100)))
}

func loginsOf(run *journal.Run) (logins []string) {
	for _, part := range parts(run) {
		if login := part.Start.Login; login != "" && login != storedLogin && !slices.Contains(logins, login) {
			logins = append(logins, login)
		}
	}
	return logins
}

// shareable drops the password from an address, and each part from which a secret was cut.
func shareable(address string) (_ *url.URL, isWeb bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, false
	}
	parsed.User = nil
	if strings.Contains(parsed.String(), redact.Mark) {
		parsed.RawQuery, parsed.Fragment = "", ""
	}
	if strings.Contains(parsed.Path, redact.Mark) {
		parsed.Path = "/"
	}
	return parsed, true
}

// plainWord needs no quotes, which cmd.exe would keep.
var plainWord = regexp.MustCompile(`^[\w./:,-]+$`)

func shell(words ...string) string {
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = inert.ShellWord(word)
		}
	}
	return strings.Join(words, " ")
}
