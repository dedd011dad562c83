// One pass over the drawn tree that collects its text and the elements that a
// person could operate.

import { areasOf, boxOfArea } from "./probe_area.js";
import { withoutBackdropped } from "./probe_backdrop.js";
import { hideDevTools, showsDebugger } from "./probe_devtools.js";
import { childrenOf, isInView, nearest, scrolls, tidy } from "./probe_dom.js";
import { answersOf, assignGestures, dragHandle, findGestures, isClick, listeners } from "./probe_gestures.js";
import { findHoverTriggers } from "./probe_hover.js";
import { landmarkOf, roleOf } from "./probe_name.js";
import { findUnchangedRows, isLongList, keepRow, restingContent, rowsWereWrong } from "./probe_rows.js";
import { joinSegments } from "./probe_segments.js";
/** @import { Sensitive } from "./probe_gestures.js" */
/** @import { Told } from "./probe_observe.js" */

/**
 * @typedef {object} Candidate
 * @property {Element} element
 * @property {Element} surface what takes the click: the element, the label of a hidden input, or the link in a tab
 * @property {string} role
 * @property {DOMRect} box
 * @property {string} container
 * @property {Element | null} layer the nearest fixed ancestor
 * @property {boolean} clipped whether it is scrolled out of its pane
 * @property {boolean} inView whether its box meets the window
 * @property {number} letters how much text it draws
 * @property {Element} [folded] the hidden element that follows it, such as its submenu
 * @property {string[]} [gestures] see probe_gestures.js
 * @property {string} [name]
 * @property {string} [inPicker] see probe_picker.js
 * @property {Told} [told] see probe_observe.js
 */

/**
 * What an element inherits from its ancestors during the pass.
 * @typedef {object} Surroundings
 * @property {string} container
 * @property {string} cursor
 * @property {Element | null} layer
 * @property {boolean} inControl
 * @property {DOMRect | null} clip beyond this nothing can be brought into view
 * @property {DOMRect | null} positionedClip the clip that binds absolute descendants
 * @property {DOMRect | null} pane beyond this only scrolling brings things into view
 */

export const skippedTags = /^(script|style|noscript|template|head|area)$/;
// Without attributes, these are neither controls nor landmarks.
const plainTags = new Set(["div", "span", "p", "td", "th", "tr", "li", "b", "i", "em", "strong", "code", "br"]);

/**
 * @param {DOMRect} box
 * @param {DOMRect | null} area
 */
export function overlap(box, area) {
  if (!area) return box;
  const x = Math.max(box.left, area.left);
  const y = Math.max(box.top, area.top);
  return new DOMRect(x, y, Math.max(0, Math.min(box.right, area.right) - x), Math.max(0, Math.min(box.bottom, area.bottom) - y));
}

/** @param {DOMRect} box */
export function hasArea(box) {
  return box.width >= 2 && box.height >= 2;
}

/**
 * An inline link around a floated or block child has no box of its own.
 * @param {Element} element
 */
export function boxOf(element) {
  if (element instanceof HTMLAreaElement) return boxOfArea(element);
  const box = element.getBoundingClientRect();
  if (hasArea(box) || getComputedStyle(element).overflow !== "visible") return box;
  return [...element.children].map((child) => child.getBoundingClientRect()).find(hasArea) ?? box;
}

/**
 * Updates the clips in `inner` for the children of an element that does not let them overflow.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Surroundings} inner
 */
function clipChildren(element, style, inner) {
  if (element === document.body || element === document.documentElement) return;
  const box = element.getBoundingClientRect();
  const shown = overlap(box, inner.clip);
  const far = 1e7;
  const freeX = shown.width >= 2 && !/hidden|clip/.test(style.overflowX);
  // Custom scrollbars hide the overflow and scroll it from script.
  const freeY = shown.height >= 2 && (!/hidden|clip/.test(style.overflowY) || /scroll|\bps\b/i.test(element.getAttribute("class") ?? ""));
  inner.clip = hasArea(shown)
    ? new DOMRect(freeX ? -far : shown.x, freeY ? -far : shown.y, freeX ? 2 * far : shown.width, freeY ? 2 * far : shown.height)
    : shown;
  inner.pane = overlap(box, inner.pane);
}

