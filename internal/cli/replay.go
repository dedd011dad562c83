package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/ui"
)

func replayCommand() *cobra.Command {
	var live bool
	var ids []string
	command := &cobra.Command{
		Use:   "replay [DIR]",
		Short: "Play a saved run, or see whether its findings are fixed",
		Long: "Replay plays a run's folder, or a .zip of it, in the live view and then opens its reports. " +
			"That needs no browser or model, and changes nothing. Without DIR it takes the latest run.\n\n" +
			"With --live it does each finding's steps against the app, with no model, and says whether " +
			"the finding is still there, fixed, or could not be reached.",
		Example: `  peruse replay
  peruse replay from-ci.zip
  peruse replay --live
  peruse replay --live from-ci.zip --finding exception-1a2b3c4d --url localhost:3000`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, args []string) error {
			settings, err := loadSettings(config.Replay, command)
			if err != nil {
				return err
			}
			place := settings.OutputDir
			if len(args) == 1 {
				place = args[0]
			}
			if live {
				return replayLive(command.Context(), command.Flags(), place, ids)
			}
			if name := config.FlagBeyond(command.Flags(), config.Replay); name != "" {
				return fmt.Errorf("--%s is for replaying against the app; add --live", name)
			}
			return replay(command.Context(), place, settings)
		},
	}
	command.Flags().BoolVar(&live, "live", false, "do the findings' steps against the app")
	command.Flags().StringSliceVar(&ids, "finding", nil, "with --live, only the finding with this `ID`; repeatable")
	config.AddFlags(command.Flags(), config.Recheck)
	return command
}

// replay opens the run saved at place, in the view or else as plain lines.
func replay(ctx context.Context, place string, settings config.Settings) error {
	reading := beginWait(ctx, readingRun)
	session, err := saved.Open(place)
	reading.end()
	if err != nil {
		return explainNoRun(err)
	}
	defer func() { _ = session.Close() }() // it was only read
	if !interactive(settings) {
		ui.PlainReplay(os.Stdout, session, settings.Verbose)
		return nil
	}
	if err = ui.Replay(ctx, session, ui.Options{Preview: settings.Preview, Theme: settings.Theme, Recheck: recheckSaved}); err == nil && ctx.Err() != nil {
		return exitCancelled
	}
	return err
}
