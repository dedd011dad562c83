// Describes the frame to Go. The shapes here match frameObservation, Control and frameView there.

import { backdropOver, coverOfPage } from "./probe_backdrop.js";
import { childrenOf, encloses, focusedElement, parentOf, tidy } from "./probe_dom.js";
import { mainScroller } from "./probe_edit.js";
import { savesOwnFile } from "./probe_file.js";
import { factsOf, isInMenu, outlineOf, showsGraphics } from "./probe_form.js";
import { clickCode, describeGestures, gesturesOf } from "./probe_gestures.js";
import { sheetsKnown, takeSheetsLearned } from "./probe_hover.js";
import { contentOf, hintsOf, hrefOf, iconIn, isEditingHost, isField, labelOf, nameOf, roleOf } from "./probe_name.js";
import { markPickers } from "./probe_picker.js";
import { segmented, valueOfSegments } from "./probe_segments.js";
import { chosenTextIn, selectBoxOf } from "./probe_select.js";
import { pageIs, takeNotices } from "./probe_settle.js";
import { hasArea, survey } from "./probe_survey.js";
import { tracesInStorage } from "./probe_traces.js";
import { takeMovedText } from "./probe_translate.js";
/** @import { HoverRule } from "./probe_hover.js" */
/** @import { Candidate } from "./probe_survey.js" */

/**
 * The controls of the latest observation, by index.
 * @type {(Candidate & {name: string})[]}
 */
export let observed = [];
let observations = 0;

/**
 * How a control was last described, so that one in a resting row need not be again.
 * @typedef {{observation: number, index: number, y: number, gestures: string, form: HTMLFormElement | null, formNumber: number}} Told
 */

/**
 * Controls that are as in the previous observation, but for how far they have dropped. See repeat in Go.
 * @typedef {{at: number, from: number, count: number, drop: number}} Repeat
 */

/**
 * To keep autofill out, a sign-in form may be read-only until it has the focus.
 * @param {HTMLInputElement} field
 */
function isLocked(field) {
  if (!field.readOnly || /checkbox|radio/.test(field.type)) return false;
  if (field.value || roleOf(field) === "combobox") return true;
  return !/readonly/i.test(field.getAttribute("onfocus") ?? "") && !(field.form ?? document).querySelector("input[type=password]");
}

/** @param {Element} element */
export function typeOf(element) {
  if (segmented.has(element) && !element.matches("[type=password]")) return "text";
  if (element instanceof HTMLInputElement) return isLocked(element) ? "" : element.type;
  if (element.role === "slider" && element.matches("[aria-valuenow][tabindex='0']")) return "range";
  if (element instanceof HTMLButtonElement) return element.form ? element.type : "";
  if (element instanceof HTMLTextAreaElement) return element.readOnly ? "" : "textarea";
  if (element instanceof HTMLSelectElement) return "select";
  return isEditingHost(element) ? "editable" : "";
}

/**
 * Fields that have been password fields, which a "show" button does not undo.
 * @type {WeakSet<Element>}
 */
export const passwordFields = new WeakSet();

/** @param {Element} element */
export function valueOf(element) {
  if (element instanceof HTMLSelectElement) return tidy([...element.selectedOptions].map(({ label }) => label).join(", "));
  if (element instanceof HTMLInputElement) {
    if (element.type === "password") passwordFields.add(element);
    if (passwordFields.has(element)) return element.value ? "••••" : "";
    if (element.type === "file") return tidy(element.files?.[0]?.name);
    if (/^(checkbox|radio|submit|button|reset|image)$/.test(element.type)) return "";
  }
  const segments = segmented.get(element);
  if (segments) return valueOfSegments(segments);
  if (isField(element) && !element.value && element.matches("[readonly]") && roleOf(element) === "combobox") {
    return chosenTextIn(selectBoxOf(element));
  }
  if (element.matches("[role=combobox]:has(label):has(input:is([inputmode=none], [readonly]))")) return chosenTextIn(element);
  if (isField(element)) return tidy(element.value, 200);
  if (typeOf(element) === "editable" || roleOf(element) === "combobox" || labelOf(element)) return tidy(contentOf(element), 200);
  return tidy(element.getAttribute("aria-valuenow"));
}

/** @param {Element} element */
export function isChecked(element) {
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) return element.checked;
  if (element instanceof HTMLMediaElement) return !element.paused;
  return element.matches("[aria-checked=true], [aria-selected=true], [aria-pressed=true]");
}

