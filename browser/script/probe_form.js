// What a field says of the values that it takes, and what a page is built from.
// The shapes here match FieldFacts and Page.Outline in Go.

import { isInView, nodeAfter, tidy } from "./probe_dom.js";
import { isField } from "./probe_name.js";
import { dateFields } from "./probe_picker.js";
import { factsOfSegments, segmented } from "./probe_segments.js";

const errorMarks = "[role=alert], [class*=error i], [class*=invalid i], [class*=danger i]";
const helpMarks = "small, [class*=help i], [class*=hint i], [class*=description i], .form-text";

/**
 * The text that matches, in the largest wrapper that holds no other field.
 * @param {Element} field
 * @param {string} marks
 */
function textBeside(field, marks) {
  let wrapper = field;
  for (let level = 0; level < 3; level++) {
    const parent = wrapper.parentElement;
    if (!parent || parent.childElementCount > 8 || parent.querySelectorAll("input:not([type=hidden]), select, textarea").length > 1) break;
    wrapper = parent;
  }
  const notes = [...wrapper.querySelectorAll(marks)].filter((note) => !note.matches("label, button, a") &&
    !note.contains(field) && note.checkVisibility());
  return notes.map((note) => note.textContent).join(" ");
}

/**
 * @param {Element} field
 * @param {string} attribute
 */
function textReferredTo(field, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  return (field.getAttribute(attribute)?.split(/\s+/) ?? []).map((id) => root.getElementById(id)?.textContent ?? "").join(" ");
}

/** @param {Element} element */
export function factsOf(element) {
  const segments = segmented.get(element);
  if (segments) return factsOfSegments(segments);
  if (!isField(element) && element.role === "slider") return { min: element.ariaValueMin ?? "", max: element.ariaValueMax ?? "" };
  if (!isField(element) || /^(checkbox|radio|submit|button|reset|image)$/.test(element.type)) return null;
  /** @param {string} name */
  const attribute = (name) => element.getAttribute(name)?.slice(0, 500).toWellFormed() ?? "";
  const described = textReferredTo(element, "aria-describedby");
  const flagged = element.matches("[aria-invalid=true]") ? textReferredTo(element, "aria-errormessage") || described : "";
  const facts = {
    min: attribute("min"), max: attribute("max"), step: attribute("step"), pattern: attribute("pattern"),
    minLength: "minLength" in element && Math.max(0, element.minLength),
    maxLength: "maxLength" in element && Math.max(0, element.maxLength),
    placeholder: tidy(attribute("placeholder")), autocomplete: attribute("autocomplete"), inputMode: attribute("inputmode"),
    hasCalendar: dateFields.has(element),
    help: tidy(`${attribute("title")} ${described || textBeside(element, helpMarks)}`, 200),
    // An empty field is not wrong until its form is sent.
    validation: tidy(flagged || textBeside(element, errorMarks) || (element.value && element.validationMessage), 200),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value));
}

/** Whether a picture, a drawing or a frame that is larger than an icon may be in view. */
export function showsGraphics() {
  const graphics = document.querySelectorAll("img, svg, canvas, video, iframe, object, embed, [role=img]");
  return graphics.length > 200 || [...graphics].some((element) => {
    const box = element.getBoundingClientRect();
    return box.width > 40 && box.height > 40 && isInView(box);
  });
}

/** The kinds of element in the page's own content, each once: "div.card". */
export function outlineOf() {
  const kinds = new Set();
  /** @type {Map<string, string>} */
  const firstClasses = new Map();
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(), count = 0; node instanceof Element && count < 2000 && kinds.size < 200;) {
    const tag = node.localName;
    if (/^(nav|aside|footer|script|style|svg)$/.test(tag)) {
      node = nodeAfter(walker);
      continue;
    }
    const classes = node.getAttribute("class") ?? "";
    if (!firstClasses.has(classes)) firstClasses.set(classes, classes.match(/\S{1,40}/)?.[0].replace(/\d+/g, "").toWellFormed() ?? "");
    kinds.add(`${tag}.${firstClasses.get(classes)}`);
    node = walker.nextNode();
    count++;
  }
  return [...kinds];
}

/**
 * Whether the element is in a landmark around the page's content, and not one within it.
 * @param {Element} element
 * @returns {boolean}
 */
export function isInMenu(element) {
  const part = element.closest("nav, aside, header, footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary]");
  if (!part) {
    const root = element.getRootNode();
    return root instanceof ShadowRoot && isInMenu(root.host);
  }
  const content = `main, [role=main], article, dialog, [role=dialog], form${part.matches("header, footer") ? ", section" : ""}`;
  return !part.parentElement?.closest(content) && !element.closest("[class*=pagination], [role=tablist], [role=dialog]");
}
