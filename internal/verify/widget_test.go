package verify_test

import (
	"testing"

	"github.com/peruse/peruse/session"
)

func TestAFieldIsLeftForAButtonThatWaitsForThat(t *testing.T) {
	t.Parallel()
	const pages = `<input type=date aria-label=Day id=day><input aria-label=Name onblur="b.disabled = !value">
		<label for=b>Booking</label><button id=b disabled onclick="p.textContent = 'Booked ' + day.value">Book</button><p id=p>`
	say := `Type "March 14, 2030" into "Day". Type "Ada" into "Name". Click "Book". Expect "Booked 2030-03-14".`
	wantVerdict(t, verify(t, session.Options{URL: serve(t, pages), Instructions: say, CheckTimeout: noWait}), "passed", "")
}

func TestFluttersColourlessTextIsRead(t *testing.T) {
	t.Parallel()
	const pages = `<flt-semantics style="color: transparent"><button onclick="p.textContent = 'Ready'">Open</button><span id=p></span></flt-semantics>`
	wantVerdict(t, verify(t, session.Options{URL: serve(t, pages), Instructions: `Click "Open". Expect "Ready".`, CheckTimeout: noWait}), "passed", "")
}
