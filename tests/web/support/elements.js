/**
 * This module stands in for as much of the DOM as the table's code calls. It lays nothing out, and
 * events do not bubble. Whatever depends on either is tested in Chromium.
 */

export class Element extends EventTarget {
  /** Every element reports this size, which only the felt is asked for. */
  static size = { width: 0, height: 0 };

  parent = null;
  childNodes = [];
  attributes = {};
  dataset = {};
  style = { setProperty() {} };
  #classes = new Set();

  classList = {
    add: (name) => this.#classes.add(name),
    remove: (name) => this.#classes.delete(name),
    toggle: (name, on) => (on ? this.#classes.add(name) : this.#classes.delete(name)),
  };

  constructor(tag) {
    super();
    this.tag = tag;
  }

  set className(names) {
    this.#classes = new Set(names.split(" "));
  }

  setAttribute(name, value) {
    this.attributes[name] = value;
    if (name === "class") this.className = value;
    if (name.startsWith("data-")) this.dataset[name.slice("data-".length)] = value;
  }

  get children() {
    return this.childNodes.filter((child) => child instanceof Element);
  }

  get childElementCount() {
    return this.children.length;
  }

  get firstChild() {
    return this.childNodes[0];
  }

  get firstElementChild() {
    return this.children[0];
  }

  get textContent() {
    return this.childNodes.map((child) => child.textContent ?? child).join("");
  }

  set textContent(text) {
    this.replaceChildren(text);
  }

  append(...nodes) {
    this.#adopt(nodes);
    this.childNodes.push(...nodes);
  }

  prepend(...nodes) {
    this.#adopt(nodes);
    this.childNodes.unshift(...nodes);
  }

  appendChild(node) {
    this.append(node);
    return node;
  }

  replaceChildren(...nodes) {
    this.childNodes = [];
    this.append(...nodes);
  }

  remove() {
    if (this.parent) this.parent.childNodes = this.parent.childNodes.filter((n) => n !== this);
    this.parent = null;
  }

  /** Knows a single tag or a single class. Any other selector matches nothing. */
  matches(selector) {
    return selector.startsWith(".") ? this.#classes.has(selector.slice(1)) : selector === this.tag;
  }

  closest(selector) {
    return this.matches(selector) ? this : (this.parent?.closest(selector) ?? null);
  }

  querySelectorAll(selector, found = []) {
    for (const child of this.childNodes) {
      if (child.matches?.(selector)) found.push(child);
      child.querySelectorAll?.(selector, found);
    }
    return found;
  }

  querySelector(selector) {
    return this.querySelectorAll(selector)[0] ?? null;
  }

  get clientWidth() {
    return Element.size.width;
  }

  get clientHeight() {
    return Element.size.height;
  }

  getBoundingClientRect() {
    return { left: 0, top: 0, ...Element.size };
  }

  focus() {
    document.activeElement = this;
  }

  showModal() {
    this.open = true;
  }

  setPointerCapture() {}

  #adopt(nodes) {
    for (const node of nodes.filter((each) => each instanceof Element)) {
      node.remove();
      node.parent = this;
    }
  }
}

/** Dispatches an event that has these properties, and the mocked clock's time. */
export function fire(target, type, properties = {}) {
  const event = new Event(type, { cancelable: true });
  for (const [name, value] of Object.entries({ timeStamp: Date.now(), ...properties })) {
    Object.defineProperty(event, name, { value });
  }
  target.dispatchEvent(event);
}
