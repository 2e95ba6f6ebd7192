/** Elements are built from nodes and text, never from markup, so a name cannot become HTML. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Props */

/**
 * Returns an HTML element. A function prop such as `onclick` is a listener, `--name` is a CSS
 * variable, and any other is an attribute. False and null props and children are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, props = {}, ...children) {
  return fill(assign(document.createElement(tag), props), ...children);
}

/**
 * Returns an SVG element, as `h` does an HTML one.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, props = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(assign(element, props), ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
  return parent;
}

/**
 * Sets an element's text only if it differs, so that a live region is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that rebuilds an element only when its input changes, so that the focus
 * otherwise stays.
 * @template Input
 * @param {Element} element
 * @param {(input: Input) => Child | Child[]} build
 * @returns {(input: Input) => void}
 */
export function region(element, build) {
  let shown = "";
  return (input) => {
    const wanted = JSON.stringify([input]);
    if (wanted === shown) return;
    shown = wanted;
    fill(element, build(input));
  };
}

/**
 * @template {HTMLElement | SVGElement} Target
 * @param {Target} element
 * @param {Props} props
 */
function assign(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, `${value}`);
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  return element;
}
