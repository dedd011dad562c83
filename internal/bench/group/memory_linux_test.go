package group

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var pssLine = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// treePSS is the proportional set size of a process and its descendants, in
// bytes. Unlike the resident size, it counts a page that they share once.
func treePSS(root int) int64 {
	children := map[int][]int{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, path := range stats {
		content, _ := os.ReadFile(path) // a process that has ended counts for nothing
		stat := string(content)
		var pid, parent int
		var state string
		// The name between the two parts may hold spaces and brackets.
		if _, err := fmt.Sscan(stat[:strings.Index(stat, " ")+1]+stat[strings.LastIndex(stat, ")")+1:], &pid, &state, &parent); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	var total int64
	for tree := []int{root}; len(tree) > 0; tree = append(tree[1:], children[tree[0]]...) {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", tree[0]))
		if match := pssLine.FindSubmatch(rollup); match != nil {
			kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
			total += kilobytes * 1024
		}
	}
	return total
}
