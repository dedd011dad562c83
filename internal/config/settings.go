// Package config reads peruse's settings from flags, the environment, .env and
// peruse.yaml, in that order. One table describes them all.
package config

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/browser/cloud"
	"github.com/peruse/peruse/internal/devserver"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/recheck"
	"github.com/peruse/peruse/session/schema"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// Command decides the defaults, and which flags there are.
type Command string

// The commands that take settings.
const (
	Replay Command = "replay"
	Report Command = "report"
	// Sessions opens runs as Replay does, and can print its list as JSON.
	Sessions Command = "sessions"

	Scan Command = "scan"
	Run  Command = "run"
	Demo Command = "demo"

	Compare    Command = "compare"
	FocusGroup Command = "focus-group"
	Login      Command = "login"
	Verify     Command = "verify"
	Export     Command = "export"
	// MCP has the settings of scan, run and verify that its tools do not give.
	MCP Command = "mcp"
	// Recheck is replay with --live.
	Recheck Command = "recheck"
)

// Values of settings that callers tell apart.
const (
	ModeFast    = "fast"
	ModeCode    = "code"
	NeverFail   = "none"
	UsualOutput = "./peruse_output"
)

// Settings is what a command was asked to do.
type Settings struct {
	URL, Task, Persona, ExtraInstructions string
	// Instructions or InstructionsFile say what to verify. ScriptName, if set, is what their script is usually called.
	Instructions, InstructionsFile, Script, ScriptName string
	NoScript                                           bool
	CheckTimeout                                       time.Duration
	// Personas make up a focus group, and Defined are those that peruse.yaml describes.
	Personas []string
	Defined  []persona.Persona

	Invariants []check.Invariant

	// Profile is the one in use, if any, and Profiles are all that peruse.yaml has.
	Profile  string
	Profiles []Profile
	// Start starts the app, which may take Wait to answer, and Reset puts its data back.
	Start, Reset devserver.Command
	Wait         time.Duration
	// AppHasEnded is set once Start has been run, and reports whether it has failed since.
	AppHasEnded func() bool
	// ServerLogFile is where the app logs. ServerLog is as in session.Options, and is set once that file or Start is followed.
	ServerLogFile string
	ServerLog     func() (since func() string)
	startPath     string
	// Screen and Touch are the browser preset.
	Screen page.Size
	Touch  bool
	// CI is set in a CI job, which has nobody to ask.
	CI bool
	// Unagreed is what the files ask for and the user has not agreed to. None of it is in effect.
	Unagreed []Request

	Timeout time.Duration
	// MaxSteps counts every step and is 0 unless the flag was given.
	MaxSteps, MaxModelSteps int
	MaxElements, MaxNudges  int
	Workers, Seed           int
	Fresh                   bool
	Shard                   journal.Shard
	Only                    []string
	Since, Spec             string

	NoModel bool
	NoAxe   bool
	Model   llm.Config
	Mode    string
	// Schema is nil unless one was named.
	Schema      *schema.Schema
	CellTimeout time.Duration

	Browser      string
	CDPURLs      []string
	Cloud        Cloud
	Headless     bool
	NoSandbox    bool
	StorageState string

	// Login is the one that SessionProfile names, and Secrets are the variables that a task may type.
	SessionProfile string
	Login          *login.Profile
	// Logins stand in for Login where SessionProfile names several.
	Logins  []*login.Profile
	Secrets map[string]string
	logins  logins

	Insecure bool
	// Writes is as given. AllowWrites or OwnWrites is what it comes to.
	Writes                    string
	AllowWrites, OwnWrites    bool
	AllowRequests, AllowHosts []string
	Rate                      float64

	// Resume is the folder of a scan to go on with, and CanResume is set for the command that takes one.
	Resume    string
	CanResume bool

	OutputDir, Workspace string
	Report               report.Options
	JSON, Plain, Verbose bool
	Preview              string
	Theme                themes.Pair
	// FailOn is a severity or NeverFail, and FailsOnChange is set if the setting also names changes.
	FailOn        string
	FailsOnChange bool
	// Log is set once DebugLog, if one is named, has been opened.
	DebugLog string
	Log      *slog.Logger

	// Baseline is nil unless one was named.
	Baseline *recheck.Baseline
	Ignore   []journal.IgnoreRule
	// Answers say, by the id of a question, whether its fact is meant.
	Answers map[string]bool
	// Accepted has the ids of the changes that are meant.
	Accepted []string

	// Notes are what the user should know about where settings came from.
	Notes []string
}

