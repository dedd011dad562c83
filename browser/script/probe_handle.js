// Says how a test tool, which computes roles and names strictly, can find a control again.

import { childrenOf, tidy } from "./probe_dom.js";
import { selectorTo } from "./probe_examine.js";
import { ariaLabelOf, contentOf, isField, labelOf, nameOf, operableRoles, roleOf } from "./probe_name.js";
import { observed } from "./probe_observe.js";
import { factsOfSegments, segmented } from "./probe_segments.js";
/** @import { Candidate } from "./probe_survey.js" */

const impliedRoles = "a[href], area[href], button, input, select, textarea, [role]";

/**
 * Whether the control's role and name are those that assistive technology gives it.
 * @param {Candidate & {name: string}} control
 */
function isNamedStrictly({ element, surface, role, name }) {
  if (!name || name.endsWith("…") || element !== surface || !operableRoles.has(role) ||
    !element.matches(impliedRoles) || element.closest("[aria-hidden=true]")) return false;
  if (segmented.has(element) || role === "combobox" && !element.matches("select, [role=combobox]")) return false;
  if (role === "combobox" && element.ariaLabelledByElements?.includes(element)) return false;
  if (ariaLabelOf(element)) return true;
  if (element instanceof HTMLButtonElement && labelOf(element)) return false;
  if (element.matches("input[list], select[multiple], select[size]")) return false;
  if (element instanceof HTMLInputElement && role === "button") return tidy(element.value) === name;
  const sources = isField(element) && element.labels?.length ? [...element.labels] : [element];
  const hidesText = sources.some((source) => [...source.querySelectorAll("[aria-hidden=true]")].some((part) => part.textContent?.trim()));
  const own = isField(element) && !element.labels?.length ? element.getAttribute("title") ??
    element.getAttribute("placeholder") : sources.map((source) => contentOf(source)).join(" ");
  return !hidesText && name === (tidy(own) || tidy(element.getAttribute("title")));
}

/**
 * What a label says aloud, which is not the asterisk or the icon that is hidden from assistive technology.
 * @param {Node} node
 * @returns {string}
 */
function announcedText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.ariaHidden === "true" || isField(node) || node.matches("style, script") || getComputedStyle(node).display === "none") return "";
  return node.ariaLabel ?? node.getAttribute("alt") ?? [...childrenOf(node)].map(announcedText).join("");
}

/**
 * The strict role and name of a field or a group that has a label, or null.
 * @param {Element} element
 */
function labelled(element) {
  const sources = element.ariaLabelledByElements ?? [], others = sources.filter((source) => source !== element);
  const spoken = (/** @type {Iterable<Element>} */ labels) => tidy([...labels].map(announcedText).join(" "));
  const name = spoken(others) || tidy(element.ariaLabel) || spoken(isField(element) ? element.labels ?? [] : []);
  let role = element.role ?? roleOf(element);
  if (!element.role && element instanceof HTMLSelectElement && (element.multiple || element.size > 1)) role = "listbox";
  if (!element.role && element instanceof HTMLInputElement && /^(text|search|email|tel|url)$/.test(element.type)) {
    role = element.list ? "combobox" : element.type === "search" ? "searchbox" : "textbox";
  }
  const isKnown = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch|group)$/.test(role);
  const leads = others.length < sources.length;
  return isKnown && name && !name.endsWith("…") && !(leads && sources[0] === element) && element.matches(impliedRoles) ? { role, name, leads } : null;
}

/**
 * Unlike an observation, a test tool also counts the controls behind a dialog or outside a pane.
 * @param {(other: Element) => boolean} isAlike
 */
function namesakesBy(isAlike) {
  return [...document.querySelectorAll(impliedRoles)].filter((other) =>
    isAlike(other) && other.checkVisibility({ visibilityProperty: true }) && !other.closest("[aria-hidden=true]"));
}

/**
 * Finds a field by its label, or one in parts by that of their group.
 * @param {Element} element
 */
function byLabel(element) {
  const group = segmented.has(element) && element.closest("[role=group]");
  const whole = group && labelled(group) && group.querySelector("[role=spinbutton], input") === element ? group : element;
  const own = labelled(whole);
  const namesakes = own ? namesakesBy((other) => {
    const theirs = labelled(other);
    return theirs?.role === own.role && (own.leads ? theirs.name.startsWith(own.name) : theirs.name === own.name);
  }) : [];
  return namesakes.includes(whole) ? { ...own, byRole: true, decorated: true, among: namesakes.length, index: namesakes.indexOf(whole) } : {};
}

/** @param {{index: number}} request */
export function handleOf({ index }) {
  const control = observed[index];
  if (!control?.element.isConnected) return null;
  const { element, surface, role, name } = control;
  const inParts = segmented.get(element);
  const handle = { selector: selectorTo(surface), segments: inParts && factsOfSegments(inParts).placeholder };
  if (element.getRootNode() !== document) return handle;
  // An observation takes all the text that aria-labelledby points to, hidden or not.
  if (!isNamedStrictly(control) || element.hasAttribute("aria-labelledby") && labelled(element)?.name) {
    return element === surface ? { ...handle, ...byLabel(element) } : handle;
  }
  const namesakes = namesakesBy((other) => roleOf(other) === role && nameOf(other, role) === name);
  const parts = [element, ...(isField(element) ? element.labels ?? [] : [])];
  const decorated = parts.some((part) => (part.childElementCount > 0 && !isField(part)) ||
    ["::before", "::after"].some((side) => getComputedStyle(part, side).content !== "none"));
  return { ...handle, byRole: true, decorated, among: namesakes.length, index: namesakes.indexOf(element) };
}
