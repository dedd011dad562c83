package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const suiteRequirement = "miniwob==1.1.0"

// installSuite returns the html folder of MiniWoB++, whose Python is not needed.
func installSuite(ctx context.Context, cache string) (string, error) {
	dir, err := installOnce(ctx, cache, suiteRequirement, func(dir string) [][]string {
		return [][]string{{"python3", "-m", "pip", "install", "--no-deps", "--target", dir, suiteRequirement}}
	})
	return filepath.Join(dir, "miniwob", "html"), err
}

// installPeer returns the Python of an environment that holds only that peer.
func installPeer(ctx context.Context, cache, requirement string) (string, error) {
	python := func(dir string) string { return filepath.Join(dir, "bin", "python") }
	dir, err := installOnce(ctx, cache, requirement, func(dir string) [][]string {
		return [][]string{{"python3", "-m", "venv", dir}, {python(dir), "-m", "pip", "install", "--no-compile", requirement}}
	})
	return python(dir), err
}

// installOnce runs the commands for a folder of the cache, unless they have all passed before.
func installOnce(ctx context.Context, cache, requirement string, commands func(dir string) [][]string) (string, error) {
	dir := filepath.Join(cache, strings.ReplaceAll(requirement, "==", "-"))
	stamp := filepath.Join(dir, "installed")
	if _, err := os.Stat(stamp); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "Installing %s in %s\n", requirement, dir)
	for _, command := range commands(dir) {
		if output, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s was not installed (%w); it needs python3 3.11 or later with pip and venv:\n%s", requirement, err, output)
		}
	}
	return dir, os.WriteFile(stamp, nil, 0o600)
}
