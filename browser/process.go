package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/peruse/peruse/browser/install"
)

// process is a browser that we started.
type process struct {
	cmd     *exec.Cmd
	profile *profile
	pipe    *pipe
	stderr  *lastLines
	network networkWatch
	// kill ends the browser and all its children.
	kill func()
}

func flags(profileDir string, options Options) []string {
	flags := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profileDir, "--no-startup-window",
		"--no-first-run", "--no-default-browser-check", "--mute-audio", "--password-store=basic", "--use-mock-keychain",
		// The browser itself must not call home.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-default-apps", "--disable-extensions", "--disable-domain-reliability", "--disable-quic", "--no-pings",
		"--disable-client-side-phishing-detection", "--metrics-recording-only",
		// Tabs that nobody watches must run at full speed.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-dev-shm-usage",
		"--disable-back-forward-cache", "--allow-insecure-localhost", "--disable-smooth-scrolling",
		// On Windows it would start itself anew, and lose the pipe: for an administrator, and Edge under a compatibility layer.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
		// A screenshot then needs one frame fewer.
		"--enable-features=CDPScreenshotNewSurface",
		// DeferRendererTasksAfterInput adds a frame's delay to every click. Reporting posts past the guard.
		// RenderDocument builds a new compositor for every page, and a spare renderer only takes memory.
		// MacAppCodeSignClone copies the whole app at each start, and a browser that is killed leaves that copy behind.
		"--disable-features=DeferRendererTasksAfterInput,RenderDocument,SpareRendererForSitePerProcess,Reporting,NetworkErrorLogging,Prerender2,HttpsUpgrades,Translate,MediaRouter,OptimizationHints,MacAppCodeSignClone,AutofillServerCommunication",
	}
	if !options.Visible {
		flags = append(flags, "--headless", "--hide-scrollbars", "--disable-gpu",
			// A headless browser otherwise claims to have no mouse, and hover styles never apply.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if options.WhyNoSandbox() != "" {
		flags = append(flags, "--no-sandbox")
	}
	if options.Insecure {
		flags = append(flags, "--ignore-certificate-errors") // service workers are beyond what a tab is told
	}
	return flags
}

func startProcess(options Options) (*process, error) {
	profiles := install.ProfileFolder(options.Path)
	sweepProfiles(profiles)
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = commands.Close() }()
	fromBrowser, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, toBrowser.Close())
	}
	defer func() { _ = replies.Close() }()

	p := &process{pipe: newPipe(toBrowser, fromBrowser), stderr: &lastLines{}}
	if p.profile, err = newProfile(profiles); err != nil {
		return nil, errors.Join(err, p.pipe.Close())
	}
	p.cmd = exec.Command(options.Path, flags(p.profile.dir, options)...) //nolint:noctx // it outlives the launch's context; stop ends it
	p.network.crashed, p.network.report = context.WithCancel(context.Background())
	p.cmd.Stderr = io.MultiWriter(p.stderr, p.network)
	p.cmd.WaitDelay = time.Second
	if p.kill, err = startWithPipe(p.cmd, commands, replies, p.profile.dir); err != nil {
		err = fmt.Errorf("cannot start the browser (%w); name Chrome, Chromium or Edge with --browser, or run `peruse install-browser`", err)
		return nil, errors.Join(err, p.pipe.Close(), p.profile.remove())
	}
	p.kill = sync.OnceFunc(p.kill)
	return p, nil
}

// watch ends a browser that is frozen or has lost its cookies, and with it every call that waits for it.
func (p *process) watch(alive context.Context) {
	ctx, cancel := context.WithCancel(alive)
	defer cancel()
	defer context.AfterFunc(p.network.crashed, cancel)()
	fault := "the browser's network process crashed"
	if p.pipe.pulse.staysSilent(ctx, p.pipe.Send) {
		fault = "the browser froze: " + errSilent.Error()
	} else if alive.Err() != nil {
		return
	}
	p.pipe.fault.Store(&fault)
	p.kill()
	_ = p.pipe.Close() // a child that left the process group may hold its other end
}

// networkWatch reads the browser's log, which alone tells that its network process has
// crashed. The browser starts another, but every context is then without its cookies.
type networkWatch struct {
	crashed context.Context
	report  context.CancelFunc
}

func (n networkWatch) Write(log []byte) (int, error) {
	for line := range bytes.Lines(log) {
		// A page's console may be logged too, so the line must name the browser's own source file.
		if source, message, _ := bytes.Cut(line, []byte("] ")); bytes.Contains(source, []byte("network_service")) &&
			bytes.HasPrefix(message, []byte("Network service crashed")) {
			n.report()
		}
	}
	return len(log), nil
}

// stop kills the browser. A polite exit would run unload handlers and send
// queued requests after the guard has gone.
func (p *process) stop() error {
	p.kill()
	_ = p.cmd.Wait() // it reports the kill
	return p.profile.remove()
}

// startFailure explains a browser that exited, or stayed silent, at its start.
func (p *process) startFailure() error {
	said := p.stderr.String()
	advice := "name a working Chrome, Chromium or Edge with --browser, or run `peruse install-browser`"
	switch {
	case lacksSandbox(said):
		return sandboxFailure(p.cmd.Path)
	case strings.Contains(said, "Missing X server"):
		return errors.New("there is no display to show the browser on; leave out --no-headless")
	case strings.Contains(said, "shared libraries"):
		advice = "install your distribution's chromium package, which brings the libraries"
	}
	said = strings.TrimSpace(said)
	if said != "" {
		said = fmt.Sprintf(" (%q)", said[strings.LastIndexByte(said, '\n')+1:])
	}
	return fmt.Errorf("the browser %s did not start%s; %s", p.cmd.Path, said, advice)
}

// lastLines keeps the end of what is written to it.
type lastLines struct {
	mu   sync.Mutex
	text []byte
}

func (l *lastLines) Write(more []byte) (int, error) {
	const keep = 16 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, more...)
	l.text = l.text[max(0, len(l.text)-keep):]
	return len(more), nil
}

func (l *lastLines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}
