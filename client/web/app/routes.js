/**
 * This module lists every page and navigation entry. To add a page, write its `render` and add a
 * row here.
 */

/** @import { App } from "./app.js" */
/** @import { Page, PageContext } from "./router.js" */

/**
 * @typedef {object} Route
 * @property {RegExp} path Its named groups become the page's `params`.
 * @property {() => Promise<{render: (app: App, context: PageContext) => Promise<Page | null>}>}
 *   load
 */

/** @type {Route[]} */
export const ROUTES = [
  { path: /^$/, load: () => import("../pages/home.js") },
  { path: /^daily\/calendar$/, load: () => import("../pages/calendar.js") },
  { path: /^daily(\/(?<game>[^/]+))?$/, load: () => import("../pages/daily.js") },
  {
    path: /^(clubs\/(?<club>[^/]+)\/)?leaderboards(\/(?<game>[^/]+)(\/(?<period>day|week|month|all|ladder))?)?$/,
    load: () => import("../pages/leaderboards.js"),
  },
  { path: /^players\/(?<id>[^/]+)$/, load: () => import("../pages/player.js") },
  { path: /^learn(\/(?<game>[^/]+))?$/, load: () => import("../pages/learn.js") },
  { path: /^layout(\/(?<game>[^/]+))?$/, load: () => import("../pages/layout.js") },
  { path: /^people$/, load: () => import("../pages/people.js") },
  { path: /^r\/(?<code>[^/]+)(\/(?<watch>watch))?$/, load: () => import("../pages/race.js") },
  { path: /^r\/(?<code>[^/]+)\/replay$/, load: () => import("../pages/replay.js") },
  {
    path: /^r\/(?<code>[^/]+)\/review(\/(?<player>[^/]+))?$/,
    load: () => import("../pages/review.js"),
  },
  { path: /^invite$/, load: () => import("../pages/invite.js") },
  { path: /^privacy$/, load: () => import("../pages/privacy.js") },
  { path: /^transfer$/, load: () => import("../pages/transfer.js") },
  { path: /^quick(\/(?<game>[^/]+))?$/, load: () => import("../pages/quick.js") },
  { path: /^beat\/(?<code>[^/]+)\/(?<player>[^/]+)$/, load: () => import("../pages/beat.js") },
  { path: /^account$/, load: () => import("../pages/account.js") },
  { path: /^sign-in(\/(?<recover>recover))?$/, load: () => import("../pages/sign-in.js") },
  { path: /^clubs$/, load: () => import("../pages/clubs.js") },
  { path: /^clubs\/join\/(?<code>[^/]+)$/, load: () => import("../pages/invitation.js") },
  { path: /^clubs\/(?<id>[^/]+)$/, load: () => import("../pages/club.js") },
  { path: /^events\/(?<id>[^/]+)$/, load: () => import("../pages/event.js") },
  { path: /^tournaments$/, load: () => import("../pages/tournaments.js") },
  { path: /^tournaments\/(?<id>[^/]+)$/, load: () => import("../pages/tournament.js") },
  {
    path: /^moderation(\/(?<view>queue|find|log|blocklist|invitations))?$/,
    load: () => import("../pages/moderation.js"),
  },
];

export const NAVIGATION = [
  { href: "", label: "Play" },
  { href: "daily", label: "Daily" },
  { href: "tournaments", label: "Tournaments" },
  { href: "leaderboards", label: "Leaderboards" },
  { href: "clubs", label: "Clubs" },
];
