package insight_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/insight"
	"github.com/peruse/peruse/page"
)

func TestPointsBetweenTheTicksOfAnAxisGetNames(t *testing.T) {
	for ticks, want := range map[string]string{
		"Dec 27||Dec 29||Dec 31|":            "Dec 27|Dec 28|Dec 29|Dec 30|Dec 31|Jan 1",
		"|Dec 12||Dec 26||Jan 9":             "Dec 5|Dec 12|Dec 19|Dec 26|Jan 2|Jan 9",
		"Nov||Jan||Mar":                      "Nov|Dec|Jan|Feb|Mar",
		"2020||2022||2024":                   "2020|2021|2022|2023|2024",
		"2024-02-26||2024-02-28||2024-03-01": "2024-02-26|2024-02-27|2024-02-28|2024-02-29|2024-03-01",
		"Feb 24||Feb 26||Feb 28|":            "Feb 24|after Feb 24|Feb 26|after Feb 26|Feb 28|after Feb 28",
		"May 1||May 3||May 7":                "May 1|after May 1|May 3|after May 3|May 7",
		"|North|||":                          "before North|North|after North|2 points after North|3 points after North",
		"|":                                  "point 1|point 2",
	} {
		chart := page.Dataset{Source: page.FromSVG}
		for tick := range strings.SplitSeq(ticks, "|") {
			chart.Rows = append(chart.Rows, []string{tick, "1"})
		}
		if got := strings.Join(insight.Labels(chart), "|"); got != want {
			t.Errorf("%s: got %s, want %s", ticks, got, want)
		}
	}
}
