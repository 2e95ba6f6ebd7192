import { get, send } from "./api.js";
import { prefer, preference } from "./preferences.js";

/** @import { Player, Session } from "./types.js" */

const MOODS = "Bold Brisk Calm Clever Deft Eager Jolly Keen Lucky Merry Nimble Quiet Sly Swift";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Lynx Marten Otter Puffin Wren";

/**
 * Who is at this browser. Looking around makes no guest: until the first game the name is only a
 * suggestion, kept here. Dispatches "change".
 */
export class Identity extends EventTarget {
  /** @type {Player | null} */
  player = null;

  /** @param {Player | null} player */
  constructor(player) {
    super();
    if (!preference("name")) prefer("name", `${anyOf(MOODS)} ${anyOf(ANIMALS)}`);
    this.#become(player);
  }

  get name() {
    return this.player?.name ?? preference("name");
  }

  get id() {
    return this.player?.id ?? null;
  }

  /**
   * Makes sure that there is a player, before anything that needs one.
   * @param {string} [name] to play under from now on
   */
  async signIn(name) {
    // Another tab may have made or replaced the guest since this one loaded.
    /** @type {Session} */
    const { player } = await get("session");
    if (!player) this.#become(await send("POST", "session", { name: name ?? this.name }));
    else if (name && name !== player.name) this.#become(await send("PATCH", "me", { name }));
    else this.#become(player);
  }

  /** Becomes the guest of another browser. @param {string} transfer */
  async adopt(transfer) {
    this.#become(await send("POST", "session", { transfer }));
  }

  /** @param {Player | null} player */
  #become(player) {
    this.player = player;
    if (player) prefer("name", player.name);
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {string} list */
function anyOf(list) {
  const words = list.split(" ");
  return words[Math.floor(Math.random() * words.length)];
}
