//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// giteaSettings keep it from reaching any other host, and let a header sign in.
const giteaSettings = `[server]
HTTP_ADDR = %s
HTTP_PORT = %s
ROOT_URL = http://%[1]s:%[2]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
ENABLE_REVERSE_PROXY_AUTHENTICATION = true
ENABLE_REVERSE_PROXY_AUTHENTICATION_API = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
`

func (b *bench) startGitea(ctx context.Context, dir string) (running, error) {
	program, err := b.program(ctx, b.gitea, "gitea", "1.25.5")
	if err != nil {
		return running{}, err
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return running{}, err
	}
	home := giteaHome(filepath.Join(b.scratch, filepath.Base(dir)))
	if err := home.create(program, address); err != nil {
		return running{}, err
	}
	for _, setup := range []string{"migrate",
		"admin user create --admin --username demo --email demo@example.test --random-password --must-change-password=false"} {
		if output, err := home.command(ctx, strings.Fields(setup)...).CombinedOutput(); err != nil {
			return running{}, fmt.Errorf("gitea %s failed (%w):\n%s", setup, err, output)
		}
	}
	gitea := client{"http://" + address, http.Header{"X-Webauth-User": {"demo"}}}
	if err := b.serve(ctx, home.command(ctx, "web"), dir, gitea); err != nil {
		return running{}, err
	}
	seeds := [][2]string{
		{"user/repos", `{"name": "garden", "auto_init": true, "readme": "Default", "issue_labels": "Default"}`},
		{"repos/demo/garden/milestones", `{"title": "Spring"}`},
		{"repos/demo/garden/issues", `{"title": "The fern wilts", "body": "Since Monday.", "milestone": 1}`},
		{"repos/demo/garden/issues", `{"title": "Order seeds", "labels": [1]}`},
		{"repos/demo/garden/issues/1/comments", `{"body": "It needs shade."}`},
	}
	if b.set != loud {
		seeds = append(seeds, moreGiteaSeeds()...)
	}
	for _, seed := range seeds {
		if _, err := gitea.call(ctx, http.MethodPost, "/api/v1/"+seed[0], seed[1]); err != nil {
			return running{}, err
		}
	}
	return running{gitea, func(ctx context.Context) (string, error) { return giteaRecords(ctx, gitea) }}, nil
}

// moreGiteaSeeds fill several pages of issues and of repositories.
func moreGiteaSeeds() [][2]string {
	var seeds [][2]string
	add := func(path, format string, values ...any) {
		seeds = append(seeds, [2]string{path, fmt.Sprintf(format, values...)})
	}
	for i, title := range []string{"Summer", "Harvest", "Frost"} {
		add("repos/demo/garden/milestones", `{"title": %q, "due_on": "2031-%02d-15T12:00:00Z"}`, title, 7+2*i)
	}
	chores, plants := strings.Fields("Prune Water Repot Label Mulch"), strings.Fields("roses tomatoes lavender apples basil tulips ivy")
	for n := range len(chores) * len(plants) {
		add("repos/demo/garden/issues", `{"title": "%s the %s", "body": "In bed %d.", "labels": [%d], "milestone": %d, "closed": %t}`,
			chores[n%len(chores)], plants[n%len(plants)], n+1, 1+n%3, 1+n%4, n%5 == 3)
		for comment := range n * n % 7 / 2 {
			add(fmt.Sprintf("repos/demo/garden/issues/%d/comments", n+3), `{"body": "Checked on day %d."}`, comment+1)
		}
	}
	for _, name := range strings.Fields(`orchard compost trellis beehive pond shed meadow almanac seedbank vineyard hedge nursery
		irrigation weather rockery lawn kitchen fences drainage terrace urns juniper greenhouse`) {
		add("user/repos", `{"name": %q, "description": "Notes on the %[1]s"}`, name)
	}
	return seeds
}