// Names of the settings that have rules of their own.
const (
	urlName      = "url"
	backendName  = "backend"
	modelName    = "model"
	baseURLName  = "base-url"
	apiKeyName   = "api-key"
	maxStepsName = "max-steps"
	personasName = "personas"
	headlessName = "headless"
	insecureName = "insecure"

	profileName      = "profile"
	portName         = "port"
	startPathName    = "start-path"
	startCommandName = "start-command"
	waitName         = "wait"
	presetName       = "browser-preset"
	instructionsName = "instructions"
	schemaName       = "schema"
	cellTimeoutName  = "cell-timeout"
	noSandboxName    = "no-sandbox"
	resumeName       = "resume"
	onlyName         = "only"
	sinceName        = "since"
	specName         = "spec"
)

const variablePrefix = "PERUSE_"

// setting is one row of the table.
type setting struct {
	// name is the flag, and the key in peruse.yaml.
	name, short string
	// alias is another key for it.
	alias string
	// variable follows variablePrefix; empty means that there is none.
	variable string
	field    field
	// usual is the default, and forScan replaces it for scan and demo.
	usual, forScan string
	help           string
	// group is its heading in help and in the manual.
	group  string
	noFlag bool
	// ofApp is about the user's own app, and so not for the demo.
	ofApp bool
	// namesRecipient is set where the value is a host that may get a password or a secret.
	namesRecipient bool
	// inFile limits what .env and peruse.yaml may say; nil is no limit.
	inFile *fileRule
}

