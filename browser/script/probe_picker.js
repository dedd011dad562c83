// Knows the lists and calendars that fields open, by what came up when the field was used and where.

import { encloses, focusedElement, nearest, parentOf, tidy } from "./probe_dom.js";
import { awaitScrolling } from "./probe_edit.js";
import { roleOf } from "./probe_name.js";
import { observed } from "./probe_observe.js";
/** @import { Candidate } from "./probe_survey.js" */

const daysInOrder = Array.from({ length: 28 }, (_, i) => i + 1).join("");

/** @param {Element} element */
function dayIn(element) {
  return Number(element.textContent?.trim().match(/^\d\d?$/)?.[0] ?? 0);
}

/**
 * The days of a month, and the panel that also holds their heading and arrows.
 * @param {Candidate[]} candidates
 */
function findCalendar(candidates) {
  const cells = candidates.filter(({ element, role, letters }) => letters <= 2 && role !== "option" && [1, 28].includes(dayIn(element)));
  for (const { element, box } of cells.slice(0, 8)) {
    const digitsIn = (/** @type {Element} */ outer) => outer.textContent?.replace(/\s/g, "") ?? "";
    const grid = nearest(element, (outer) => digitsIn(outer).length > 400 || digitsIn(outer).includes(daysInOrder));
    if (!grid || digitsIn(grid).length > 400) continue;
    const { width, height } = grid.getBoundingClientRect();
    if (height < 3 * box.height || width < 5 * box.width) continue;
    let panel = grid;
    for (let outer = parentOf(grid); outer && !outer.contains(picking); outer = parentOf(outer)) {
      if (outer.getBoundingClientRect().height > height + 220) break;
      panel = outer;
    }
    return { grid, panel };
  }
  return null;
}

/**
 * The control that was used last, outside any picker.
 * @type {Element | null}
 */
let picking = null;
/** @type {Set<Element>} */
let shownBefore = new Set();
/** @type {ReturnType<typeof findCalendar>} */
let calendar = null;

/**
 * The fields that have opened a calendar.
 * @type {WeakSet<Element>}
 */
export const dateFields = new WeakSet();

/** @param {Element} element */
function takesValue(element) {
  return /^(combobox|textbox|searchbox)$/.test(roleOf(element)) || element.ariaHasPopup === "listbox";
}

/**
 * The layer in which the element floats, apart from what has opened it.
 * @param {Element} element
 */
function layerOf(element) {
  const layer = nearest(element, (outer) => outer.contains(picking) || /absolute|fixed/.test(getComputedStyle(outer).position));
  return layer?.contains(picking) ? null : layer;
}

/**
 * Whether the element is in a layer just above or below the field.
 * @param {Element} element
 * @param {DOMRect} field
 * @returns {boolean}
 */
function floatsBeside(element, field) {
  const layer = layerOf(parentOf(element) ?? element);
  if (!layer) return false;
  const { left, right, top, bottom } = layer.getBoundingClientRect();
  const gap = Math.min(Math.abs(top - field.bottom), Math.abs(bottom - field.top));
  return left < field.right && right > field.left && gap < 32 || floatsBeside(layer, field);
}

/**
 * @param {Candidate[]} fresh
 * @param {Element} field
 */
function markList(fresh, field) {
  const box = field.getBoundingClientRect();
  const beside = fresh.length > 400 ? [] : fresh.filter(({ element }) => floatsBeside(element, box));
  // A panel with fields of its own, other than one to search by, is a form.
  const isList = beside.filter(({ element }) => element.matches("input:not([type=checkbox]), select, textarea")).length <= 1;
  for (const candidate of isList ? beside : []) {
    if (/^(clickable|menuitem.*)$/.test(candidate.role)) candidate.inPicker = "option";
    else if (/^(pane|item|combobox|searchbox)$/.test(candidate.role)) candidate.inPicker = "part";
  }
  const options = fresh.filter(({ role }) => role === "option");
  for (const candidate of options.length > 0 ? fresh : []) {
    if (candidate.role === "option") candidate.inPicker = "option";
    else if (candidate.inPicker || candidate.element.contains(options[0].element)) candidate.inPicker = "part";
  }
}

/**
 * Sets what each candidate is to an open picker. See Control.InPicker in Go.
 * @param {Candidate[]} candidates
 */
