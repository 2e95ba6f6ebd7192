/**
 * This module shows players' names. Each is isolated, so that right-to-left text cannot reorder its
 * neighbours.
 */

import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { isolated } from "./format.js";
import { icon } from "./icons.js";
import { dataTable } from "./layout.js";

/** @import { Column } from "./layout.js" */
/** @typedef {{name: string, kind?: string, bot_account?: boolean, tag?: string}} Labelled */
/** @typedef {Labelled & {player: string, claimed?: boolean, note?: string}} Named */

const TAG_LENGTH = 4;
const OPENS_WITH_BRACKET = /^[^\p{Lu}\p{Ll}]*\p{Ps}/u;

/**
 * Returns the rows with a `tag` for each player who shares their name with another. The tag is the
 * start of their id, so it is the same in every list, and they see their own beside "you".
 * @template {Named} Row
 * @param {Row[]} rows
 * @returns {(Row & {tag?: string})[]}
 */
export function disambiguated(rows) {
  /** @param {Named} who */
  const key = ({ name }) => name.normalize("NFKC").toLowerCase();
  /** @type {Map<string, Set<string>>} */
  const bearers = new Map();
  for (const row of rows)
    bearers.set(key(row), (bearers.get(key(row)) ?? new Set()).add(row.player));
  return rows.map((row) =>
    bearers.get(key(row))?.size === 1
      ? row
      : { ...row, tag: row.player.slice(0, TAG_LENGTH).toUpperCase() },
  );
}

/**
 * Returns a name for use inside a sentence, where `[bot]` stands before a bot account's.
 * @param {Labelled} who
 */
export function spokenName({ name, bot_account, tag }) {
  const parts = [bot_account && "[bot]", isolated(unlikeLabel(name)), tag && `(${tag})`];
  return parts.filter(Boolean).join(" ");
}

/** Quotes a name that opens with a bracket, so that it cannot pass for a label. @param {string} name */
function unlikeLabel(name) {
  return OPENS_WITH_BRACKET.test(name) ? `"${name}"` : name;
}

/** Returns a player in the form of a list's row. @param {Labelled & {id: string}} who */
export function asRow({ id, name, bot_account }) {
  return { player: id, name, bot_account };
}

/** @param {Named} who */
export function namesakeTag({ tag }) {
  return tag && h("span", { class: "tag", title: "Tells apart players with one name" }, tag);
}

/** @param {string} name */
export function nameText(name) {
  return h("bdi", { class: "name" }, name);
}

/**
 * Returns a name. A ghost's or a bot's has a label that no person's name can imitate.
 * @param {Labelled} who
 */
export function labelledName(who) {
  const name = nameText(unlikeLabel(who.name));
  if (isPerson(who) && !who.bot_account) return name;
  const label = who.bot_account
    ? [h("span", { class: "kind bot-account", title: "A bot account" }, "bot"), " "]
    : h("span", { class: "kind" }, who.kind);
  return h("span", { class: "name" }, label, name);
}

export function claimedMark() {
  const label = "Claimed name";
  return h(
    "span",
    { class: "claimed", role: "img", "aria-label": label, title: label },
    icon("check"),
  );
}

/**
 * Returns a name with its initial, marked if it is the viewer's.
 * @param {Named} who
 * @param {string | null | undefined} you
 */
export function person(who, you) {
  const mark = who.player === you && h("span", { class: "tag" }, "you");
  const claimed = who.claimed && claimedMark();
  const name = [labelledName(who), claimed, namesakeTag(who)];
  const note = who.note && h("span", { class: "tag" }, who.note);
  return h("span", { class: "person" }, avatar(who.name), ...name, note, mark);
}

/** @param {Named} who @param {string | null | undefined} you */
export function personLink(who, you) {
  if (!isPerson(who)) return person(who, you);
  return h("a", { class: "person-link", href: `players/${who.player}` }, person(who, you));
}

/** @param {number | null} place */
export function placeBadge(place) {
  return h("span", { class: "place", "data-place": place }, place ?? "–");
}

/**
 * Returns a table of players by place, with the viewer's row marked.
 * @template {Named & {place: number | null}} Row
 * @param {Row[]} rows @param {string | null | undefined} you
 * @param {Column<Row>[]} columns These columns follow the place and the name.
 */
export function rankingTable(rows, you, columns) {
  /** @type {Column<Row>[]} */
  const first = [
    { title: "Place", cell: ({ place }) => placeBadge(place) },
    { title: "Player", cell: (row) => personLink(row, you), kind: "main" },
  ];
  return dataTable([...first, ...columns], disambiguated(rows), ({ player }) => player === you);
}

/** @param {string} verb @param {Named} who @param {() => unknown} action */
export function removeButton(verb, who, action) {
  return iconButton("close", `${verb} ${spokenName(who)}`, action);
}

/** Returns a tiny card with the name's initial, in a colour of its own. @param {string} name */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return h("span", {
    class: "avatar",
    "data-initial": letters[0],
    "--hue": hue,
    "aria-hidden": "true",
  });
}

/** @param {Labelled} who */
function isPerson({ kind = "person" }) {
  return kind === "person";
}