// bookkeeping is what Gitea changes by itself, after a sign-in or a commit, or for any visitor who opens a split diff.
var bookkeeping = regexp.MustCompile(`"(last_login|size|updated_at|language|diff_view_style)":[^,]*,`)

// counters count records that have lines of their own, so a record that a scan leaves would seem to change its parent.
var counters = regexp.MustCompile(`"(open_issues|closed_issues|open_issues_count|open_pr_counter|release_counter|comments)":\d+,`)

func giteaRecords(ctx context.Context, gitea client) (string, error) {
	var lines strings.Builder
	for _, path := range strings.Fields(`admin/users admin/orgs user/settings user/emails user/keys user/orgs user/repos user/starred
		user/subscriptions repos/demo/garden/issues?state=all repos/demo/garden/issues/comments repos/demo/garden/issues/1/reactions
		repos/demo/garden/labels repos/demo/garden/milestones?state=all repos/demo/garden/branches repos/demo/garden/releases
		repos/search`) {
		records, err := giteaList(ctx, gitea, path)
		if err != nil {
			return "", err
		}
		for _, r := range records {
			fmt.Fprintln(&lines, path, counters.ReplaceAllString(bookkeeping.ReplaceAllString(r, ""), ""))
		}
	}
	return lines.String(), nil
}

// giteaList reads every page of a list.
func giteaList(ctx context.Context, gitea client, path string) ([]string, error) {
	const pageSize = 50 // the most that Gitea gives
	base, query, _ := strings.Cut(path, "?")
	var all []string
	for page := 1; ; page++ {
		answer, err := gitea.call(ctx, http.MethodGet, fmt.Sprintf("/api/v1/%s?limit=%d&page=%d&%s", base, pageSize, page, query), "")
		if err != nil {
			return nil, err
		}
		records, err := splitGiteaAnswer(path, answer)
		// A list that has no pages gives the same records again.
		if err != nil || len(records) > 0 && slices.Contains(all, records[0]) {
			return all, err
		}
		if all = append(all, records...); len(records) < pageSize {
			return all, nil
		}
	}
}

// splitGiteaAnswer gives only names for the search, which finds the repositories of every owner.
func splitGiteaAnswer(path, answer string) (records []string, err error) {
	switch path {
	case "user/settings":
		return []string{strings.TrimSpace(answer)}, nil
	case "repos/search":
		var found struct {
			Data []struct {
				Name string `json:"full_name"`
			}
		}
		err = json.Unmarshal([]byte(answer), &found)
		for _, repository := range found.Data {
			records = append(records, repository.Name)
		}
	default:
		var list []json.RawMessage
		err = json.Unmarshal([]byte(answer), &list)
		for _, item := range list {
			records = append(records, string(item))
		}
	}
	return records, err
}

// giteaHome holds its program, settings and data. Gitea refuses root, so root runs it as nobody, who cannot read root's cache.
type giteaHome string

const nobody = 65534

func (h giteaHome) create(program, address string) error {
	host, port, _ := net.SplitHostPort(address)
	code, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	dir := string(h)
	binary, settings := filepath.Join(dir, "gitea"), filepath.Join(dir, "app.ini")
	err = errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(binary, code, 0o700),
		os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, host, port), 0o600))
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	return errors.Join(os.Chmod(filepath.Dir(dir), 0o711), os.Chown(dir, nobody, nobody),
		os.Chown(binary, nobody, nobody), os.Chown(settings, nobody, nobody))
}

func (h giteaHome) command(ctx context.Context, arguments ...string) *exec.Cmd {
	dir, user := string(h), os.Getenv("USER")
	command := exec.CommandContext(ctx, filepath.Join(dir, "gitea"),
		append([]string{"--work-path", dir, "--config", filepath.Join(dir, "app.ini")}, arguments...)...)
	if os.Geteuid() == 0 {
		user, command.SysProcAttr = "nobody", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USER=" + user}
	return command
}
