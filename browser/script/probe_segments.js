// A date, a time or a code is often typed into a row of small boxes. The first stands for them all, as one field.

import { nearest, tidy } from "./probe_dom.js";
/** @import { Candidate } from "./probe_survey.js" */

/**
 * @typedef {object} Segmented
 * @property {Element[]} parts
 * @property {Element} group the smallest element around them
 * @property {string[]} units such as "DD" or "mm" for each part; none for a code
 * @property {string[]} gaps what is written before each part
 */

/**
 * By their first parts.
 * @type {WeakMap<Element, Segmented>}
 */
export const segmented = new WeakMap();

const codeBox = "input:is([maxlength='1'], [size='1'], [autocomplete=one-time-code]):not([role])";

/** @param {Candidate} candidate */
function isSegment({ element, box }) {
  return box.width <= 100 && (element.getAttribute("role") === "spinbutton" || element.matches(codeBox));
}

/** @param {Element} part */
function isLabelled(part) {
  return part instanceof HTMLInputElement && Boolean(part.labels?.length);
}

/**
 * Tells the parts of a date apart by their ranges, which are the same in every language.
 * @param {Element[]} parts
 */
function unitsOf(parts) {
  const most = parts.map((part) => Number(part.getAttribute("aria-valuemax")));
  return most.map((max, i) => {
    if (max === 59) return most[i - 1] === 59 ? "ss" : "mm";
    if (most[i + 1] === 59) return max > 12 ? "HH" : "hh";
    if (most[i - 1] === 59) return "AA";
    if (max >= 28 && max <= 31) return "DD";
    return max === 12 ? "MM" : max >= 2100 ? "YYYY" : "";
  });
}

/**
 * @param {Candidate[]} run
 * @returns {Segmented | null}
 */
function asOneField(run) {
  const parts = run.map(({ element }) => element);
  const isOneLine = run.every(({ box }, i) => i === 0 || Math.abs(box.y - run[0].box.y) < 8 && Math.abs(box.x - run[i - 1].box.x) < 140);
  const group = nearest(parts[0], (outer) => outer.contains(parts[parts.length - 1]));
  if (!group || !isOneLine || parts.slice(1).some(isLabelled)) return null;
  if (parts.every((part) => part.matches(codeBox))) {
    return parts.length >= 4 && parts.length <= 12 ? { parts, group, units: [], gaps: [] } : null;
  }
  const units = unitsOf(parts);
  if (units.includes("") || new Set(units).size < units.length) return null;
  const gaps = parts.map((part, i) => {
    const between = new Range();
    between.setStartAfter(parts[Math.max(0, i - 1)]);
    between.setEndBefore(part);
    return i === 0 ? "" : between.toString().match(/[-/.:]/)?.[0] ?? " ";
  });
  return { parts, group, units, gaps };
}

/**
 * Leaves one candidate of each row of segments.
 * @param {Candidate[]} candidates
 */
export function joinSegments(candidates) {
  /** @type {Set<Element>} */
  const joined = new Set();
  for (let start = 0, end = 0; start < candidates.length; start = ++end) {
    while (end < candidates.length && isSegment(candidates[end])) end++;
    if (end - start < 2) continue;
    let count = 0;
    const rows = Map.groupBy(candidates.slice(start, end), ({ element, box }, i) => {
      if (isLabelled(element) || Math.abs(box.y - candidates[start + Math.max(0, i - 1)].box.y) >= 8) count++;
      // Boxes for letters on several lines are kept together, so that a puzzle's rows are not taken for codes.
      return element.closest("[role=group]") ?? (element.matches(codeBox) ? "code" : count);
    });
    for (const run of rows.values()) {
      const field = run.length > 1 && asOneField(run);
      if (!field) continue;
      segmented.set(run[0].element, field);
      run[0].role = "textbox";
      for (const part of field.parts.slice(1)) joined.add(part);
    }
  }
  return joined.size === 0 ? candidates : candidates.filter(({ element }) => !joined.has(element));
}

/** @param {Segmented} field */
export function valueOfSegments({ parts, units, gaps }) {
  const texts = parts.map((part) => part instanceof HTMLInputElement ? part.value : tidy(part.textContent).replace(/\p{Cf}/gu, ""));
  const value = texts.map((text, i) => (gaps[i] ?? "") + text).join("");
  return units.length > 0 && !/\d/.test(value) ? "" : value;
}

/** @param {Segmented} field */
export function factsOfSegments({ parts, units, gaps }) {
  if (units.length > 0) return { segments: parts.length, placeholder: units.map((unit, i) => gaps[i] + unit).join("") };
  return { segments: parts.length, minLength: parts.length, maxLength: parts.length, autocomplete: "one-time-code" };
}
