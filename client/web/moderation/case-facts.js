/** This module says what a case is about: its subject, its evidence and its reports. */

import { withQuery } from "../app/api.js";
import { KINDS } from "../race/kinds.js";
import { h } from "../ui/dom.js";
import { heldWord } from "../ui/fair-play.js";
import { counted, localMoment, sentence } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";
import { claimedMark, labelledName, nameText } from "../ui/people.js";

/** @import { App } from "../app/app.js" */
/** @import { Case, CaseResult, Player } from "../types.js" */

const REPORTS_SHOWN = 3;
const UNCONFIRMED = "It is exceptionally fast, and stays off the leaderboards unless released.";

/** @param {App} app @param {Case} shown */
export function caseFacts(app, shown) {
  const { kind, result, conflict, player, player_name, bot_account } = shown;
  const isGroup = kind === "club" || kind === "tournament";
  const who = { id: player, name: player_name, bot_account };
  const title = isGroup ? nameText(shown.name) : [playerLink(who), shown.claimed && claimedMark()];
  const links = [
    result?.replay &&
      h("a", { href: withQuery(`r/${shown.id}/replay`, { player }) }, "Watch the replay"),
    result && !result.replay && note("The replay opens when the deal does."),
    h("a", { href: withQuery("moderation/log", { player }) }, "Earlier decisions"),
  ];
  return [
    h("header", {}, h("p", { class: "eyebrow" }, labels(shown).join(" · ")), h("h2", {}, title)),
    isGroup && h("p", {}, "Organised by ", playerLink(who)),
    kind === "player" && h("small", {}, `${shown.claimed ? "Claimed name" : "Guest"} · ${player}`),
    result && resultFacts(app, shown.id, result),
    reportList(shown),
    h("div", { class: "row case-links" }, links),
    conflict && h("p", { class: "notice" }, sentence(conflict)),
  ].flat();
}

/** @param {Player} player */
export function playerLink(player) {
  return h("a", { href: `players/${player.id}` }, labelledName(player));
}

/** @param {Case} shown */
function labels({ kind, result, report_count, banned, moderator }) {
  return [
    result?.held ? `${heldWord(result.held_code)} result` : kind,
    report_count > 0 && counted(report_count, "report"),
    result?.strong && "strong evidence",
    moderator && kind === "player" && "moderator",
    banned && (kind === "player" ? "banned" : "its player is banned"),
  ].filter(Boolean);
}

/** @param {App} app @param {string} code @param {CaseResult} result */
function resultFacts(app, code, result) {
  const game = app.game(result.game);
  const where = [`${game.name} · ${KINDS[result.kind].name}`, code, localMoment(result.ended_at)];
  // The server's sentence about an unconfirmed result is advice for its player.
  const held = result.held_code === "unconfirmed" ? UNCONFIRMED : result.held;
  const findings = (result.evidence ?? []).map(({ weight, text }) =>
    h("li", {}, h("b", { class: "tag" }, weight > 0 ? `+${weight}` : weight), sentence(text)),
  );
  const nothing = result.evidence
    ? "Nothing stands out in its moves."
    : "There is no evidence to show.";
  return [
    h(
      "p",
      {},
      h("b", {}, `${outcome(result, game)}, in ${counted(result.moves, "move")}`),
      h("small", {}, where.join(" · ")),
    ),
    held && h("p", {}, sentence(held)),
    findings.length
      ? h("ul", { class: "evidence", "aria-label": "Evidence" }, findings)
      : note(nothing),
  ];
}

/** @param {Case} shown */
function reportList({ reports, report_count, name: nameNow, kind }) {
  const items = reports.map(({ reporter, reason, name, made_at }) => {
    const wasCalled = kind !== "result" && name && name !== nameNow;
    const source = [
      reporter ? playerLink(reporter) : "Someone not signed in",
      ` · ${localMoment(made_at)}`,
      wasCalled && [" · the name was ", nameText(name)],
    ];
    return h("blockquote", {}, h("p", { dir: "auto" }, reason), h("small", {}, source.flat()));
  });
  const rest = items.slice(REPORTS_SHOWN);
  const unlisted = report_count - items.length;
  return [
    ...items.slice(0, REPORTS_SHOWN),
    rest.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, counted(rest.length, "more report")),
        rest,
        unlisted > 0 && note(`And ${counted(unlisted, "other")}.`),
      ),
  ];
}