// table lists every setting, each bound to its field of s.
func (s *Settings) table() []setting {
	return slices.Concat(under("App", []setting{
		{name: urlName, field: text(&s.URL, "URL"), ofApp: true, namesRecipient: true,
			inFile: loopbackOnly().orAgreedInProfile("test another machine"), help: "the app's address; also the first argument"},
		{name: portName, field: portNumber(), ofApp: true, noFlag: true, help: "in place of url: the app's port on localhost"},
		{name: profileName, variable: "PROFILE", field: text(&s.Profile, "NAME"), ofApp: true, help: "a set of settings from peruse.yaml"},
		{name: startPathName, variable: "START_PATH", field: startPath(&s.startPath),
			ofApp: true, help: "the page to start on, such as /settings"},
		{name: startCommandName, variable: "START_COMMAND", field: shellCommand(&s.Start), ofApp: true,
			inFile: ifAgreed("start the app with"), help: "start the app with this, and stop it after"},
		{name: "reset-command", variable: "RESET_COMMAND", field: shellCommand(&s.Reset), ofApp: true,
			inFile: ifAgreed("reset the app's data with"), help: "put the app's data back with this, before a replay that writes and between the files of a suite"},
		{name: "server-log", variable: "SERVER_LOG", field: filePath(&s.ServerLogFile, "FILE"), ofApp: true,
			inFile: insideProject(), help: "the app's log; what it gains during a server error goes into the finding"},
		{name: waitName, variable: "WAIT", field: seconds(&s.Wait), ofApp: true,
			help: "time for the app to answer; 120 in CI or with a start command, else 0 at the start and 60 after an outage"},
	}), under("Task", []setting{
		{name: "task", field: text(&s.Task, "TEXT"), help: "what to do, in your own words; needs a model"},
		{name: schemaName, variable: "SCHEMA", field: schemaFile(&s.Schema), help: "a JSON Schema that the task's output must fit"},
		{name: "persona", variable: "PERSONA", field: text(&s.Persona, "TEXT"),
			help: "whom to act as: a built-in or defined persona, or words for the model"},
		{name: personasName, field: repeated(&s.Personas, "LIST"), help: "a comma list, or a file with one a line; else the built-in ones"},
		{name: "extra-instructions", variable: "EXTRA_INSTRUCTIONS", field: text(&s.ExtraInstructions, "TEXT"), help: "more to tell the model"},
	}), under("Verifying", []setting{
		{name: instructionsName, field: text(&s.Instructions, "TEXT"), help: "what to check; in a profile, also the task of run and focus-group"},
		{name: instructionsFileName, field: filePath(&s.InstructionsFile, "PATH"),
			inFile: insideProject(), help: "a text file with the instructions, or a folder of them"},
		{name: scriptName, field: filePath(&s.Script, "FILE"), inFile: insideProject(),
			help: "the script to replay, and to save a pass in; else beside the instructions' file, or in peruse_scripts"},
		{name: noScriptName, field: toggle(&s.NoScript), help: "neither replay nor save a script"},
		{name: checkTimeoutName, variable: "CHECK_TIMEOUT", field: duration(&s.CheckTimeout),
			usual: "5s", help: "time for a check to come true, or a control to appear"},
	}), under("Exploring", []setting{
		{name: "timeout", variable: "TIMEOUT", field: duration(&s.Timeout), forScan: "2m", help: "time for the whole run; 0 is no limit"},
		{name: maxStepsName, variable: "MAX_STEPS", field: count(&s.MaxModelSteps, 1),
			usual: "50", forScan: "30", help: "most model steps; as a flag, also the explorer's"},
		{name: "workers", variable: "WORKERS", field: count(&s.Workers, 0), help: "browser contexts that work at once; 0 suits the machine"},
		{name: "seed", variable: "SEED", field: seed(&s.Seed), help: "repeat the explorer's choices, with one worker"},
		{name: "fresh", variable: "FRESH", field: toggle(&s.Fresh), help: "ignore what earlier scans learned of the app"},
		{name: onlyName, variable: "ONLY", field: repeated(&s.Only, "PATH"), ofApp: true,
			help: "keep to these pages; * stands for anything; repeatable"},
		{name: sinceName, field: text(&s.Since, "REF"), ofApp: true, help: "go first to the code that differs from this git revision"},
		{name: specName, field: filePath(&s.Spec, "FILE"), inFile: insideProject(),
			help: "check the requirements in this file, such as a README or a ticket, after exploring; the usual --timeout is then 10m"},
		{name: resumeName, field: filePath(&s.Resume, "DIR"), inFile: never(), help: "go on with the interrupted scan in this folder"},
		{name: "shard", variable: "SHARD", field: shard(&s.Shard), help: "do one part of a scan that is split by page template, such as 2/4"},
		{name: "no-axe", variable: "NO_AXE", field: toggle(&s.NoAxe), help: "leave out axe-core's accessibility rules"},
	}), under("Safety", []setting{
		{name: "writes", field: choice(&s.Writes, "hold", "own", "all"), inFile: never(),
			help: "hold writes, which is usual; or let peruse make, change and delete its own records; or let all through"},
		{name: "allow-writes", field: toggle(&s.AllowWrites), inFile: never(),
			help: "--writes all: let writes through to loopback and the hosts in scope"},
		{name: "allow-request", field: repeated(&s.AllowRequests, "REQUEST"),
			inFile: never(), help: "let one write through, such as 'POST /search'; repeatable"},
		{name: "allow-host", alias: "hosts", field: commaList(&s.AllowHosts, "HOST"), namesRecipient: true,
			inFile: never().orAgreedInProfile("explore the host"), help: "explore this host too; repeatable"},
		{name: "rate", variable: "RATE", field: amount(&s.Rate), inFile: never(),
			help: "requests a second off loopback; 0 is the usual polite pace"},
		{name: insecureName, field: toggle(&s.Insecure), ofApp: true, inFile: never(),
			help: "accept a self-signed or expired certificate off loopback too"},
	}), under("Login", []setting{
		{name: sessionProfileName, variable: "SESSION_PROFILE", field: joined(&s.SessionProfile, "NAME"),
			ofApp: true, help: "start signed in, by a login in peruse.yaml or one that peruse login has saved; " +
				"several run as a focus group, and try each other's pages"},
		{name: "login-host", variable: "LOGIN_HOST", field: commaList(&s.logins.hosts, "HOST"), ofApp: true, namesRecipient: true,
			inFile: ifAgreed("type the password at"), help: "trust this sign-in provider with the password; repeatable"},
		{name: secretName, alias: "secrets", field: variableNames(&s.logins.secrets), inFile: ifAgreed("let the task type the variable"),
			help: "let the task type this variable as {{NAME}}, and keep it out of all output; repeatable"},
		{name: "storage-state", variable: "STORAGE_STATE", field: filePath(&s.StorageState, "FILE"),
			help: "start signed in, from a login saved by Playwright"},
	}), under("Output", []setting{
		{name: "output", short: "o", variable: "OUTPUT_DIR", field: filePath(&s.OutputDir, "DIR"),
			usual: UsualOutput, help: "where each run gets its folder"},
		{name: "workspace", variable: "WORKSPACE", field: filePath(&s.Workspace, "DIR"), inFile: neverText(),
			help: "holds downloads and saved files, and all that may be uploaded; else a folder in the run's"},
		{name: "reports", field: someOf(&s.Report.Kinds, report.Kinds()), usual: "all", forScan: "bugs", help: "a comma list of reports"},
		{name: "format", variable: "FORMAT", field: someOf(&s.Report.Formats, report.Formats()),
			usual: "md,html", help: "a comma list of the reports' formats"},
		{name: "max-report-screenshots", variable: "MAX_REPORT_SCREENSHOTS",
			field: count(&s.Report.MaxScreenshots, 0), usual: "10", help: "most pictures in a Markdown report; 0 is all"},
		{name: "fail-on", field: threshold(&s.FailOn, &s.FailsOnChange), usual: NeverFail,
			help: "exit with 1 on a finding this bad or worse, or in compare on a change, as in major,change; " +
				"verify also does on a failed verdict, unless this is given as none"},
		{name: "baseline", variable: "BASELINE", field: baseline(&s.Baseline),
			help: "an earlier run's folder or result.json; only new findings then count for --fail-on"},
		{name: "json", field: toggle(&s.JSON), inFile: never(), help: "print the result, and nothing else, on standard output"},
		{name: "debug-log", variable: "DEBUG_LOG", field: filePath(&s.DebugLog, "FILE"), inFile: neverText(),
			help: "add to this file why each request was held or passed, and why a suspicion was dropped"},
	}), under("Model", []setting{
		{name: "no-model", variable: "NO_MODEL", field: toggle(&s.NoModel), help: "use the explorer alone, and look for no model server"},
		{name: backendName, variable: "VLM_BACKEND", field: choice(&s.Model.Backend, llm.Backends()...),
			help: "the kind of model server, else discovered"},
		{name: modelName, variable: "VLM_MODEL", field: text(&s.Model.Model, "NAME"), help: "the model, else an installed vision model"},
		{name: baseURLName, variable: "VLM_BASE_URL", field: text(&s.Model.BaseURL, "URL"),
			help: "the model server's address, else the back end's usual one"},
		{name: "mode", variable: "MODE", field: choice(&s.Mode, "vision", ModeFast, ModeCode), usual: "vision",
			inFile: neverCode(), help: "fast sends the model no pictures; code has it write JavaScript, for long extraction"},
		{name: cellTimeoutName, variable: "CELL_TIMEOUT", field: duration(&s.CellTimeout),
			usual: "20s", help: "in code mode, how long a cell may go without a browser action"},
		{name: "reasoning", variable: "VLM_REASONING", field: choice(&s.Model.Reasoning, llm.ReasoningLevels()...),
			help: "how long the model may think, else off on a local server"},
		{name: apiKeyName, variable: "VLM_API_KEY", field: text(&s.Model.APIKey, "KEY"),
			noFlag: true, help: "the model server's key, else the service's usual variable"},
		{name: "num-ctx", variable: "VLM_NUM_CTX", field: count(&s.Model.NumCtx, 1),
			usual: "32768", noFlag: true, help: "Ollama's context size in tokens"},
		{name: "retries", variable: "VLM_RETRIES", field: count(&s.Model.Retries, 0),
			usual: "2", noFlag: true, help: "more tries after a failed model call"},
		{name: "reply-timeout", variable: "VLM_TIMEOUT", field: seconds(&s.Model.Timeout),
			usual: "10m", noFlag: true, help: "how long the model may take for one reply"},
		{name: "cooldown", variable: "VLM_COOLDOWN", field: seconds(&s.Model.Cooldown),
			usual: "3", noFlag: true, help: "seconds to wait before trying again"},
		{name: "max-dom-elements", variable: "MAX_DOM_ELEMENTS", field: count(&s.MaxElements, 0),
			usual: "100", noFlag: true, help: "most controls shown to the model; 0 is all"},
		{name: "max-nudges", variable: "MAX_NUDGES", field: count(&s.MaxNudges, 0), usual: "3",
			noFlag: true, help: "hints to a looping model before the run counts as stuck"},
	}), under("Browser", []setting{
		{name: headlessName, variable: "HEADLESS", field: toggle(&s.Headless), usual: "true", help: "hide the browser's window"},
		{name: presetName, variable: "BROWSER_PRESET", field: browserPreset(&s.Screen, &s.Touch),
			help: "the screen, unless a persona has its own: desktop, wide, tablet, mobile or a size such as 1024x768"},
		{name: "browser", variable: "BROWSER", field: text(&s.Browser, "PATH"),
			inFile: installedOnly(), help: "the browser's program, else found"},
		{name: noSandboxName, variable: "NO_SANDBOX", field: toggle(&s.NoSandbox), inFile: never(),
			help: "start the browser without its sandbox, where it cannot have one; only for apps that you trust"},
		{name: "cdp-url", variable: "CDP_URL", field: addresses(&s.CDPURLs), inFile: loopbackAddresses(),
			help: "use a running browser through its debugging address; repeat it to spread the work"},
	}), under("Cloud browser", []setting{
		{name: "cloud", variable: "CLOUD", field: toggle(&s.Cloud.On), ofApp: true, inFile: never(),
			help: "rent a browser from Browser Use Cloud, with the key in " + cloud.KeyVariable},
		{name: "cloud-profile", variable: "CLOUD_PROFILE", field: text(&s.Cloud.Profile, "ID"),
			ofApp: true, inFile: never(), help: "start with the cookies of this cloud profile"},
		{name: "cloud-proxy", variable: "CLOUD_PROXY", field: country(&s.Cloud.Country), ofApp: true,
			inFile: never(), help: "the country of the cloud's proxy, such as de, or none; else us"},
		{name: "cloud-timeout", variable: "CLOUD_TIMEOUT", field: duration(&s.Cloud.Cap), ofApp: true,
			inFile: never(), help: "when the cloud stops the browser by itself; else just after --timeout, or 1h"},
		{name: "no-live-view", variable: "NO_LIVE_VIEW", field: toggle(&s.Cloud.NoLiveView),
			ofApp: true, help: "do not open the cloud browser's live view"},
		{name: "cloud-url", variable: "CLOUD_URL", field: text(&s.Cloud.BaseURL, "URL"),
			ofApp: true, noFlag: true, inFile: never(), help: "the cloud's API, for a mock or a gateway"},
	}), under("Display", []setting{
		{name: "plain", field: toggle(&s.Plain), help: "print lines in place of the live view"},
		{name: "preview", variable: "PREVIEW", field: choice(&s.Preview, ui.Previews()...),
			usual: "auto", help: "how the live view draws the page"},
		{name: "theme", variable: "THEME", field: theme(&s.Theme), usual: themes.Auto, help: "the view's colours: a YAML file or a name"},
		{name: "verbose", short: "v", field: toggle(&s.Verbose), help: "print every step"},
	}))
}

