// Reads the words that the viewport shows, each where it stands, for a terminal that cannot draw pixels.

import { colourOf, hasFill } from "./probe_contrast.js";
import { isInView, parentOf } from "./probe_dom.js";
import { isSeen } from "./probe_drawn.js";
import { readPieces } from "./probe_secrets.js";
import { hasArea, overlap } from "./probe_survey.js";
/** @import { Piece } from "./probe_secrets.js" */

/**
 * The part of the frame's text from one offset to another, as it is drawn.
 * @typedef {{from: number, to: number, box: DOMRect, lines: number, colour: number[], bold: boolean}} Phrase
 */

const maxPhrases = 600;
const wordlessFields = "input:is([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";
// A secret is known by its whole, and by the label before it, which may both reach out of view.
const secretReach = 8000;

export function readWords() {
  const { text, pieces } = readPieces();
  /** @type {Phrase[]} */
  const phrases = [];
  /** @type {Map<Element, {box: DOMRect, colour: number[]} | null>} */
  const grounds = new Map();
  for (const piece of pieces) {
    const element = piece.source instanceof Element ? piece.source : piece.source.parentElement;
    const phrase = element && /\S/.test(text.slice(piece.start, piece.end)) && phraseOf(piece, element);
    if (!phrase) continue;
    noteGrounds(element, grounds);
    const last = phrases.at(-1);
    if (last && /^ ?$/.test(text.slice(last.to, phrase.from)) && flowsOn(last, phrase)) extend(last, phrase);
    else if (phrases.push(phrase) === maxPhrases) break;
  }
  const start = Math.max((phrases[0]?.from ?? 0) - secretReach, 0);
  return {
    text: text.slice(start, (phrases.at(-1)?.to ?? 0) + secretReach).toWellFormed(),
    phrases: phrases.map((phrase) => ({ ...phrase, from: phrase.from - start, to: phrase.to - start })),
    grounds: [...grounds.values()].filter((ground) => ground),
  };
}

/**
 * @param {Piece} piece
 * @param {Element} element
 * @returns {Phrase | null} null for a piece that a person cannot read
 */
function phraseOf({ source, start, end }, element) {
  const range = new Range();
  range.selectNode(source);
  const whole = (source instanceof Element ? source : range).getBoundingClientRect();
  if (!hasArea(whole) || !isInView(whole)) return null;
  const style = getComputedStyle(element);
  const colour = colourOf(element instanceof SVGElement ? style.fill : style.color);
  const isVeiled = colour[3] === 0 || style.getPropertyValue("-webkit-text-security") !== "none" || style.filter.includes("blur");
  const box = overlap(whole, new DOMRect(0, 0, innerWidth, innerHeight));
  const lines = source instanceof Element ? [box] : [...range.getClientRects()].filter((line) => hasArea(line) && isInView(line));
  if (isVeiled || lines.length === 0 || element.matches(wordlessFields)) return null;
  if (!isSeen(element, box) || isCovered(element, overlap(lines[0], box))) return null;
  const phrase = { from: start, to: end, box, lines: new Set(lines.map(({ top }) => top)).size,
    colour: colour.slice(0, 3), bold: Number(style.fontWeight) >= 600 };
  if (source instanceof HTMLSelectElement) { // its piece has a line for each option
    const labels = [...source.options].map(({ label }) => `\n${label}`);
    phrase.from += labels.slice(0, Math.max(source.selectedIndex, 0)).join("").length;
    phrase.to = phrase.from + (labels[source.selectedIndex]?.length ?? 0);
  }
  return phrase;
}

/**
 * Whether something that is not clear lies over the middle of the box, or the element is scrolled away from there.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isCovered(element, box) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const stack = root.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  if (getComputedStyle(element).pointerEvents === "none") return false; // it is in no stack
  const own = stack.indexOf(element);
  return own < 0 || stack.slice(0, own).some((other) => hasFill(getComputedStyle(other)));
}

/**
 * Whether a phrase goes on where the last one ends, as the words around a link do.
 * @param {Phrase} last
 * @param {Phrase} next
 */
function flowsOn(last, next) {
  const lineHeight = next.box.height / next.lines;
  const isBeside = next.box.top < last.box.bottom - lineHeight / 2;
  return isBeside && (last.lines > 1 || next.lines > 1 || Math.abs(next.box.left - last.box.right) < lineHeight / 3);
}

/**
 * @param {Phrase} last
 * @param {Phrase} next
 */
function extend(last, next) {
  const [x, y] = [Math.min(last.box.left, next.box.left), Math.min(last.box.top, next.box.top)];
  last.box = new DOMRect(x, y, Math.max(last.box.right, next.box.right) - x, Math.max(last.box.bottom, next.box.bottom) - y);
  last.to = next.to;
  last.lines += next.lines - 1;
}

/**
 * Adds the element and its ancestors, outermost first. One that is mostly clear has no ground.
 * @param {Element | null} element
 * @param {Map<Element, {box: DOMRect, colour: number[]} | null>} grounds
 */
function noteGrounds(element, grounds) {
  if (!element || grounds.has(element)) return;
  noteGrounds(parentOf(element), grounds);
  const colour = colourOf(getComputedStyle(element).backgroundColor);
  const box = element.matches("html, body") ? new DOMRect(0, 0, innerWidth, innerHeight) : element.getBoundingClientRect();
  grounds.set(element, colour[3] > 0.5 ? { box, colour: colour.slice(0, 3) } : null);
}
