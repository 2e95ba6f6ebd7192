/**
 * This module starts the client, and runs the bundles that the server links from all the others.
 * Each bundle's address begins with the same hash, so a page runs one version from start to end.
 */

/** @typedef {Record<string, any>} Exports */
/**
 * A style sheet is defined by its text.
 * @typedef {string | ((run: (path: string) => Exports, lazy: typeof load) => Exports)} Definition
 */

const REST = "rest.js";
const RETRY_MS = 5000;

const preloaded = [...document.querySelectorAll("link")]
  .filter(({ rel }) => rel === "modulepreload")
  .map(({ href }) => href);
const root = new URL(".", preloaded[0]).href;

/** @type {Record<string, Definition>} */
const definitions = {};
/** @type {Record<string, Exports>} */
const modules = {};
/** @type {Map<string, Promise<void>>} */
const bundles = new Map();
let failures = 0;

/** Stands in for `import()`. @param {string} path It is relative to the client's folder. */
export async function load(path) {
  if (!(path in definitions)) {
    // A browser that has had the whole client need not wait for a part that it has not had singly.
    const sources = path !== "main.js" && hasRestCached() ? [path, REST] : [path];
    await Promise.any(sources.map(fetchBundle)).catch(async () => {
      if (!(await isVersionGone())) throw new Error("the server cannot be reached");
      // Whatever asked for the module waits for the new version, which opens at the same address.
      await new Promise(() => location.reload());
    });
  }
  return run(path);
}

/** @param {string} path @returns {Exports} */
function run(path) {
  const definition = definitions[path];
  modules[path] ??= typeof definition === "string" ? adopt(definition) : definition(run, load);
  return modules[path];
}

/** @param {string} styles */
function adopt(styles) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return sheet;
}

/** @param {string} entry */
function fetchBundle(entry) {
  // A browser remembers a failed import, so another attempt needs another address.
  const address = root + entry + (failures ? `?failures=${failures}` : "");
  const bundle =
    bundles.get(entry) ??
    import(address).then(
      (loaded) => void Object.assign(definitions, loaded.default),
      (error) => {
        failures += 1;
        bundles.delete(entry);
        throw error;
      },
    );
  bundles.set(entry, bundle);
  return bundle;
}

async function isVersionGone() {
  const answer = await fetch(`${root}main.js`, { method: "HEAD", cache: "no-store" }).catch(
    () => null,
  );
  return answer?.status === 404;
}

/** Fetches all other pages, so that a click waits for none, and no outage or upgrade breaks one. */
async function fetchRest() {
  await Promise.allSettled(bundles.values());
  try {
    await fetchBundle(REST);
  } catch {
    if (!(await isVersionGone())) setTimeout(fetchRest, RETRY_MS);
    return;
  }
  withStorage(() => localStorage.setItem("samedeal.cached", root));
}

function hasRestCached() {
  return withStorage(() => localStorage.getItem("samedeal.cached") === root);
}

/** Storage may be blocked. @template Result @param {() => Result} use */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

async function start() {
  // Safari before 17 ignores the preloads.
  Promise.allSettled(preloaded.map((href) => fetchBundle(href.slice(root.length))));
  const main = await load("main.js").catch(() => void setTimeout(start, RETRY_MS));
  await main?.start().then(fetchRest);
}

// base.css shows this message in a browser that lacks something that the client needs.
if (!document.querySelector(".old-browser")?.getClientRects().length) start();