/**
 * The role of an element that is operable without saying so, or "".
 * @param {Element} element
 * @param {string} cursor
 * @param {string[]} answers
 * @param {Surroundings} around
 */
function impliedRole(element, cursor, answers, around) {
  if (element === document.body || element === document.documentElement) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  const ownCursor = cursor === around.cursor ? "" : cursor;
  if (answers.includes("drag") && element.matches(dragHandle) || /^(move|grab|.*-resize)$/.test(ownCursor)) return "draggable";
  if (around.inControl) return listeners.has(element) && !(element instanceof SVGElement && element.ownerSVGElement) ? "clickable" : "";
  const takesFocus = element.getAttribute("tabindex") === "0" &&
    element.scrollHeight <= element.clientHeight + 4 && !element.hasAttribute("role");
  return ownCursor === "pointer" || answers.some(isClick) || takesFocus ? "clickable" : "";
}

/**
 * The rows of a list or table, or other children that are all alike.
 * @param {Element} element
 * @returns {Element[]}
 */
function itemsOf(element) {
  const items = [...(element instanceof HTMLTableElement ? element.rows : element.children)];
  const [first] = items;
  if (items.length < 2 || !(first instanceof HTMLElement) || /^(td|th|span|i)$/.test(first.localName)) return [];
  const isList = /^(li|tr)$/.test(first.localName);
  const alike = items.length > 2 && first.className !== "" &&
    items.every((item) => item.localName === first.localName && item.className === first.className);
  return isList || alike ? items : [];
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Surroundings} around
 * @param {Element} surface
 * @returns {Candidate | null} null if it cannot be brought into view
 */
function candidateFor(element, role, around, surface) {
  const box = boxOf(surface);
  if (!hasArea(overlap(box, around.clip))) return null;
  return { element, surface, role, box, container: around.container, layer: around.layer,
    clipped: !hasArea(overlap(box, around.pane)), inView: isInView(box), letters: 0 };
}

/**
 * @param {number} maxText
 * @param {boolean} [trusting] whether rows may rest
 * @returns {{candidates: Candidate[], text: string, gestures: string[]}}
 */
