// The visible content as a tree, on which a verification's checks are decided.
// The shape matches Part in package page.

import { isBeyond, piecesOf, reachOf, reachOfPage } from "./probe_clip.js";
import { childrenOf, isInView, tidy } from "./probe_dom.js";
import { isSeen } from "./probe_drawn.js";
import { ariaLabelOf, isField, roleOf } from "./probe_name.js";
import { observed, typeOf } from "./probe_observe.js";
import { isRecord, rowSelector } from "./probe_records.js";
import { changes, liveRegion } from "./probe_settle.js";
import { hasArea, skippedTags } from "./probe_survey.js";
/** @import { Reach } from "./probe_clip.js" */

/**
 * @typedef {object} Part
 * @property {string} [kind]
 * @property {string} [text]
 * @property {string} [name]
 * @property {string} [hints]
 * @property {number} [level]
 * @property {number} [control]
 * @property {boolean} [block]
 * @property {boolean} [message]
 * @property {boolean} [error]
 * @property {boolean} [busy]
 * @property {boolean} [suggests]
 * @property {boolean} [stressed]
 * @property {boolean} [clipped]
 * @property {boolean} [passed]
 * @property {boolean} [cut]
 * @property {Part[]} [parts]
 */

/** @type {[string, string][]} */
const partKinds = [
  ["dialog", "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal"],
  ["heading", "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption"],
  ["navigation", "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist]"],
  ["header", "header, thead, [role=banner], tr:has(> th):not(:has(> td)), [role=row]:has(> [role=columnheader])"],
  ["footer", "footer, tfoot, [role=contentinfo]"],
  ["sidebar", "aside, [role=complementary]"],
  ["form", "form, [role=form]"],
  ["table", "table, [role=table], [role=grid], [role=treegrid]"],
  ["list", "ul, ol, [role=list], [role=listbox], [role=feed]"],
];
const failureClass = /(^|[\s_-])(error|errors|errorlist|danger|invalid|failure|failed|negative)($|[\s_-])/i;

/**
 * The messages that have shown since the last outline, by their text.
 * @type {Map<string, Part>}
 */
const passedMessages = new Map();
let watchingMessages = false;

/** @param {Element} element */
export function looksLikeFailure(element) {
  const words = `${element.getAttribute("class") ?? ""} ${element.id}`.replace(/([a-z])([A-Z])/g, "$1-$2");
  return !roleOf(element) && element !== document.body && failureClass.test(words);
}

/**
 * @param {string} text
 * @param {boolean} error
 */
function keepMessage(text, error) {
  if (text && passedMessages.size < 50) passedMessages.set(text, { block: true, message: true, passed: true, error, parts: [{ text }] });
}