func under(group string, rows []setting) []setting {
	for i := range rows {
		rows[i].group = group
	}
	return rows
}

func (s setting) defaultFor(command Command) string {
	if command == Report && s.name == "reports" || command == Verify && s.name == "fail-on" {
		return ""
	}
	if command == Compare && s.name == "timeout" {
		return "4m"
	}
	if (command == Scan || command == Compare || command == Demo || (command == Recheck || command == Verify) && s.name == "reports") && s.forScan != "" {
		return s.forScan
	}
	return s.usual
}

func (s setting) appliesTo(command Command) bool {
	if command == Login {
		return slices.Contains([]string{urlName, portName, profileName, startPathName, startCommandName,
			waitName, sessionProfileName, "browser", noSandboxName, insecureName, "cdp-url", "output"}, s.name)
	}
	if command == Export {
		return s.name == "output"
	}
	if command == Sessions {
		return slices.Contains([]string{"output", "json", "plain", "preview", "theme"}, s.name)
	}
	if command == Report {
		return slices.Contains([]string{"output", "reports", "format", "max-report-screenshots", "fail-on", "json"}, s.name)
	}
	if command == Replay {
		return slices.Contains([]string{"output", "plain", "preview", "theme", "verbose"}, s.name)
	}
	if s.name == resumeName || s.name == specName {
		return command == Scan
	}
	if s.name == sinceName || s.name == onlyName {
		return command == Scan || command == Compare || s.name == onlyName && command == FocusGroup
	}
	if command == Compare && (s.group == "Model" || s.group == "Cloud browser" ||
		slices.Contains([]string{"task", "extra-instructions", "shard", "baseline", portName}, s.name)) {
		return s.name == "no-model" // which it always is, but a script may pass it to every command
	}
	if command == MCP {
		return s.suitsMCP()
	}
	if isVerifys(s.name) {
		return command == Verify
	}
	if command == Verify && slices.Contains([]string{"task", "seed", "fresh", "shard"}, s.name) {
		return false
	}
	if command == Recheck && (strings.HasPrefix(s.variable, "VLM_") || slices.Contains([]string{
		"task", "persona", "extra-instructions", "no-model", "mode", maxStepsName, "workers", "seed", "fresh", "shard", "baseline",
	}, s.name)) {
		return false
	}
	if s.name == schemaName || s.name == cellTimeoutName {
		return command == Run
	}
	if s.name == personasName {
		return command == FocusGroup || command == Demo
	}
	return command != Demo || !s.ofApp // the demo has its own shop
}

// answersTo accepts a key of peruse.yaml in any case, spelled as the flag or
// as the variable.
func (s setting) answersTo(key string) bool {
	key = strings.TrimPrefix(strings.ToUpper(strings.ReplaceAll(key, "-", "_")), variablePrefix)
	return key != "" && (key == s.variable || strings.EqualFold(key, s.alias)) || strings.EqualFold(strings.ReplaceAll(key, "_", "-"), s.name)
}