export function survey(maxText, trusting = true) {
  /** @type {Candidate[]} */
  const candidates = [];
  /** @type {Sensitive[]} */
  const sensitive = [];
  /** @type {string[]} */
  const pieces = [];
  let room = maxText;
  let letters = 0;
  const pageArea = new DOMRect(document.dir === "rtl" ? -1e7 : -scrollX, -scrollY, 2e7, 2e7);
  const viewport = new DOMRect(0, 0, innerWidth, innerHeight);

  /** @param {string} piece */
  function write(piece) {
    if (room <= 0 || !piece) return;
    pieces.push(piece);
    room -= piece.length;
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Surroundings} around
   * @param {Element} [surface]
   */
  function offer(element, role, around, surface = element) {
    const candidate = candidateFor(element, role, around, surface);
    if (candidate) candidates.push(candidate);
    return candidate !== null;
  }

  /**
   * A styled checkbox, radio or file input is often hidden behind its label,
   * and the field of a code editor or a list behind the text that it draws.
   * @param {Element} element
   * @param {string} role
   * @param {Surroundings} around
   */
  function offerByLabel(element, role, around) {
    const editor = element instanceof HTMLTextAreaElement && element.closest(".CodeMirror, .monaco-editor, .ace_editor");
    if (editor) return offer(element, role, { ...around, clip: null, pane: null }, editor);
    if (role === "combobox" && element instanceof HTMLInputElement && element.checkVisibility({ visibilityProperty: true })) {
      const box = nearest(element.parentElement, (outer) => hasArea(outer.getBoundingClientRect()));
      return box !== null && box.clientHeight < 100 && !roleOf(box) && !box.closest("[role=combobox]") && offer(element, role, around, box);
    }
    if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type)) return false;
    const label = [...(element.labels ?? [])].find((each) => each.checkVisibility({ visibilityProperty: true }));
    return label ? offer(element, role, around, label) : false;
  }

  /**
   * Decides between a control and those inside it, which follow it in the list.
   * @param {number} index
   * @param {boolean} looksClickable
   * @param {Surroundings} inside
   */
  function reconcile(index, looksClickable, inside) {
    const outer = candidates[index];
    const count = candidates.length - index - 1;
    const filled = () => count <= 50 && outer.letters <= candidates.slice(index + 1).reduce((sum, inner) => sum + inner.letters, 0);
    if (outer.role === "combobox" && candidates[index + 1]?.element.matches("input[role=combobox]:read-write:not([inputmode=none])")) {
      candidates.splice(index, 1); // the field in it does all that it does
    } else if (outer.role !== "clickable") {
      // A tab or menu item that wraps a link is one control.
      if (count === 1 && outer.role !== "draggable" && outer.letters > 0 &&
        filled()) outer.surface = candidates.splice(index + 1)[0].surface;
    } else if (count > 0) {
      // A listener on a wrapper serves the controls inside it.
      if (!looksClickable || filled()) candidates.splice(index, 1);
    } else {
      // So does one on a list serve its items.
      const items = itemsOf(outer.element);
      const isBackground = !looksClickable && outer.box.width * outer.box.height > (innerWidth * innerHeight) / 2;
      if (items.length > 0 || isBackground) candidates.pop();
      for (const item of items) offer(item, "clickable", inside);
    }
  }

  /** @param {Element} hidden */
  function noteFolded(hidden) {
    const opener = candidates.at(-1);
    if (opener && hidden.firstElementChild && hidden.parentElement?.contains(opener.element)) opener.folded ??= hidden;
  }

  /**
   * @param {Element} row
   * @param {Surroundings} around
   */
  function visitRow(row, around) {
    const rest = restingContent(row, around, room > 0);
    if (rest) {
      candidates.push(...rest.candidates);
      sensitive.push(...rest.sensitive);
      letters += rest.letters;
      write(rest.text ?? "");
      return;
    }
    const before = { candidates: candidates.length, sensitive: sensitive.length, pieces: pieces.length, letters };
    visit(row, around);
    keepRow(row, around, {
      candidates: candidates.slice(before.candidates), sensitive: sensitive.slice(before.sensitive),
      letters: letters - before.letters, text: room > 0 ? pieces.slice(before.pieces).join("") : null,
    }, viewport.height);
  }

  /**
   * @param {Element} element
   * @param {Surroundings} outer
   */
  function visit(element, outer) {
    const tag = element.localName;
    const isBare = !element.hasAttributes();
    if (skippedTags.test(tag) || !isBare && element.hasAttribute("inert")) return;
    // Reading styles is most of the cost of a large page, so each is read once and only where it can matter.
    const style = getComputedStyle(element);
    const display = style.getPropertyValue("display");
    const declared = isBare && plainTags.has(tag) ? "" : roleOf(element);
    if (display === "none") {
      noteFolded(element);
      offerByLabel(element, declared, outer);
      return;
    }
    const position = style.getPropertyValue("position");
    const cursor = style.getPropertyValue("cursor");
    const visible = style.getPropertyValue("visibility") === "visible";
    const isBlock = !/^(inline|contents|table-row.*)$/.test(display);
    const clips = isBlock && (style.getPropertyValue("overflow-y") !== "visible" || style.getPropertyValue("overflow-x") !== "visible");
    if (!visible || clips && style.maxHeight === "0px") noteFolded(element);
    let around = outer;
    if (position === "fixed" || (position === "absolute" && element.matches(":modal, :popover-open"))) {
      around = { ...outer, layer: element, clip: viewport, positionedClip: viewport, pane: null };
    } else if (position === "absolute") {
      around = { ...outer, clip: outer.positionedClip };
    }

    const answers = answersOf(element, isBare);
    const isPlain = isBare && answers.length === 0 && cursor === around.cursor;
    const role = declared || (isPlain ? "" : impliedRole(element, cursor, answers, around));
    const index = candidates.length;
    const lettersBefore = letters;
    const takesClicks = role !== "" && visible && (style.pointerEvents !== "none" || element.matches(":disabled"));
    const offered = (takesClicks && offer(element, role, around)) || (declared !== "" && offerByLabel(element, declared, around));
    if (!role && visible && clips && element !== document.documentElement && element.clientHeight > 40 && scrolls(element, style, "y")) {
      offer(element, "pane", around);
    }
    const words = answers.filter((word) => !isClick(word));
    /** @type {Sensitive | false} */
    const sensing = visible && (words.length > 0 || tag === "li" || tag === "tr") && { element, words, around, inner: [], letters: 0 };
    if (sensing) sensitive.push(sensing);
    if (visible && tag === "img" && element.hasAttribute("usemap")) for (const area of areasOf(element)) offer(area, "link", around);
    if (/^(input|select|textarea|audio|video)$/.test(tag) || isBlock && style.getPropertyValue("content-visibility") === "hidden") return;

    const inner = { ...around, cursor, inControl: around.inControl || (offered && (declared !== "" || cursor === "pointer")) };
    if (!(isBare && plainTags.has(tag)) && !around.container.startsWith("dialog")) inner.container = landmarkOf(element) ||
      around.container;
    if (clips) clipChildren(element, style, inner);
    if (position !== "static") inner.positionedClip = inner.clip;

    const showsText = visible && (!inner.clip || hasArea(inner.clip));
    const gap = display === "inline" || display === "contents" ? "" : /^(inline|table-cell)/.test(display) ? " " : "\n";
    write(tag === "br" ? "\n" : gap);
    if (element.shadowRoot) findHoverTriggers(element.shadowRoot);
    const folded = tag === "details" && !element.hasAttribute("open");
    const children = childrenOf(element);
    const visitChild = isLongList(element, children.length) ? visitRow : visit;
    for (const child of children) {
      if (folded && child.nodeName !== "SUMMARY") {
        if (child instanceof Element) noteFolded(child);
      } else if (child instanceof Element) {
        visitChild(child, inner);
      } else if (child instanceof Text && showsText) {
        const { data } = child;
        letters += data.trim().length;
        if (room > 0) write(data.replace(/\s+/g, " "));
      }
    }
    write(display === "table-cell" ? " | " : gap);

    if (sensing) {
      sensing.inner = candidates.slice(index + Number(offered), index + 50);
      sensing.letters = letters - lettersBefore;
    }
    if (!offered) return;
    candidates[index].letters = letters - lettersBefore;
    reconcile(index, cursor === "pointer", inner);
  }

  hideDevTools();
  // Flutter draws on a canvas, and makes elements for its controls only once this switch for screen readers is pressed.
  document.querySelector("flt-semantics-placeholder")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  findUnchangedRows(trusting);
  findGestures();
  if (document.documentElement) {
    visit(document.documentElement,
      { container: "", cursor: "auto", layer: null, inControl: false, clip: pageArea, positionedClip: pageArea, pane: null });
  }
  if (rowsWereWrong) return survey(maxText, false);
  const lines = pieces.join("").split("\n").map((line) => tidy(line, maxText).replace(/( \|)+$|^(\| ?)+/g, ""));
  const { items, ofPage } = assignGestures(candidates, sensitive, (element, around) => candidateFor(element, "item", around, element));
  return { candidates: showsDebugger() ? [] : withoutBackdropped([...joinSegments(candidates), ...items]),
    gestures: ofPage, text: lines.filter(Boolean).join("\n").slice(0, maxText).toWellFormed() };
}