// Looking at what is visible forces a layout, so only a page that is outlined pays for it.
function watchMessages() {
  watchingMessages = true;
  const look = () => {
    for (const element of document.querySelectorAll(liveRegion)) {
      const isLeaf = element instanceof HTMLElement && !element.querySelector(`${liveRegion}, li, tr, input`);
      if (!isLeaf || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
      const box = element.getBoundingClientRect();
      if (isInView(box) && isSeen(element, box)) keepMessage(tidy(element.innerText, 300), looksLikeFailure(element));
    }
  };
  let known = "";
  const lookIfChanged = () => {
    // What was on show at the last outline has not come since.
    const now = `${changes} ${document.getAnimations().length}`;
    if (now !== known) look();
    known = now;
  };
  setInterval(lookIfChanged, 50);
  addEventListener("invalid", ({ target }) => {
    if (target instanceof Element && isField(target)) keepMessage(tidy(target.validationMessage, 300), true);
  }, true);
}

/**
 * Whether the element is laid out where nobody can see it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isOutOfSight(element, style) {
  const placed = style.position === "fixed" || style.position === "absolute";
  if (style.display === "contents" || element === document.body || (!placed && style.overflow === "visible")) return false;
  const box = element.getBoundingClientRect();
  if (!hasArea(box)) return style.overflow !== "visible" && style.display !== "inline" && element !== document.documentElement;
  return style.position === "fixed" ? !isInView(box) : placed && box.right + scrollX <= 0 && document.dir !== "rtl";
}

/**
 * @param {Element} element
 * @param {boolean} block
 */
function partKindOf(element, block) {
  if (isField(element) || typeOf(element) === "editable") return "field";
  if (element instanceof HTMLLabelElement && element.control && !element.control.matches("[type=checkbox], [type=radio]")) return "label";
  const kind = partKinds.find(([, selector]) => element.matches(selector))?.[0];
  if (kind) return kind;
  if (element.matches(rowSelector)) return "row";
  if (/^(button|link|tab|menuitem)$/.test(roleOf(element))) return "button";
  return block && isRecord(element) ? "row" : "";
}

/** @param {number} most parts, beyond which the outline is cut */
export function readOutline(most) {
  const controls = new Map(observed.map(({ element }, index) => [element, index + 1]));
  const popups = [...document.querySelectorAll("[role=combobox], [aria-autocomplete]")]
    .flatMap((field) => `${field.getAttribute("aria-controls") ?? ""} ${field.getAttribute("aria-owns") ?? ""}`.match(/\S+/g) ?? []);
  /** @type {Part[]} */
  const top = [];
  let count = 0;

  /**
   * @param {Element} element
   * @param {Part[]} siblings
   * @param {boolean} faded whether its text cannot be seen, though its controls may be used
   * @param {Reach} outer
   */
  function visit(element, siblings, faded, outer) {
    if (skippedTags.test(element.localName) || ++count > most) return;
    const style = getComputedStyle(element);
    const control = controls.get(element);
    if (style.display === "none" || isOutOfSight(element, style)) {
      if (control) siblings.push({ control });
      return;
    }
    faded ||= style.opacity === "0";
    const { own, inner } = reachOf(element, style, outer);
    const shows = !faded && style.visibility === "visible" && !isBeyond(element, own);
    const block = !/^(inline|contents)/.test(style.display) || element.localName === "br";
    const kind = shows ? partKindOf(element, block) : "";
    /** @type {Part[]} */
    const parts = [];
    // Flutter lays colourless text over what it has drawn.
    const legible = !faded && style.visibility === "visible" && style.fontSize !== "0px" &&
      (style.color !== "rgba(0, 0, 0, 0)" || style.backgroundClip === "text" || element.closest("flt-semantics") !== null);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of kind === "field" || isField(element) || style.contentVisibility === "hidden" ? [] : childrenOf(element)) {
      if (folded && child.nodeName !== "SUMMARY") continue;
      if (child instanceof Element) visit(child, parts, faded, inner);
      else if (child instanceof Text && legible &&
        (parts.length > 0 || !block || child.data.trim())) parts.push(...piecesOf(child, inner.flow));
    }
    /** @type {Part} */
    const part = { kind, control, parts, block: block || kind === "button" };
    if (shows) {
      part.name = ariaLabelOf(element);
      part.hints = tidy(["id", "class", "data-testid"].map((name) => element.getAttribute(name) ?? "").join(" "));
      part.level = kind === "heading" ? Number(element.getAttribute("aria-level") ?? element.localName[1]) || 7 : 0;
      part.message = element.matches(liveRegion) || /flash|notice|success/i.test(part.hints);
      part.suggests = element.matches("[role=listbox]") || popups.includes(element.id);
      part.stressed = element.matches("b, strong, i, em, u, mark, wbr, bdi, [class*=highlight i], [class*=match i]");
      part.error = looksLikeFailure(element);
      part.busy = element.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), " +
        "progress:indeterminate, [class*=spinner i], [class*=skeleton i]");
    }
    // Words in boxes that stand apart are apart, though no space is between them.
    const apart = !block &&
      (style.display !== "inline" || style.marginLeft !== "0px" || style.marginRight !== "0px" || style.paddingLeft !== "0px");
    if (apart) siblings.push({ text: " " });
    siblings.push(Object.fromEntries(Object.entries(part).filter(([, value]) => value)));
    if (apart) siblings.push({ text: " " });
  }

  if (document.documentElement) visit(document.documentElement, top, false, reachOfPage());
  if (!watchingMessages) watchMessages();
  top.push(...passedMessages.values());
  passedMessages.clear();
  return { block: true, parts: top, cut: count > most };
}
