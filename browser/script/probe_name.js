// Roles and names, close to what assistive technology computes, at a fraction
// of the cost of the accessibility tree.

import { childrenOf, tidy } from "./probe_dom.js";
import { listeners } from "./probe_gestures.js";
import { segmented } from "./probe_segments.js";

export const operableRoles = new Set([
  "button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "menuitemradio",
  "option", "combobox", "textbox", "searchbox", "slider", "spinbutton", "treeitem",
]);

/** @type {Record<string, string>} */
const inputRoles = {
  button: "button", submit: "button", reset: "button", image: "button", checkbox: "checkbox", radio: "radio",
  range: "slider", number: "spinbutton", search: "searchbox", file: "file", hidden: "",
};

/** @type {Record<string, string>} */
const tagRoles = { button: "button", summary: "button", select: "combobox", textarea: "textbox", canvas: "canvas" };

/** @type {Record<string, string>} */
const landmarkTags = { nav: "navigation", header: "banner", footer: "contentinfo",
  aside: "complementary", main: "main", form: "form", dialog: "dialog" };
const landmarkRoles = new Set([...Object.values(landmarkTags), "alertdialog", "menu", "search", "toolbar"]);

/** @param {Element} link of HTML or SVG */
export function hrefOf(link) {
  return link.getAttribute("href") ?? link.getAttribute("xlink:href");
}

/** @param {Element} element */
export function isEditingHost(element) {
  return element instanceof HTMLElement &&
    (element.hasAttribute("contenteditable") || element.localName === "body") && element.isContentEditable;
}

/**
 * Whether the element is a field that opens a list or a calendar, and has no role to say so.
 * @param {Element} element
 */
function opensPicker(element) {
  if (element instanceof HTMLButtonElement) return element.matches("[aria-haspopup]:not([aria-haspopup=false])") && labelOf(element) !== "";
  if (!(element instanceof HTMLInputElement) || !/^(text|search)$/.test(element.type)) return false;
  return element.ariaHasPopup === "listbox" ||
    element.readOnly && (element.ariaHasPopup !== null || getComputedStyle(element).cursor === "pointer");
}

/**
 * The role by which the element can be operated, or "".
 * @param {Element} element
 */
export function roleOf(element) {
  const declared = element.getAttribute("role")?.split(" ")[0] ?? "";
  if (operableRoles.has(declared)) return declared;
  if (opensPicker(element)) return "combobox";
  if (element instanceof HTMLInputElement) return inputRoles[element.type] ?? "textbox";
  if (element.localName === "a" || element.localName === "area") return hrefOf(element) === null ? "" : "link";
  if (element instanceof HTMLMediaElement) return element.controls ? "media" : "";
  if (isEditingHost(element)) return "textbox";
  return Object.hasOwn(tagRoles, element.localName) ? tagRoles[element.localName] : "";
}

/**
 * The text that an element shows or stands for, without that of fields inside it.
 * @param {Element} element
 * @param {boolean} [withoutControls]
 * @returns {string}
 */
export function contentOf(element, withoutControls = false) {
  let text = "";
  for (const child of childrenOf(element)) {
    if (text.length > 300) break;
    if (child instanceof Text) text += child.data.replace(/\s+/g, " ");
    if (!(child instanceof Element) || /^(style|script|select|textarea)$/.test(child.localName)) continue;
    if (withoutControls && (roleOf(child) || listeners.has(child))) continue;
    if (child.localName === "title") text += ` ${child.textContent} `;
    const { display } = getComputedStyle(child);
    if (display === "none") continue;
    const inner = child.getAttribute("aria-label") ?? child.getAttribute("alt") ?? contentOf(child, withoutControls);
    text += display === "inline" && !child.hasAttribute("alt") ? inner : ` ${inner} `;
  }
  return text;
}

/** @param {Element} element */
export function ariaLabelOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let sources = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  // A list that is also labelled by itself would change its name with each choice.
  if (sources.length > 1 && element.role === "combobox") sources = sources.filter((id) => id !== element.id);
  return tidy(sources.map((id) => root.getElementById(id)?.textContent ?? "").join(" ")) || tidy(element.getAttribute("aria-label"));
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement}
 */
export function isField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement;
}

/**
 * The text beside a field that has no label of its own, as a person reads it.
 * @param {Element} field
 */
function captionOf(field) {
  const after = field.matches("[type=checkbox], [type=radio]");
  /** @param {Node} node */
  const beside = (node) => (after ? node.nextSibling : node.previousSibling);
  for (let from = field, level = 0; level < 2 && from.parentElement; from = from.parentElement, level++) {
    for (let node = beside(from); node; node = beside(node)) {
      if (node instanceof Element && (roleOf(node) || node.querySelector("input, select, textarea, button, a[href]"))) return "";
      const text = tidy(node instanceof Element ? (node.checkVisibility() ? contentOf(node) : "") : node instanceof Text ? node.data : "");
      // What has a cross to remove it is a tag that the field has taken.
      if (text) return text.length <= 60 && !/^[×✕]|[×✕]$/.test(text) ? text : "";
    }
  }
  return "";
}

/**
 * What the element's own labels say. A floating label may be there twice.
 * @param {Element} element
 */
export function labelOf(element) {
  const isButton = element instanceof HTMLButtonElement;
  // Asking for the labels searches the document, which is too dear for each button of a long list.
  const labels = isField(element) || isButton && (element.id || element.closest("label")) ? element.labels : null;
  return tidy([...new Set([...labels ?? []].map((label) => contentOf(label, isButton).trim()))].join(" "));
}

