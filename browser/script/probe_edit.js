// The parts of acting that input events cannot do: native lists and pickers,
// and measured scrolling.

import { elementAt, encloses, focusedElement, nearest, scrolls, tidy } from "./probe_dom.js";
import { isChecked, observed, valueOf } from "./probe_observe.js";
import { segmented } from "./probe_segments.js";
import { nextFrame } from "./probe_settle.js";

/** @typedef {{value?: string, problem?: string, typing?: boolean, stale?: boolean}} Edit */

/** @param {Element} element */
export function announceEdit(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @type {Record<string, string>} */
const pickerFormats = {
  date: "2024-12-31", time: "23:59", "datetime-local": "2024-12-31T23:59",
  month: "2024-12", week: "2024-W52", color: "#3366cc", range: "50",
};

/**
 * Sets a picker, whose keyboard layout depends on the locale. Any other field
 * needs typing.
 * @param {{index: number, text: string}} request
 * @returns {Edit}
 */
export function setPicker({ index, text }) {
  const { element } = observed[index];
  if (!(element instanceof HTMLInputElement) || !Object.hasOwn(pickerFormats, element.type)) return { typing: true };
  const before = element.value;
  element.focus();
  element.value = text;
  if (text && (!element.value || (element.type === "range" && Number.isNaN(Number(text))))) {
    element.value = before;
    return { problem: `it takes a value such as ${pickerFormats[element.type]}` };
  }
  announceEdit(element);
  return { value: element.value };
}

/**
 * Selects the content of the field that a click has focused, so that typing
 * replaces it. Keys sent anywhere else could be the app's shortcuts.
 * @param {{index: number}} request
 * @returns {Edit}
 */
export function selectContent({ index }) {
  /** @param {Element | null} element */
  const takesText = (element) => element?.matches(":read-write") ?? false;
  if (!takesText(focusedElement()) || takesText(observed[index].element)) focusControl({ index });
  const field = focusedElement();
  if (!field || !takesText(field)) return { problem: "it does not take text" };
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  return { value: valueOf(field) };
}

/**
 * @param {{index: number}} request
 * @returns {Edit}
 */
export function focusControl({ index }) {
  const { element } = observed[index];
  for (const candidate of [element, element.querySelector("[tabindex]:not(a, button), input:read-write")]) {
    if (candidate instanceof HTMLElement || candidate instanceof SVGElement) candidate.focus();
    if (encloses(element, focusedElement())) return {};
  }
  return { problem: "it cannot take the keyboard's focus" };
}

/**
 * @param {{index: number, option: number}} request option counts the field's parts
 * @returns {Promise<Edit>}
 */
export async function focusSegment({ index, option }) {
  await nextFrame(); // the field may be about to move the focus on by itself
  const part = segmented.get(observed[index].element)?.parts[option];
  if (part instanceof HTMLElement) part.focus();
  if (part instanceof HTMLInputElement) part.select();
  return part === focusedElement() ? {} : { problem: "it does not take text" };
}

/** @param {{index: number}} request */
export function readBack({ index }) {
  const { element } = observed[index];
  return { value: valueOf(element), checked: isChecked(element) };
}

/**
 * The options that Go chooses among. The list may have others by then.
 * @type {HTMLOptionElement[]}
 */
let optionsTold = [];

/** @param {{index: number}} request */
export function optionsOf({ index }) {
  optionsTold = [.../** @type {HTMLSelectElement} */ (observed[index].element).options];
  return optionsTold.map(({ label, value, disabled }) => ({ label: tidy(label), value, disabled }));
}

/**
 * @param {{index: number, option: number}} request
 * @returns {Edit}
 */
export function chooseOption({ index, option }) {
  const list = /** @type {HTMLSelectElement} */ (observed[index].element);
  list.focus();
  if (!list.contains(optionsTold[option])) return { stale: true };
  optionsTold[option].selected = true;
  announceEdit(list);
  return {};
}

/**
 * What scrolls when a person scrolls "the page": the pane under the middle of
 * the viewport if it is in a dialog or the document itself does not move.
 * @param {"x" | "y"} axis
 */
export function mainScroller(axis) {
  const root = document.scrollingElement;
  const pane = nearest(elementAt(innerWidth / 2, innerHeight / 2),
    (element) => element !== root && scrolls(element, getComputedStyle(element), axis));
  const rootScrolls = root && (axis === "y" ? root.scrollHeight > root.clientHeight + 4 : root.scrollWidth > root.clientWidth + 4);
  return pane && (!rootScrolls || pane.closest("dialog, [role=dialog]")) ? pane : root;
}

/**
 * Scrolls by most of a screen, or to an end, and returns the pixels moved.
 * @param {{index: number, direction: string}} request index is -1 for the page
 */
export async function scrollPane({ index, direction }) {
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const own = nearest(observed[index]?.surface ?? null, (element) => scrolls(element, getComputedStyle(element), axis));
  const pane = own ?? mainScroller(axis);
  if (!pane) return 0;
  const screens = { up: -0.8, left: -0.8, top: -1e4, bottom: 1e4 }[direction] ?? 0.8;
  const before = pane.scrollTop + pane.scrollLeft;
  pane.scrollBy({ top: axis === "y" ? screens * pane.clientHeight : 0, left: axis === "x"
    ? screens * pane.clientWidth : 0, behavior: "instant" });
  const moved = Math.round(Math.abs(pane.scrollTop + pane.scrollLeft - before));
  if (moved > 0) await awaitScrolling();
  return moved;
}

/** Scroll listeners and intersection observers run with the next frames. */
export async function awaitScrolling() {
  if (matchMedia("(scripting: none)").matches) return;
  await nextFrame();
  await nextFrame();
}
