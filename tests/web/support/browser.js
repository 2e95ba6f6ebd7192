/** Importing this module gives each test new browser globals, and a clock that only it moves. */

import { setMaxListeners } from "node:events";
import { afterEach, beforeEach, mock } from "node:test";
import { Element } from "./elements.js";

// Node warns of more than ten listeners on one target, and a browser does not.
setMaxListeners(0);

/** As in a browser, the stored keys are the object's own. */
class Storage {
  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

class Observer {
  observe() {}
  disconnect() {}
}

function newDocument() {
  const document = new Element("#document");
  const documentElement = document.appendChild(new Element("html"));
  return Object.assign(document, {
    documentElement,
    body: documentElement.appendChild(new Element("body")),
    baseURI: "http://samedeal.test/",
    hidden: false,
    createElement: (tag) => new Element(tag),
    createElementNS: (_, tag) => new Element(tag),
  });
}

/** Returns a seeded stand-in for `Math.random`, so that every run has the same jitter. */
function seededRandom() {
  const modulus = 2 ** 31 - 1;
  let state = 20310312;
  return () => {
    state = (state * 48271) % modulus;
    return state / modulus;
  };
}

beforeEach(() => {
  Math.random = seededRandom();
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: Date.UTC(2031, 2, 12) });
  const events = new EventTarget();
  const globals = {
    window: globalThis,
    addEventListener: events.addEventListener.bind(events),
    document: newDocument(),
    localStorage: new Storage(),
    navigator: { onLine: true },
    matchMedia: (query) => ({ matches: query.includes("prefers-reduced-motion") }),
    Node: Element,
    UIEvent: Event,
    ResizeObserver: Observer,
    MutationObserver: Observer,
    BroadcastChannel: EventTarget,
  };
  // Newer versions of Node define some of these, without a setter.
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
});

afterEach(() => mock.timers.reset());
