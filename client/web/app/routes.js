/** Every page and navigation entry. To add a page, write its `render` and add a row here. */

/** @import { App } from "./app.js" */
/** @import { Page, Visit } from "./router.js" */

/**
 * @typedef {object} Route
 * @property {RegExp} path Its named groups become the visit's `params`.
 * @property {() => Promise<{render: (app: App, visit: Visit) => Promise<Page | null>}>} load
 */

/** @type {Route[]} */
export const ROUTES = [
  { path: /^$/, load: () => import("../pages/home.js") },
  { path: /^daily(\/(?<game>[^/]+))?$/, load: () => import("../pages/daily.js") },
  {
    path: /^leaderboards(\/(?<game>[^/]+)(\/(?<period>day|week|month|all))?)?$/,
    load: () => import("../pages/leaderboards.js"),
  },
  { path: /^players\/(?<id>[^/]+)$/, load: () => import("../pages/player.js") },
  { path: /^r\/(?<code>[^/]+)(\/(?<watch>watch))?$/, load: () => import("../pages/race.js") },
  { path: /^r\/(?<code>[^/]+)\/replay$/, load: () => import("../pages/replay.js") },
  { path: /^transfer$/, load: () => import("../pages/transfer.js") },
];

export const NAVIGATION = [
  { href: "", label: "Play" },
  { href: "daily", label: "Daily" },
  { href: "leaderboards", label: "Leaderboards" },
];
