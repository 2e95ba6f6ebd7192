/**
 * This module stands in for the network and for a server with one running race, whose moves the
 * Python engine judges. Frames travel only while a test awaits `settle` or `wait`.
 */

import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Identity } from "../../../client/web/app/identity.js";
import { engine, GAMES } from "./engine.js";
import "./browser.js";

export const CODE = "ACDFHJ";
const SITE = { private: false, admitted: true };
const TICK_MS = 50;
const MAX_ROUNDS = 1000;
let players = 0;

/** Deals a game, and signs the page in as a player whom no earlier test has had. */
export async function startServer(gameId, deal) {
  players += 1;
  const server = new Server(GAMES[gameId], await engine("deal", gameId, deal), `north${players}`);
  globalThis.fetch = async (url) => server.answerRequest(url);
  globalThis.WebSocket = class extends Socket {
    constructor(url) {
      super(url);
      server.accept(this);
    }
  };
  return server;
}

class Socket {
  toServer = [];
  toPage = [];
  /** A dead socket looks open and carries nothing. */
  isDead = false;
  isClosed = false;

  constructor(url) {
    this.isQueue = url.pathname.startsWith("/ws/queue/");
  }

  send(text) {
    this.toServer.push(JSON.parse(text));
  }

  close() {
    this.isClosed = true;
  }
}

class Server {
  /** This lists every socket that the page has tried, oldest first. */
  sockets = [];
  isUp = true;
  /** While the server is not up, this function answers the requests. */
  failure = () => Promise.reject(new TypeError("Failed to fetch"));
  failedRequests = 0;
  /** Frames wait in a direction, "up" or "down", for as long as it is in this set. */
  held = new Set();
  houseRules = { undo: true, restart: true, auto: true };
  #hasResigned = false;

  constructor(game, state, player) {
    Object.assign(this, { game, state, player });
    this.signedIn = { id: player, name: "North", claimed: false };
    this.identity = new Identity({ player: this.signedIn, site: SITE });
  }

  get standing() {
    const { score, seq } = this.state;
    const state = score === this.game.cards ? "won" : this.#hasResigned ? "resigned" : "playing";
    return { player: this.player, state, score, moves: seq };
  }

  /** Closes every socket, which loses the frames that were held. */
  cut() {
    this.held.clear();
    for (const socket of this.#openSockets) {
      socket.close();
      socket.onclose?.({ code: 1012 });
    }
  }

  goDown() {
    this.isUp = false;
    this.cut();
  }

  /** Plays an action as the player's other device would. */
  async playElsewhere(action) {
    this.state = (await engine("play", action)).state;
  }

  /** Lets the page and the server answer each other until neither has more to say. */
  async settle() {
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      await nextTurn();
      if (!(await this.#carryFrames())) return;
    }
    throw new Error(`Waited ${MAX_ROUNDS} rounds for the page and the server to stop talking`);
  }

  /** Moves the clock, and settles after each tick. */
  async wait(ms) {
    for (let waited = 0; waited < ms; waited += TICK_MS) {
      await this.settle();
      mock.timers.tick(TICK_MS);
    }
    await this.settle();
  }

  answerRequest(url) {
    if (!this.isUp) {
      this.failedRequests += 1;
      return this.failure();
    }
    const answers = {
      "api/session": { player: this.signedIn, site: SITE },
      [`api/races/${CODE}`]: this.#race,
    };
    return Response.json(answers[url.split("?")[0]]);
  }

  accept(socket) {
    this.sockets.push(socket);
    queueMicrotask(() => (this.isUp ? socket.onopen?.() : socket.onclose?.({ code: 1006 })));
    if (!this.isUp) socket.close();
    if (socket.isQueue) return;
    socket.toPage.push({ ...this.state, ...this.#raceMessage, type: "snapshot", you: this.player });
  }

  get #openSockets() {
    return this.sockets.filter((socket) => !socket.isClosed && !socket.isDead);
  }

  get #race() {
    const standings = [this.standing];
    return {
      code: CODE,
      status: "running",
      ends_ms: 3_600_000,
      standings,
      house_rules: this.houseRules,
      missing: [],
      removed: [],
    };
  }

  get #raceMessage() {
    return { type: "race", race: this.#race, elapsed_ms: 0, countdown_ms: null, deadline_ms: null };
  }

  /** Returns whether any frame was carried. */
  async #carryFrames() {
    let carried = false;
    for (const socket of this.#openSockets) {
      for (const frame of this.held.has("up") ? [] : socket.toServer.splice(0)) {
        carried = true;
        socket.toPage.push(...(await this.#answersTo(frame)));
      }
      for (const message of this.held.has("down") ? [] : socket.toPage.splice(0)) {
        carried = true;
        socket.onmessage?.({ data: JSON.stringify(message) });
      }
    }
    return carried;
  }

  async #answersTo(frame) {
    if (frame.type === "ping") return [{ type: "pong", elapsed_ms: 0 }];
    if (frame.type === "resign") {
      this.#hasResigned = true;
      return [this.#raceMessage];
    }
    if (frame.seq !== this.state.seq + 1 || this.standing.state !== "playing") {
      throw new Error(`The page sent ${JSON.stringify(frame)} out of turn`);
    }
    const { answer, state } = await engine("play", frame);
    this.state = state;
    return this.standing.state === "won" ? [answer, this.#raceMessage] : [answer];
  }
}