/** @param {Element} element */
export function formOf(element) {
  if (isField(element) || element instanceof HTMLButtonElement) return element.form;
  return /^(combobox|textbox|slider|spinbutton|switch|checkbox|radio)$/.test(roleOf(element)) ? element.closest("form") : null;
}

/**
 * The labels of a native list, or what a field suggests.
 * @param {Element} element
 */
function choicesOf(element) {
  const list = element instanceof HTMLInputElement ? element.list : element instanceof HTMLSelectElement && element;
  return list && [...list.options].filter((option) => !option.disabled)
    .slice(0, 100).map(({ label, value }) => tidy(list === element ? label : value));
}

/** @param {string | null} reference */
export function resolveURL(reference) {
  return reference === null ? "" : URL.parse(reference, document.baseURI)?.href ?? "";
}

/**
 * Reads attributes, since a field named "action" or "method" hides the form's property.
 * @param {Element} element
 * @param {HTMLFormElement} form
 */
function submissionOf(element, form) {
  const method = element.getAttribute("formmethod") ?? form.getAttribute("method") ?? "";
  const action = element.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  return `${method.toUpperCase() === "POST" ? "POST" : "GET"} ${resolveURL(action)}`;
}

/**
 * The element's place in the markup, without what differs between its siblings.
 * @param {Element} element
 */
export function shapeOf(element) {
  let shape = "";
  for (let node = /** @type {Element | null} */ (element), level = 0; node && level < 4; node = parentOf(node), level++) {
    const first = node.getAttribute("class")?.match(/\S+/)?.[0] ?? "";
    shape += `${node.localName}.${/^(active|selected|open|current|odd|even|read|unread)$/.test(first) ? "" : first.replace(/\d+/g, "")}<`;
  }
  return shape;
}

/**
 * Where the hidden links that a control seems to unfold lead.
 * @param {Element} element
 * @param {Element | undefined} folded
 */
function linksBehind(element, folded) {
  const controlled = element.matches("[aria-expanded=false]") && document.getElementById(element.getAttribute("aria-controls") ?? "");
  const links = [...((controlled || folded)?.querySelectorAll("a[href]:not([href='#'])") ?? [])];
  return links.length > 0 && links.slice(0, 12).map((link) => resolveURL(link.getAttribute("href")));
}

/**
 * @param {Candidate & {name: string}} candidate
 * @param {Told} told
 * @param {Element | null} focused
 */
function describe(candidate, { form, formNumber }, focused) {
  const { element, surface, role, name, box, container, clipped, inView, folded, inPicker } = candidate;
  const row = role === "pane" ? null : element.parentElement?.closest("tr, li, [role=row]");
  const hints = role === "item" && name || /[\p{L}\p{N}]{2}/u.test(name) ? "" : hintsOf(element);
  const description = {
    role, name, container, hints, inPicker,
    icon: name === "" && role !== "pane" && iconIn(hints),
    unfolds: linksBehind(element, folded),
    type: typeOf(element),
    field: isField(element) ? tidy(element.name) : "",
    value: valueOf(element),
    facts: factsOf(element),
    inMenu: isInMenu(element),
    href: surface instanceof HTMLAnchorElement
      ? !savesOwnFile(surface) && surface.href : /^(a|area)$/.test(surface.localName) && resolveURL(hrefOf(surface)),
    form: formNumber,
    submits: form && submissionOf(element, form),
    options: choicesOf(element),
    row: row && tidy(row.localName === "tr"
      ? [...childrenOf(row)].map((cell) => (cell instanceof Comment ? "" : cell.textContent)).join(" ") : row.textContent, 80),
    shape: shapeOf(element),
    gestures: gesturesOf(candidate),
    code: clickCode.get(element),
    box: { x: Math.round(box.x), y: Math.round(box.y), width: Math.round(box.width), height: Math.round(box.height) },
    inView: inView && !clipped,
    disabled: element.matches(":disabled, [aria-disabled=true]"),
    busy: element.matches("[aria-busy=true], button[class*=loading]:not([class*=':'])"),
    required: element.matches(":required, [aria-required=true]"),
    focused: element === focused,
    checked: isChecked(element),
    expanded: element.matches("[aria-expanded=true], details[open] > summary") ||
      element instanceof HTMLButtonElement && element.popoverTargetElement?.matches(":popover-open"),
  };
  /** @type {Record<string, unknown>} */
  const filled = {};
  for (const field in description) {
    const value = description[/** @type {keyof typeof description} */ (field)];
    if (value) filled[field] = value;
  }
  return filled;
}

/**
 * Describes the observed controls.
 * @param {number} since the observation that Go still has
 */
