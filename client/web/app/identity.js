import { ApiError, actFor, probe, send } from "./api.js";
import { prefer, preference } from "./preferences.js";

/** @import { Me, Session, SignIn, SignedIn } from "../types.js" */

/**
 * An interruption says how another tab or device changed the player. It is shown in place of every
 * page until it is dismissed.
 * @typedef {"signed_out" | "replaced" | "banned"} Interruption
 */

const MOODS = "Bold Brisk Calm Clever Deft Eager Jolly Keen Lucky Merry Nimble Quiet Sly Swift";
const ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibex Lynx Marten Otter Puffin Wren";

/**
 * The identity tracks who is at this browser. Looking around makes no guest: until the first game
 * the name is only a suggestion, kept here. All tabs share one cookie, so each tells the others
 * when it changes it.
 *
 * It dispatches "change" after any change, and "switch" when the current page was made for someone
 * else.
 */
export class Identity extends EventTarget {
  /** @type {Me | null} */
  player = null;
  /** @type {Interruption | null} */
  interruption = null;
  /** The server's refusal of a banned player gives the reason. */
  banMessage = "";

  #tabs = new BroadcastChannel(`samedeal.identity ${document.baseURI}`);
  /**
   * This is the last player whom this tab's user is known to have accepted.
   * @type {string | null}
   */
  #accepted = null;
  /** An answer to `refresh` counts only if nothing newer has been heard since it was asked. */
  #asked = 0;
  #heard = 0;
  #cookieChanges = 0;
  #refreshAfterChange = false;
  /** @type {Promise<void> | null} */
  #makingGuest = null;

  /** @param {Session} session */
  constructor({ player, signed_out, site }) {
    super();
    /** Its `admitted` never becomes true again, since entering a private site reloads the page. */
    this.site = site;
    if (!preference("name")) prefer("name", suggestion());
    this.#accepted = player?.id ?? null;
    if (signed_out) this.interruption = "signed_out";
    this.#show(player);
    actFor(this);
    this.#tabs.addEventListener("message", () => this.#follow());
    // A tab that was frozen has missed its messages, and another device sends none.
    document.addEventListener("visibilitychange", () => document.hidden || this.#follow());
  }

  get name() {
    return this.player?.name ?? preference("name");
  }

  get id() {
    return this.player?.id ?? null;
  }

  /**
   * Returns the player whom requests name. Nothing is done as another player until the user has
   * seen who that is.
   */
  get actingFor() {
    return this.interruption === "replaced" ? this.#accepted : this.id;
  }

  get claimed() {
    return this.player?.claimed ?? false;
  }

  /** Follows whatever another tab or device has done to the sign-in. */
  async refresh() {
    const asked = ++this.#asked;
    const { player, site } = await session().catch((error) => {
      if (error.code === "banned") this.banMessage = error.message;
      if (error.code === "banned" && this.interruption !== "banned") this.#interrupt("banned");
      throw error;
    });
    if (asked < this.#heard) return;
    this.#heard = asked;
    const switched = player?.id !== this.player?.id || this.interruption === "banned";
    if (switched && this.#cookieChanges > 0) {
      // The new cookie may be this tab's own doing, with the rest of the answer still to come.
      this.#refreshAfterChange = true;
      return;
    }
    if (this.site.admitted && !site.admitted) return location.reload();
    this.site = { ...site, admitted: this.site.admitted };
    this.#show(player);
    if (!switched) return;
    this.#accepted ??= this.id;
    if (!player) this.#interrupt("signed_out");
    else this.#interrupt(player.id === this.#accepted ? null : "replaced");
  }

  /**
   * Goes on as whoever is signed in now. After a sign-out, that is a new guest at the next game.
   */
  async dismissInterruption() {
    if (this.player) this.#become(this.player);
    else await this.signOut();
  }

  /**
   * Makes sure that there is a player, before anything that needs one.
   * @param {string} [name] The player goes by this name from now on.
   */
  async signIn(name) {
    if (this.interruption) {
      const message = this.player ? "this browser’s player has changed" : "you were signed out";
      throw new ApiError(401, message, "unauthorized");
    }
    if (!this.player) {
      // Two quick clicks must not make two guests.
      this.#makingGuest ??= this.#makeGuest(name ?? this.name).finally(() => {
        this.#makingGuest = null;
      });
      await this.#makingGuest;
    } else if (name && name !== this.name) {
      this.#become(await send("PATCH", "me", {}, { name }));
    }
  }

