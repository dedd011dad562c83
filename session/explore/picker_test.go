package explore_test

import (
	"fmt"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
)

func TestAnOpenPickerIsSampled(t *testing.T) {
	b, _ := exploreAll(t, func(string) (controls []page.Control) {
		for n := range 30 {
			for _, part := range []page.PickerPart{page.PickerOption, page.PickerDay, page.PickerOther} {
				control := button(fmt.Sprint(part, " ", word(n)))
				control.InPicker, control.Shape = part, string(part)
				controls = append(controls, control)
			}
		}
		return controls
	}, explore.Options{})
	tried := map[page.PickerPart]map[string]bool{page.PickerOption: {}, page.PickerDay: {}, page.PickerOther: {}}
	for _, entry := range b.done {
		var part page.PickerPart
		if _, err := fmt.Sscanf(entry, "/ %s", &part); err == nil {
			tried[part][entry] = true
		}
	}
	if len(tried[page.PickerOption]) != 4 || len(tried[page.PickerDay]) != 1 || len(tried[page.PickerOther]) != 0 {
		t.Errorf("tried %v", tried)
	}
}