export function markPickers(candidates) {
  const focused = focusedElement();
  const used = observed.find(({ element }) => element === focused);
  if (used && takesValue(used.element)) notePress(used);
  for (const candidate of candidates) candidate.inPicker = "";
  calendar = null;
  if (!picking?.isConnected) return;
  const fresh = candidates.filter(({ element }) => !shownBefore.has(element));
  const found = findCalendar(fresh);
  // A button may as well open a whole screen that has a calendar in it.
  if (!found || !takesValue(picking) && (layerOf(found.panel)?.clientHeight ?? Infinity) > found.grid.clientHeight + 260) {
    if (takesValue(picking)) markList(fresh, picking);
    return;
  }
  calendar = found;
  dateFields.add(picking);
  const { top, bottom } = found.grid.getBoundingClientRect();
  // What is below the days, such as a button that books them, is the app's own.
  for (const candidate of fresh.filter(({ box, role }) => box.top > top - 120 && box.top < bottom && role !== "textbox")) {
    if (!found.panel.contains(candidate.element)) continue;
    candidate.inPicker = found.grid.contains(candidate.element) && dayIn(candidate.element) > 0 ? "day" : "part";
  }
}

/**
 * A picker may take the focus from its field at once, so the press tells whose it is.
 * @param {Candidate} control
 */
export function notePress({ element, inPicker }) {
  if (inPicker || element === picking) return;
  picking = element;
  shownBefore = new Set(observed.filter((control) => !control.inPicker).map((control) => control.element));
}

/** Whether the field says that its list is open. */
export function isPickerOpen() {
  return picking?.matches("[aria-expanded=true]") ?? false;
}

/**
 * Scrolls the list around an option by nearly its height, or to its top, and says whether it moved.
 * @param {{index: number, direction: string}} request
 */
export async function scrollOptions({ index, direction }) {
  const list = nearest(parentOf(observed[index].element), (outer) =>
    outer.scrollHeight > outer.clientHeight + 4 && getComputedStyle(outer).overflowY !== "visible");
  if (!list || list === document.scrollingElement || encloses(list, picking)) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: direction === "top" ? 0 : before + 0.9 * list.clientHeight, behavior: "instant" });
  await awaitScrolling();
  return list.scrollTop !== before;
}

/**
 * The month that a heading names, from 1, in the page's language or in English.
 * @param {string} heading
 */
function monthIn(heading) {
  const lower = heading.toLowerCase();
  const language = document.documentElement.lang.match(/^[a-z]{2,3}\b/i)?.[0] ?? "en";
  for (const month of /** @type {const} */ (["long", "short"])) {
    for (const locale of [language, navigator.language, "en"]) {
      const format = new Intl.DateTimeFormat(locale, { month });
      const names = Array.from({ length: 12 }, (_, i) => format.format(new Date(2000, i, 15)).toLowerCase().replace(/\.$/, ""));
      const found = names.map((name) => lower.search(new RegExp(`(?<!\\d)${name}`)));
      const first = Math.min(...found.filter((at) => at >= 0));
      if (found.includes(first)) return found.indexOf(first) + 1;
    }
  }
  return 0;
}

/** The month that the open calendar shows, and its days and arrows by their indexes. See month in Go. */
export function readCalendar() {
  if (!calendar) return null;
  const { grid, panel } = calendar;
  const walker = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
  let heading = [...panel.querySelectorAll("input")].map(({ value }) => value).join(" ");
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement?.matches("option:not(:checked), style")) heading += ` ${walker.currentNode.textContent}`;
  }
  const controls = observed.map((control, index) => ({ ...control, index }));
  const cells = controls.filter(({ inPicker }) => inPicker === "day");
  // The first and last rows are filled up with the days of the months around.
  const middle = grid.getBoundingClientRect().y + grid.getBoundingClientRect().height / 2;
  const own = cells.filter(({ element, box }) => box.y < middle ? dayIn(element) < 22 : dayIn(element) > 14);
  const arrows = controls.filter(({ element, inPicker, box }) => inPicker === "part" && box.y < cells[0]?.box.y &&
    !/[\p{L}\d]{2}/u.test(element instanceof HTMLElement ? element.innerText : "") && !element.matches("input, select"));
  return {
    year: Number(tidy(heading, 400).match(/(?<!\d)\d{4}(?!\d)/)?.[0] ?? 0), month: monthIn(heading),
    days: Object.fromEntries(own.map(({ element, index }) => [dayIn(element), index])),
    arrows: arrows.sort((a, b) => a.box.x - b.box.x).map(({ index }) => index),
  };
}
