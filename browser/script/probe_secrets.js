// Enters secrets, and hides them while a picture is taken. Highlights and
// animations do the hiding, since they move with the page and change no node.

import { childrenOf, encloses, focusedElement, isInView } from "./probe_dom.js";
import { selectContent } from "./probe_edit.js";
import { isField } from "./probe_name.js";
import { observed, valueOf } from "./probe_observe.js";
import { nextFrame } from "./probe_settle.js";
/** @import { Edit } from "./probe_edit.js" */

/**
 * @param {{index: number, text: string}} request
 * @returns {Edit}
 */
export function enterSecret({ index, text }) {
  const { element } = observed[index];
  const selected = selectContent({ index });
  if (selected.problem) return selected;
  if (!encloses(element, focusedElement())) return { problem: "it does not keep the keyboard's focus" };
  return document.execCommand("insertText", false, text) ? { value: valueOf(element) } : { problem: "it does not take text" };
}

/**
 * A part of the frame's text, and what draws it: a text node, or an element
 * whose text cannot be selected.
 * @typedef {{source: Text | Element, start: number, end: number}} Piece
 */

/**
 * The text that an element draws and has no node for.
 * @param {Element} element
 */
function textWithoutNode(element) {
  if (element instanceof HTMLSelectElement) return [...element.options].map(({ label }) => label).join("\n");
  if (isField(element)) return element.type === "password" ? "" : element.value || element.getAttribute("placeholder");
  if (element instanceof HTMLImageElement) return element.naturalWidth === 0 ? element.alt : "";
  const mayBeQuoted = element.getAttributeNames()
    .some((name) => /^(data-|title$|aria-label$)/.test(name)) && isInView(element.getBoundingClientRect());
  return mayBeQuoted ? ["::before", "::after"].map((part) => getComputedStyle(element, part).content)
    .filter((content) => content.startsWith('"')).join("\n") : "";
}

export function readPieces() {
  /** @type {Piece[]} */
  const pieces = [];
  let text = "";
  /**
   * @param {Text | Element} source
   * @param {string} content
   */
  const add = (source, content) => {
    pieces.push({ source, start: text.length, end: text.length + content.length });
    text += content;
  };
  /** @param {Element} element */
  const visit = (element) => {
    const { display } = getComputedStyle(element);
    if (display === "none") return;
    const own = textWithoutNode(element);
    const gap = !own && (display === "inline" || display === "contents") && element.localName !== "br" ? "" : "\n";
    if (own) add(element, `\n${own}`);
    text += gap;
    for (const child of isField(element) ? [] : childrenOf(element)) {
      if (child instanceof Text) add(child, child.data);
      else if (child instanceof Element) visit(child);
    }
    text += gap;
  };
  if (document.documentElement) visit(document.documentElement);
  return { text: text.toWellFormed(), pieces };
}

export function shownText() {
  return readPieces().text;
}

/** What the document holds, in sight or not. */
export function heldText() {
  const values = [...document.querySelectorAll("input:not([type=password]), textarea")].map((field) => isField(field) && field.value);
  return [location.href, document.referrer, document.documentElement?.outerHTML, shownText(), ...values].join("\n").toWellFormed();
}

/** @type {(() => void)[]} */
let masks = [];
/** @type {MutationObserver | undefined} */
let remasker;

function liftMasks() {
  for (const lift of masks) lift();
  masks = [];
}

/** @param {Element} element */
function blackOut(element) {
  const frame = element instanceof SVGElement
    ? { opacity: 0 } : { filter: "brightness(0)", backgroundColor: "#000", boxShadow: "inset 0 0 0 100vmax #000" };
  // What an element quotes in ::before or ::after may lie outside its box.
  const parts = isField(element) || element instanceof SVGElement ? [] : ["::before", "::after"];
  const animations = [
    element.animate([frame, frame], { fill: "forwards" }),
    ...parts.map((pseudoElement) => element.animate([{ opacity: 0 }, { opacity: 0 }], { fill: "forwards", pseudoElement })),
  ];
  masks.push(() => animations.forEach((animation) => animation.cancel()));
}

/** @param {string[]} secrets */
function layMasks(secrets) {
  liftMasks();
  const { text, pieces } = readPieces();
  const bar = new Highlight();
  const roots = new Set(/** @type {(Document | ShadowRoot)[]} */ ([document]));
  for (const secret of secrets) {
    let next = 0;
    for (let from = text.indexOf(secret); from >= 0; from = text.indexOf(secret, from + 1)) {
      const to = from + secret.length;
      while (next < pieces.length && pieces[next].end <= from) next++;
      for (let i = next; i < pieces.length && pieces[i].start < to; i++) {
        const { source, start, end } = pieces[i];
        roots.add(/** @type {Document | ShadowRoot} */ (source.getRootNode()));
        if (source instanceof Element) blackOut(source);
        else if (source.parentElement instanceof SVGElement) blackOut(source.parentElement);
        else bar.add(new StaticRange({ startContainer: source, startOffset: Math.max(from, start) - start,
          endContainer: source, endOffset: Math.min(to, end) - start }));
      }
    }
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::highlight(peruse-secret) { color: transparent; background-color: #000; text-shadow: none }");
  CSS.highlights.set("peruse-secret", bar);
  for (const root of roots) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    remasker?.observe(root, { subtree: true, childList: true, characterData: true });
  }
  masks.push(() => {
    CSS.highlights.delete("peruse-secret");
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}

/**
 * Hides the texts until unmask, also where the page draws them anew.
 * @param {string[]} secrets
 */
export async function mask(secrets) {
  remasker = new MutationObserver(() => layMasks(secrets));
  layMasks(secrets);
  // A frame in another process is pictured as it was last drawn.
  if (window !== top && !matchMedia("(scripting: none)").matches) {
    await nextFrame();
    await nextFrame();
  }
}

export function unmask() {
  remasker?.disconnect();
  liftMasks();
}
