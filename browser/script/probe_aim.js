// Finds the point at which a real click reaches a control, and stops the click
// if something else has slipped under the pointer by then.

import { imageOf } from "./probe_area.js";
import { elementAt, encloses, nearest, tidy } from "./probe_dom.js";
import { nameOf, roleOf } from "./probe_name.js";
import { observed } from "./probe_observe.js";
import { notePress } from "./probe_picker.js";
import { markChanged } from "./probe_rows.js";
import { selectBoxOf } from "./probe_select.js";
import { boxOf, hasArea, overlap } from "./probe_survey.js";
/** @import { Candidate } from "./probe_survey.js" */

/**
 * @typedef {object} Aim
 * @property {number} [x]
 * @property {number} [y]
 * @property {string} [problem]
 * @property {boolean} [downloads]
 * @property {boolean} [stale] the control is no longer what was observed
 */

/**
 * The control that a click on an element would operate.
 * @param {Element | null} element
 */
export function receiverOf(element) {
  return nearest(element, (candidate) => roleOf(candidate) !== "" ||
    observed.some(({ surface, role }) => surface === candidate && role !== "pane" && role !== "item"));
}

/**
 * @param {Candidate} control
 * @param {Element | null} hit
 */
function reaches({ element, surface, role }, hit) {
  if (role === "pane") return encloses(surface, hit);
  const receiver = receiverOf(hit);
  if (role === "item") return encloses(surface, hit) && (!receiver || encloses(receiver, surface));
  if (receiver === surface || receiver === element) return true;
  if (role === "combobox" && encloses(selectBoxOf(element), hit) && (!receiver || encloses(receiver, element))) return true;
  const label = nearest(hit, (candidate) => candidate instanceof HTMLLabelElement);
  return label instanceof HTMLLabelElement && label.control === element && !encloses(label, receiver);
}

/** @param {Element | null} cover */
function describeCover(cover) {
  const owner = receiverOf(cover) ?? nearest(cover, (candidate) => tidy(candidate.textContent) !== "" && candidate !== document.body);
  if (!owner || owner === document.documentElement) return cover ? `<${cover.localName}>` : "something";
  return `${roleOf(owner) || owner.localName} "${tidy(nameOf(owner, roleOf(owner)), 40)}"`;
}

/**
 * @param {Candidate} control
 * @returns {Aim}
 */
export function pointOn(control) {
  const viewport = new DOMRect(0, 0, innerWidth, innerHeight);
  const boxes = [...control.surface.getClientRects(), boxOf(control.surface)].map((box) => overlap(box, viewport)).filter(hasArea);
  /** @type {Element | null} */
  let cover = null;
  for (const box of boxes.slice(0, 3)) {
    for (const [across, down] of [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1]]) {
      const x = box.x + box.width * across;
      const y = box.y + box.height * down;
      const hit = elementAt(x, y);
      if (reaches(control, hit)) return { x, y };
      cover ??= hit;
    }
  }
  return { problem: cover ? `it is covered by ${describeCover(cover)}` : "it cannot be scrolled into view" };
}

/** @type {Candidate | null} */
let expected = null;
let intercepted = "";
/**
 * The button that is being clicked, and whether it has had its first click.
 * @type {{name: string, clicked: boolean} | null}
 */
let button = null;
let strayed = false;
/**
 * What is being pressed, and since when.
 * @type {{control: Candidate, since: number} | null}
 */
let pressing = null;

/** @param {string} name */
export const withoutNumbers = (name) => name.replace(/\d+/g, "");

/**
 * Whether the second half of a double click would press what the first half put under the pointer.
 * @param {Element} hit
 */
function strays(hit) {
  if (!button?.clicked) return false;
  const receiver = nearest(hit, (candidate) => roleOf(candidate) !== "");
  return !receiver || withoutNumbers(nameOf(receiver, roleOf(receiver))) !== button.name;
}

/**
 * Whether a gesture goes on over a control that it has itself brought under
 * the pointer, such as an item of the menu that a long press opens.
 * @param {Event} event
 * @param {Element} hit
 */
function slips(event, hit) {
  if (!pressing || !(event instanceof MouseEvent)) return false;
  const { control, since } = pressing;
  const isHeld = event.button === 2 || event.timeStamp - since > 700;
  if (event.type === "pointerup" ? !isHeld : event.type !== "pointerdown" || control.role !== "item") return false;
  const receiver = nearest(hit, (candidate) => /^(button|link|menuitem|option)/.test(roleOf(candidate)));
  return receiver !== null && !encloses(receiver, control.surface) && !encloses(receiver, control.element) &&
    nameOf(receiver, roleOf(receiver)) !== nameOf(control.element, control.role);
}

/**
 * @param {{index: number, press: boolean}} request press says that a button press follows
 * @returns {Aim}
 */
export function aim({ index, press }) {
  const control = observed[index];
  markChanged(control?.element);
  if (!control?.surface.isConnected || nameOf(control.element, control.role) !== control.name) return { stale: true };
  const drawn = control.surface instanceof HTMLAreaElement ? imageOf(control.surface) : control.surface;
  const scrollIntoView = () => drawn?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // A frame cannot tell whether it is itself scrolled out of its parent's view.
  if (window !== top) scrollIntoView();
  let point = pointOn(control);
  if (point.problem) {
    scrollIntoView();
    point = pointOn(control);
  }
  expected = press && !point.problem ? control : null;
  if (expected) notePress(control);
  button = expected && control.role === "button" ? { name: withoutNumbers(control.name), clicked: false } : null;
  pressing = null;
  intercepted = "";
  strayed = false;
  return { ...point, downloads: control.surface.matches("a[download]") };
}

for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"]) {
  addEventListener(type, (event) => {
    if (!event.isTrusted) return;
    const hit = event.composedPath()[0];
    if (expected && hit instanceof Element && !reaches(expected, hit)) intercepted = describeCover(hit);
    if (expected) pressing = { control: expected, since: event.timeStamp };
    expected = null;
    if (type === "pointerdown" && hit instanceof Element) strayed = strays(hit);
    strayed ||= hit instanceof Element && slips(event, hit);
    if (type === "click" && button) button.clicked = true;
    if (!intercepted && !strayed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

// The browser's own menu would stay open, and take the next click.
addEventListener("contextmenu", (event) => event.preventDefault());

// The browser's own cursor rests in the corner and now and then says so, even to a visitor who has no mouse.
for (const type of ["pointerover", "pointerenter", "pointermove", "mouseover", "mouseenter", "mousemove"]) {
  addEventListener(type, (event) => {
    if (event.isTrusted && event instanceof MouseEvent && event.clientX === 0 && event.clientY === 0) event.stopImmediatePropagation();
  }, true);
}

/** Ends the watch that aim() began, and names what was in the way, if anything. */
export function release() {
  const obstacle = intercepted;
  expected = button = pressing = null;
  intercepted = "";
  strayed = false;
  return obstacle;
}

/**
 * Names what hides a point of a child frame, or returns "".
 * @param {Element} owner
 * @param {{x: number, y: number}} point
 */
export function coverOfFrame(owner, { x, y }) {
  const hit = elementAt(x, y);
  return hit === owner ? "" : describeCover(hit);
}
