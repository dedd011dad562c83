package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"

	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/internal/config"
)

func installBrowserCommand() *cobra.Command {
	var (
		visible, check bool
		index          string
	)
	command := &cobra.Command{
		Use:   "install-browser",
		Short: "Download Chrome for Testing into your cache",
		Long: "Install-browser downloads the stable headless shell of Chrome for Testing from Google and\n" +
			"prints its path. peruse then prefers it to other browsers. Run it again to update.",
		Example: `  peruse install-browser
  peruse install-browser --no-headless
  peruse install-browser --check`,
		Args: atMost(0),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var path string
			if check {
				path, err = install.Find(!visible)
			} else {
				path, err = download(command.Context(), install.Options{Headless: !visible, Index: index})
			}
			if err == nil {
				fmt.Println(path)
			}
			return err
		},
	}
	command.Flags().BoolVar(&visible, "no-headless", false, "get full Chrome, which can show a window")
	command.Flags().BoolVar(&check, "check", false, "download nothing: print the browser that peruse finds, or fail")
	command.Flags().StringVar(&index, "index", "", "the `URL` of a mirror's last-known-good-versions-with-downloads.json")
	return command
}

// browserPath finds a browser unless the settings name one. If there is none,
// a user at a terminal is offered the download.
func browserPath(ctx context.Context, settings config.Settings) (string, error) {
	if settings.Browser != "" || settings.CDPURL != "" {
		return settings.Browser, nil
	}
	path, err := install.Find(settings.Headless)
	if errors.Is(err, install.ErrNotFound) && interactive(settings) && agreesToDownload(ctx) {
		return download(ctx, install.Options{Headless: settings.Headless})
	}
	return path, err
}

func agreesToDownload(ctx context.Context) bool {
	agreed := true
	question := huh.NewConfirm().
		Title("No Chrome, Chromium or Edge was found.").
		Description("Download Chrome for Testing from Google into your cache?").
		Value(&agreed)
	return huh.NewForm(huh.NewGroup(question)).RunWithContext(ctx) == nil && agreed
}

func download(ctx context.Context, options install.Options) (string, error) {
	const title, megabyte = "Downloading Chrome for Testing", 1_000_000
	fmt.Fprint(os.Stderr, title)
	defer fmt.Fprintln(os.Stderr)
	if isTerminal(os.Stderr) {
		var shown int64
		options.Progress = func(received, total int64) {
			if received/megabyte == shown {
				return
			}
			shown = received / megabyte
			line := fmt.Sprintf("\r%s: %d MB", title, shown)
			if total > 0 {
				line += fmt.Sprintf(" of %d", total/megabyte)
			}
			fmt.Fprint(os.Stderr, line)
		}
	}
	return install.Download(ctx, options)
}