/**
 * The label of a widget that HTML cannot label: that of a wrapper, or the one that stands before it and names nothing else.
 * @param {Element} widget
 */
function labelAround(widget) {
  for (let outer = widget, level = 0; level < 6 && outer.parentElement; outer = outer.parentElement, level++) {
    if (outer !== widget && outer.matches("form, body, main, dialog, tr")) break;
    const own = outer.id && document.querySelector(`label[for="${CSS.escape(outer.id)}"]`);
    const name = own ? tidy(contentOf(own)) : outer.role === "group" && ariaLabelOf(outer);
    if (name) return name;
    const label = outer.querySelector("label");
    if (!label || widget.contains(label)) continue;
    const isFree = !label.control || widget.contains(label.control) || !label.control.checkVisibility();
    return isFree && label.compareDocumentPosition(widget) & Node.DOCUMENT_POSITION_FOLLOWING ? tidy(contentOf(label)) : "";
  }
  const before = widget.previousElementSibling ?? widget.parentElement?.previousElementSibling;
  return before instanceof HTMLLabelElement && !before.control ? tidy(contentOf(before)) : "";
}

/** @type {WeakSet<Element>} */
const seenWithoutPlaceholder = new WeakSet();

/**
 * An input mask shows its pattern as a placeholder while the field is in use, which must not rename the field.
 * @param {Element} field
 */
function lastingPlaceholderOf(field) {
  const placeholder = tidy(field.getAttribute("placeholder"));
  if (!placeholder) seenWithoutPlaceholder.add(field);
  return seenWithoutPlaceholder.has(field) && field.matches(":focus, :hover") ? "" : placeholder;
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  /** @param {string} name */
  const attribute = (name) => tidy(element.getAttribute(name));
  const group = segmented.get(element)?.group;
  const label = group && (labelOf(element) || labelAround(group) || captionOf(group)) || ariaLabelOf(element);
  if (label) return label;
  if (element instanceof HTMLInputElement && role === "button") {
    return tidy(element.value) || attribute("alt") || attribute("title") || element.type;
  }
  if (isField(element)) {
    return labelOf(element) ||
      lastingPlaceholderOf(element) || attribute("title") || captionOf(element) || attribute("name") || attribute("id");
  }
  const inner = role === "combobox" && element.querySelector("input");
  const given = labelOf(inner || element) || /^(textbox|slider|combobox)$/.test(role) && labelAround(element);
  if (given) return given;
  // A dialog's title bar must not take the name of the Close button in it.
  const namesOther = role === "draggable" && element.querySelector("button")?.textContent?.trim() === element.textContent?.trim();
  const content = role === "textbox" || role === "pane" || role === "media" ? "" : tidy(contentOf(element, role === "item"));
  if (namesOther) return attribute("title");
  return content || attribute("alt") || attribute("aria-placeholder") || attribute("data-placeholder") ||
    attribute("title") || attribute("data-tooltip") || attribute("data-tooltip-content") ||
    attribute("data-bs-original-title") || tidy(element.querySelector("[title]")?.getAttribute("title"));
}

/**
 * Describes the element if it is a landmark, dialog or form: `dialog "Settings"`.
 * @param {Element} element
 */
export function landmarkOf(element) {
  const declared = element.getAttribute("role") ?? "";
  let role = landmarkRoles.has(declared) ? declared : Object.hasOwn(landmarkTags, element.localName) ? landmarkTags[element.localName] : "";
  if (role === "alertdialog" || element.getAttribute("aria-modal") === "true") role = "dialog";
  // The header of an article or a card is not the page's.
  if (!role || (/^(header|footer)$/.test(element.localName) && element.parentElement?.closest("main, article, section, dialog"))) return "";
  let name = role === "main" ? "" : ariaLabelOf(element);
  if (!name && role === "dialog") name = tidy(element.querySelector("h1, h2, h3, h4, h5, header, p")?.textContent);
  return name ? `${role} "${name}"` : role;
}

/**
 * What the markup says that a control is for, when it shows only an icon.
 * @param {Element} element
 */
export function hintsOf(element) {
  const parts = [element, ...element.querySelectorAll("i, svg, use, img, span")].slice(0, 4);
  const attributes = ["id", "class", "data-testid", "data-action", "data-icon", "data-method", "onclick"];
  // A kit's button may have hundreds of characters of utility classes, which must not crowd out its icon.
  const hints = parts.flatMap((part) => attributes.map((name) => {
    const value = part.getAttribute(name) ?? "";
    return name === "class" && value.length > 150 ? value.split(" ").filter((each) => !/[:[]/.test(each)).join(" ").slice(0, 150) : value;
  }));
  const files = parts.slice(1)
    .map((part) => (part.getAttribute("href") ?? part.getAttribute("src"))?.split("/").at(-1)?.slice(0, 40) ?? "");
  return tidy([...files, ...hints].join(" "), 300);
}

/**
 * The icon that a font or sprite class names: "fa-trash" gives "trash".
 * @param {string} hints
 */
export function iconIn(hints) {
  const classes = hints.matchAll(/(?:^|[ #])(?:fa|bi|mdi|ion|ti|ri|icon|octicon|lucide|feather|glyphicon)-([a-z][a-z-]+)/g);
  return [...classes].map((match) => match[1]).find((icon) => !/^(fw|lg|sm|xs|solid|regular|brands|only|button|btn)$/.test(icon)) ?? "";
}