  /**
   * Signs in as an account, as the guest of another browser, or with a name alone as a new guest.
   * @param {SignIn} proof
   * @returns {Promise<string | undefined>} The result is the next recovery code, if the answer had
   *   one.
   */
  async authenticate(proof) {
    const request = () => send("POST", "session", {}, proof);
    /** @type {SignedIn} */
    const { recovery_code, ...player } = await this.#changeCookie(request, (player) => player);
    this.#become(player);
    return recovery_code;
  }

  /**
   * @param {string} name
   * @param {string} password
   * @returns {Promise<string>} The result is the recovery code.
   */
  async claim(name, password) {
    await this.signIn();
    const { recovery_code, ...player } = await send("POST", "me/claim", {}, { name, password });
    this.#become(player);
    return recovery_code;
  }

  /**
   * @param {() => Promise<unknown>} [request] Any request that ends the sign-in will do, such as a
   *   deletion.
   */
  async signOut(request = () => send("DELETE", "session")) {
    await this.#changeCookie(request, (player) => (player ? null : {}));
    this.#become(null);
  }

  /**
   * Makes a guest, under another name if the server refuses the suggested one.
   * @param {string} name
   */
  async #makeGuest(name) {
    await this.authenticate({ name }).catch((error) => {
      if (name !== this.name || !["name_taken", "bad_name"].includes(error.code)) throw error;
      // A blocked word could be in the next suggestion too.
      const stem = error.code === "bad_name" ? "Guest" : suggestion();
      return this.authenticate({ name: `${stem} #${Date.now() % 1000}` });
    });
  }

  /**
   * Makes a request that signs in or out. If its answer is lost but it took effect, it succeeds.
   * @template Result
   * @param {() => Promise<Result>} request
   * @param {(player: Me | null) => Result | null} resultFor It returns what the lost answer would
   *   have been, given who is signed in now, or null if the request cannot have led to that.
   */
  async #changeCookie(request, resultFor) {
    this.#cookieChanges += 1;
    try {
      return await request().catch(async (error) => {
        if (!error.inDoubt) throw error;
        const player = (await session().catch(() => this)).player;
        const result = player?.id === this.player?.id ? null : resultFor(player);
        if (!result) throw error;
        return result;
      });
    } finally {
      this.#cookieChanges -= 1;
      if (this.#refreshAfterChange) this.#follow();
      this.#refreshAfterChange = false;
    }
  }

  /**
   * Refreshes in the background. If that fails, the server still refuses whatever is meant for
   * someone else.
   */
  #follow() {
    this.refresh().catch(() => null);
  }

  /** Takes on a change that this tab's user has made. @param {Me | null} player */
  #become(player) {
    this.#heard = ++this.#asked;
    this.#accepted = player?.id ?? null;
    this.interruption = null;
    this.#show(player);
    this.#tabs.postMessage("changed");
  }

  /** @param {Me | null} player */
  #show(player) {
    // Neither a claimed name nor that of someone who has left is of use to the next guest here.
    const suggestsAnother = player ? player.claimed && !this.claimed : this.player !== null;
    if (suggestsAnother) prefer("name", suggestion());
    else if (player && !player.claimed) prefer("name", player.name);
    this.player = player;
    if (!player && this.site.private) this.site.admitted = false;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Interruption | null} interruption */
  #interrupt(interruption) {
    this.interruption = interruption;
    this.dispatchEvent(new Event("switch"));
  }
}

function session() {
  return probe("session", { renew: false });
}

function suggestion() {
  return `${anyOf(MOODS)} ${anyOf(ANIMALS)}`;
}

/** @param {string} list */
function anyOf(list) {
  const words = list.split(" ");
  return words[Math.floor(Math.random() * words.length)];
}
