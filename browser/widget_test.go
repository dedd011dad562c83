package browser_test

import (
	"testing"

	"github.com/peruse/peruse/page"
)

func (d *driver) wantValue(name, want string) {
	d.Helper()
	if got := d.control(name).Value; got != want {
		d.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestARowOfBoxesIsOneField(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<style>input { width: 36px }</style>
		<div role=group aria-label=Abreise><input role=spinbutton aria-valuemax=31>.<input role=spinbutton aria-valuemax=12>.<input
			role=spinbutton aria-valuemax=9999></div>
		<div role=group aria-label=Start><input role=spinbutton aria-valuemax=23>:<input role=spinbutton aria-valuemax=59></div>
		<div><label>PIN</label><div><input maxlength=1><input maxlength=1><input maxlength=1><input maxlength=1></div></div>
		<label>Hours <input role=spinbutton aria-valuemax=23></label><label>Minutes <input role=spinbutton aria-valuemax=59></label>`)
	wantEqual(t, "controls", d.controls(), []string{"textbox Abreise", "textbox Start", "textbox PIN", "spinbutton Hours", "spinbutton Minutes"})
	for _, c := range []struct{ field, typed, want string }{
		{"Abreise", "2030-03-14", "14.03.2030"}, {"Abreise", "4.3.2031", "04.03.2031"}, {"Abreise", "", ""},
		{"Start", "2:30 PM", "14:30"}, {"PIN", "4a71", "4a71"}, {"PIN", "12", "12"},
	} {
		d.do(d.on(page.Type, c.field, c.typed))
		d.wantValue(c.field, c.want)
	}
}

func TestASliderIsMovedToAValue(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<label for=track>Heat</label><div id=track><div role=slider tabindex=0 aria-valuemin=0 aria-valuemax=60 aria-valuenow=5
		onkeydown="this.ariaValueNow = Math.min(60, +this.ariaValueNow + ({PageUp: 10, PageDown: -10, ArrowRight: 1, ArrowLeft: -1}[event.key] ?? 0))">o</div></div>`)
	for typed, want := range map[string]string{"33": "33", "99": "60"} {
		d.do(d.on(page.Type, "Heat", typed))
		d.wantValue("Heat", want)
	}
}

func TestAnOptionIsFoundInAListThatDrawsOnlyWhatIsInView(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<label for=floor>Floor</label><button type=button id=floor aria-haspopup=listbox>Choose</button><br><button>Book</button>
		<div id=list hidden style="position: absolute; top: 32px; width: 200px; height: 100px; overflow: hidden; background: white"></div><script>
		const show = (open) => { list.hidden = !open; floor.ariaExpanded = open; draw() }
		function draw() {
			const first = Math.floor(list.scrollTop / 20), rows = list.firstChild ?? list.appendChild(document.createElement("div"))
			rows.style = "box-sizing: border-box; height: 600px; padding-top:" + first * 20 + "px"
			rows.innerHTML = [0, 1, 2, 3, 4].map((i) => "<div style='height: 20px' onclick='floor.textContent = textContent'>Level " + (first + i) + "</div>").join("")
		}
		list.onscroll = draw; floor.onclick = () => show(true); onkeydown = ({key}) => key === "Escape" && show(false)</script>`)
	for _, level := range []string{"Level 23", "Level 2"} {
		d.do(d.on(page.Select, "Floor", level))
		d.wantValue("Floor", level)
		wantEqual(t, "controls", d.controls(), []string{"combobox Floor", "button Book"})
	}
	d.do(d.on(page.Select, "Floor", "vel 17"))
	d.wantValue("Floor", "Level 17")
	if _, failure := d.try(d.on(page.Select, "Floor", "Roof")); failure == nil {
		t.Error("an option that the list lacks was chosen")
	}
}

func TestACalendarBelongsToItsField(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<label>Due <input id=due onfocus="draw()" onblur="sheet.innerHTML = ''"></label><br><button onclick="out.append('Sent')">Send</button>
		<div id=sheet style="position: absolute; top: 30px; left: 0; background: white" onmousedown="return false"></div><p id=out></p><script>
		const shown = new Date(2027, 0, 1), turn = (by) => { shown.setMonth(shown.getMonth() + by); draw() }
		const cell = (day, month) => "<button onclick='due.value = " + JSON.stringify(day + "/" + (month + 1) + "/" + shown.getFullYear()) + "'>" + day + "</button>"
		function draw() {
			const days = [29, 30].map((day) => cell(day, -1)).concat(Array.from({length: 30}, (_, i) => cell(i + 1, shown.getMonth())))
			sheet.innerHTML = "<button onclick=turn(-12)>«</button><button onclick=turn(-1)>‹</button>" + shown.toLocaleString("en", {month: "long", year: "numeric"}) +
				"<button onclick=turn(1)>›</button><button onclick=turn(12)>»</button><div style='display: grid; grid: auto / repeat(7, 34px)'>" + days.join("") + "</div>"
		}</script>`)
	d.do(d.on(page.Select, "Due", "November 30, 2024"))
	d.wantValue("Due", "30/11/2024")
	if day, arrow := d.control("15").InPicker, d.control("›").InPicker; day != page.PickerDay || arrow != page.PickerOther {
		t.Errorf("a day is %q and an arrow %q to the picker", day, arrow)
	}
	d.click("Send") // which the calendar covers
	d.wantText("Sent")
}

func TestALabelDoesNotHideWhatAButtonSays(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<label for=b>Account</label><button id=b>Delete</button>`)
	if d.control("Account").Forbidden == "" {
		t.Error("the button may be pressed")
	}
}

func TestFlutterIsAskedForItsControls(t *testing.T) {
	t.Parallel()
	d := openPage(t, `<flt-semantics-placeholder onclick="this.remove(); requestAnimationFrame(() => document.body.innerHTML = '<p role=button>Start</p>')">`)
	wantEqual(t, "controls", d.controls(), []string{"button Start"})
}
