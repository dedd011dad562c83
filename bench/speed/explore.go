//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/peruse/peruse/bench/explorer"
)

func (b *bench) explore(ctx context.Context) (rows []row, err error) {
	limit := time.Duration(b.rounds(8, 20)) * time.Second
	bombadil, err := explorer.InstallBombadil(ctx, b.cache)
	if err != nil {
		return nil, err
	}
	tools := []explorer.Tool{explorer.Peruse(b.peruse, []string{"--allow-writes"}), explorer.Bombadil(bombadil)}
	err = b.onEach(ctx, explorePages(), func(p page, url string) error {
		fmt.Fprintln(os.Stderr, "Exploring", p.name)
		rates := []series{{}, {Name: "Bombadil"}}
		for round := range b.rounds(1, 2) {
			for _, i := range inTurn([]int{0, 1}, round) {
				dir, err := b.folder("explore-" + tools[i].Name)
				if err != nil {
					return err
				}
				began := time.Now()
				done, err := tools[i].Run(ctx, explorer.Job{URL: url, Browser: b.chromium, Dir: dir, Deadline: began.Add(limit)})
				if err != nil {
					return err
				}
				if done.Actions == 0 {
					return fmt.Errorf("%s took no action; see the log in %s", tools[i].Name, dir)
				}
				rates[i].Samples = append(rates[i].Samples, float64(done.Actions)/min(time.Since(began), limit).Seconds())
			}
		}
		rows = append(rows, row{Measure: "Explorer actions a second: " + p.label(),
			Ours: rates[:1], Theirs: rates[1:], Target: target{timesAtLeast, 4}})
		return nil
	})
	return rows, err
}