function describeObserved(since) {
  const controls = [];
  /** @type {Repeat[]} */
  const repeats = [];
  /** @type {Map<HTMLFormElement, number>} */
  const forms = new Map();
  const focused = focusedElement();
  observations++;
  for (const [index, candidate] of observed.entries()) {
    const before = candidate.told;
    const form = before ? before.form : formOf(candidate.element);
    if (form && !forms.has(form)) forms.set(form, forms.size + 1);
    const told = candidate.told = {
      observation: observations, index, y: Math.round(candidate.box.y),
      gestures: candidate.gestures?.join() ?? "", form, formNumber: (form && forms.get(form)) ?? 0,
    };
    if (before?.observation !== since || before.gestures !== told.gestures || before.formNumber !== told.formNumber) {
      controls.push(describe(candidate, told, focused));
      continue;
    }
    const drop = told.y - before.y;
    const last = repeats.at(-1);
    if (last && last.at + last.count === index && last.from + last.count === before.index && last.drop === drop) last.count++;
    else repeats.push({ at: index, from: before.index, count: 1, drop });
  }
  return { number: observations, controls, repeats };
}

/**
 * How a control is built and what it says, apart from numbers.
 * @type {WeakMap<Element, {shape: string, look: string}>}
 */
const looks = new WeakMap();

/**
 * Past the limit, what is on screen goes first, and then the rarest: a long list must not crowd out the button below it.
 * @param {Candidate[]} candidates
 * @param {number} limit
 */
function withinLimit(candidates, limit) {
  if (candidates.length <= limit) return { kept: candidates, isCut: false };
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @param {string} key */
  function earlier(key) {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  }
  const ranked = candidates.map((candidate) => {
    const { element, role, inView } = candidate;
    let known = looks.get(element);
    if (!known) {
      const shape = role + shapeOf(element);
      known = { shape, look: `${shape} ${tidy(element.textContent, 40).replace(/\d+/g, "")}` };
      looks.set(element, known);
    }
    const ofShape = earlier(known.shape);
    const isNewLook = earlier(known.look) === 0;
    return { candidate, ofShape, tier: inView ? 0 : isNewLook ? 1 : 2 };
  }).sort((a, b) => a.tier - b.tier || a.ofShape - b.ofShape);
  const left = ranked.slice(limit);
  const leftOut = new Set(left.map(({ candidate }) => candidate));
  return { kept: candidates.filter((candidate) => !leftOut.has(candidate)), isCut: left.some(({ ofShape }) => ofShape === 0) };
}

/** @param {{controls: number, text: number, since: number, hoverRules?: Record<string, HoverRule[]>}} limits */
export function observe(limits) {
  Object.assign(sheetsKnown, limits.hoverRules);
  const { candidates, text, gestures } = survey(limits.text);
  const { kept, isCut } = withinLimit(candidates, limits.controls);
  markPickers(kept);
  observed = kept.map((candidate) => Object.assign(candidate, { name: candidate.name ?? nameOf(candidate.element, candidate.role) }));
  const scroller = mainScroller("y");
  return {
    url: location.href,
    title: tidy(document.title, 200),
    isHTML: document.contentType.includes("html"),
    ...describeObserved(limits.since),
    omitted: candidates.length - observed.length,
    isCut,
    cover: observed.length <= 5 ? coverOfPage() : null,
    text,
    gestures: describeGestures(gestures, ["Escape"]) || {},
    hoverRules: takeSheetsLearned(),
    pending: pageIs("pending"),
    movedText: takeMovedText(),
    notices: takeNotices(),
    outline: outlineOf(),
    showsGraphics: showsGraphics(),
    ...tracesInStorage(),
    above: Math.round(scroller?.scrollTop ?? 0),
    below: scroller ? Math.max(0, Math.round(scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop)) : 0,
  };
}

/**
 * Where a child frame's viewport lies in this one, or null if a person cannot reach it.
 * @param {Element} owner
 */
export function frameView(owner) {
  const box = owner.getBoundingClientRect();
  if (!hasArea(box) || !owner.checkVisibility({ visibilityProperty: true })) return null;
  const modal = document.querySelector("dialog:modal");
  if ((modal && !encloses(modal, owner)) || backdropOver(owner, box.x + box.width / 2, box.y + box.height / 2)) return null;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x: box.x + owner.clientLeft + parseFloat(paddingLeft),
    y: box.y + owner.clientTop + parseFloat(paddingTop),
    name: tidy(owner.getAttribute("title") ?? owner.getAttribute("name")),
  };
}
