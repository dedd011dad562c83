package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/demo"
	"github.com/peruse/peruse/session"
)

// demoSteps gets the personas, between them, to the last of the faults, and spares the user the rest of the catalogue.
const demoSteps = 52

type demoFlags struct {
	serve bool
	port  string
	fixed []string
}

func demoCommand() *cobra.Command {
	var flags demoFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Send a focus group through a little shop with faults",
		Long: "Demo serves a little shop on this machine and has the built-in personas scan it. It uses a model only if you name one.\n\n" +
			"Faults, each of which --fix switches off:\n" + faultList(),
		Example: `  peruse demo
  peruse demo --personas mobile,screen-reader
  peruse demo --serve --port 8000`,
		Args: atMost(0),
		RunE: func(command *cobra.Command, _ []string) error { return runDemo(command, flags) },
	}
	command.Flags().BoolVar(&flags.serve, "serve", false, "only serve the shop, until interrupted")
	command.Flags().StringVar(&flags.port, "port", "", "serve on port `N`, else on a free one")
	command.Flags().StringSliceVar(&flags.fixed, "fix", nil, "switch the fault `NAME` off; repeatable")
	config.AddFlags(command.Flags(), config.Demo)
	return command
}

func faultList() string {
	var list strings.Builder
	for _, fault := range demo.Faults() {
		fmt.Fprintf(&list, "\n    %-17s %s", fault.Name, fault.Description)
	}
	return list.String()
}

func runDemo(command *cobra.Command, flags demoFlags) error {
	ctx := command.Context()
	settings, err := loadSettings(config.Demo, command)
	if err != nil {
		return err
	}
	if flags.serve && settings.JSON {
		return errors.New("--serve makes no result for --json to print; leave one of them out")
	}
	shop, err := demo.New(flags.fixed)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", flags.port))
	if err != nil {
		return fmt.Errorf("cannot serve the shop (%w); choose another --port, or leave it out", err)
	}
	// The server's own log would write across the live view.
	server := &http.Server{Handler: shop, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = server.Serve(listener) // it retries by itself until Close
	}()
	defer func() {
		_ = server.Close()
		<-served
	}()

	settings.URL = "http://" + listener.Addr().String() + "/"
	if flags.serve {
		fmt.Printf("The demo shop is at %s until you press Ctrl+C.\n", settings.URL)
		<-ctx.Done()
		return exitCancelled
	}
	if model := settings.Model; model.Backend+model.Model+model.BaseURL == "" {
		settings.NoModel = true
	}
	if settings.NoModel {
		settings.MaxSteps = cmp.Or(settings.MaxSteps, demoSteps)
	}
	closeLog, err := openDebugLog(&settings)
	if err != nil {
		return err
	}
	defer closeLog()
	return focusGroup(ctx, session.Scan, settings)
}
