// Says how a test tool, which computes roles and names strictly, can find a control again.

import { tidy } from "./probe_dom.js";
import { selectorTo } from "./probe_examine.js";
import { ariaLabelOf, contentOf, isField, labelOf, nameOf, operableRoles, roleOf } from "./probe_name.js";
import { observed } from "./probe_observe.js";
import { segmented } from "./probe_segments.js";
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

/** @param {{index: number}} request */
export function handleOf({ index }) {
  const control = observed[index];
  if (!control?.element.isConnected) return null;
  const { element, surface, role, name } = control;
  const handle = { selector: selectorTo(surface) };
  if (!isNamedStrictly(control) || element.getRootNode() !== document) return handle;
  // Unlike an observation, such a tool also counts the controls behind a dialog or outside a pane.
  const namesakes = [...document.querySelectorAll(impliedRoles)].filter((other) =>
    roleOf(other) === role && nameOf(other, role) === name &&
      other.checkVisibility({ visibilityProperty: true }) && !other.closest("[aria-hidden=true]"));
  const parts = [element, ...(isField(element) ? element.labels ?? [] : [])];
  const decorated = parts.some((part) => (part.childElementCount > 0 && !isField(part)) ||
    ["::before", "::after"].some((side) => getComputedStyle(part, side).content !== "none"));
  return { ...handle, byRole: true, decorated, among: namesakes.length, index: namesakes.indexOf(element) };
}
