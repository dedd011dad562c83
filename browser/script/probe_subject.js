// Names an element as a person would: by its label, its icon or what stands beside it.

import { nearest, parentOf, tidy } from "./probe_dom.js";
import { eachNodeIn, selectorTo } from "./probe_examine.js";
import { contentOf, hintsOf, iconIn, isField, landmarkOf, nameOf, roleOf } from "./probe_name.js";

/** @type {Record<string, string>} */
const plainNouns = {
  img: "image", svg: "picture", iframe: "frame", ul: "list", ol: "list", dl: "list", li: "list item", table: "table", th: "column heading",
  td: "cell", nav: "menu", form: "form", dialog: "dialog", pre: "code sample", label: "label", a: "link", button: "button",
  textbox: "field", searchbox: "field", spinbutton: "field", combobox: "list of choices", menuitem: "menu item", radio: "radio button",
};

/** @param {string} words */
const quotedWords = (words) => `"${words.length > 40 ? `${words.slice(0, 39).toWellFormed().trim()}…` : words}"`;

/** @param {string} text */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/**
 * The nearest words before or after an element, looking outwards.
 * @param {Element} element
 */
function wordsBeside(element) {
  /** @param {Node | null} node */
  const wordsOf = (node) =>
    tidy(node instanceof Text ? node.data : node instanceof HTMLElement && node.checkVisibility() ? node.innerText.trim().split("\n")[0] : "");
  for (let from = /** @type {Element | null} */ (element); from && from !== document.body; from = parentOf(from)) {
    for (let before = from.previousSibling, after = from.nextSibling; before || after;) {
      const words = [before, after].map(wordsOf).find(hasWords);
      if (words) return words;
      [before, after] = [before?.previousSibling ?? null, after?.nextSibling ?? null];
    }
  }
  return "";
}

/** @param {string} selector as selectorTo gives it */
function elementOf(selector) {
  /** @type {Element | null} */
  let found = document.querySelector(selector);
  const last = selector.split(/ (?:> )?/).at(-1) ?? "";
  if (!found) eachNodeIn(document, (node) => { // it may be in a shadow root
    if (!found && node instanceof Element && node.matches(last) && selectorTo(node) === selector) found = node;
  });
  return found;
}

/**
 * Gives `the button "Save"`, `the button with the trash icon` or `the field beside "Price"`, or "" for an element that is gone.
 * @param {string} selector
 */
export function subjectOf(selector) {
  const element = elementOf(selector);
  if (!element) return "";
  if (element === document.documentElement || element === document.body || document.head.contains(element)) return "the page";
  const role = roleOf(element);
  const isControl = role !== "" || isField(element);
  const name = isControl ? nameOf(element, role) : tidy(element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? contentOf(element));
  const isText = !isControl && hasWords(name) && element.childElementCount < 2;
  const noun = `the ${plainNouns[role || element.localName] ?? (role || (/^h\d$/.test(element.localName) ? "heading" : isText ? "text" : "part"))}`;
  const icon = iconIn(hintsOf(element));
  if (hasWords(name)) return `${noun} ${isControl || isText ? "" : "with "}${quotedWords(name)}`;
  if (icon) return `${noun} with the ${icon} icon`;
  const beside = wordsBeside(element);
  if (beside) return `${noun} beside ${quotedWords(beside)}`;
  const around = nearest(element, (ancestor) => landmarkOf(ancestor) !== "");
  return around && around !== element ? `${noun} in the ${landmarkOf(around)}` : noun;
}
