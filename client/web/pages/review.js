/**
 * This page reviews one player's game: what cost the most time, every move, and what the solver
 * makes of it. `?move=` opens it at a move, and `?rival=` names whom to compare with.
 */

import { ApiError, get, withQuery } from "../app/api.js";
import { sleep } from "../live/retry.js";
import { watchNextRounds } from "../race/host-presence.js";
import { playerMenu } from "../replay/player-menu.js";
import { Recording } from "../replay/recording.js";
import { Cursor } from "../review/cursor.js";
import { MoveList } from "../review/move-list.js";
import { reviewBoard } from "../review/review-board.js";
import { breakdown, findingList, timeline } from "../review/summary.js";
import { reviewTools } from "../review/tools.js";
import { isFaceUp } from "../rules/cards.js";
import { button, choice, field, iconLink } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { outcome } from "../ui/outcome.js";
import { labelledName } from "../ui/people.js";
import { messageOf } from "../ui/toast.js";

/** @styles "../styles/review.css" */

/** @import { App } from "../app/app.js" */
/** @import { Game, RaceView, Review } from "../types.js" */
/** @import { PlayedGame } from "../review/solutions.js" */

const ASK_AGAIN_MS = 1000;

/** @param {App} app @param {import("../app/router.js").PageContext} context */
export async function render(app, { params, query, signal }) {
  const race = await get("races/{code}", { code: params.code });
  if (race.status !== "finished")
    throw new ApiError(403, "The review opens when the race is over.");
  const own = race.standings.find(({ player }) => player === app.identity.id);
  const played = { code: race.code, id: params.player ?? (own ?? race.standings[0]).player };
  const rival = query.get("rival");
  const [review, { boards }] = await Promise.all([
    get("races/{code}/review/{id}", { ...played, rival }),
    Recording.load(played.code, played.id),
  ]);
  signal.throwIfAborted();
  watchNextRounds(app, race, signal);

  const game = app.game(race.game);
  const cursor = new Cursor({ moves: review.moves, boards });
  signal.addEventListener("abort", () => cursor.pause());
  const list = new MoveList(cursor, signal);
  const summary = h("div", { class: "review-summary" });
  const status = h("p", { class: "review-status muted", role: "status" });
  const menus = race.standings.length > 1 && playerMenus(app, race, review);
  const content = h(
    "div",
    { class: "fullscreen brand-surface review" },
    head(race, game, review),
    h("div", { class: "review-table" }, reviewBoard(game, cursor, signal)),
    sidePanes(summary, list.element),
    reviewTools(app, { played, game, review, cursor }, signal),
  );

  const hidesCards = !Object.values(boards[0]).flat().every(isFaceUp);
  let drawn = new AbortController();
  function showReview() {
    drawn.abort();
    drawn = new AbortController();
    list.showVerdicts(review.stretches);
    fill(
      summary,
      h("h2", {}, "What mattered most"),
      findingList(review, cursor),
      status,
      review.moves.length > 0 && timeline(review, game, cursor, drawn.signal),
      breakdown(review, cursor),
      hidesCards && note("The solver sees face-down cards, so its wins may need luck to find."),
      menus,
    );
  }
  const firstMove = () => Number(query.get("move") ?? review.findings[0]?.move ?? 0);
  cursor.goTo(firstMove());
  showReview();
  const opened = cursor.move;
  fillInVerdicts(review, { ...played, rival }, status, signal, () => {
    showReview();
    const isUntouched = cursor.move === opened && !cursor.line.branch && !cursor.playing;
    if (isUntouched) cursor.goTo(firstMove());
    else cursor.dispatchEvent(new Event("change"));
  });
  return { title: `${game.name} review`, content };
}

/**
 * Waits for the solver, adds its verdicts to `review`, and then calls `onVerdicts`.
 * @param {Review} review
 * @param {PlayedGame & {rival: string | null}} params
 * @param {HTMLElement} status
 * @param {AbortSignal} signal
 * @param {() => void} onVerdicts
 */
async function fillInVerdicts(review, params, status, signal, onVerdicts) {
  if (review.stretches) return;
  fill(status, "The solver is checking each move…");
  try {
    for (;;) {
      Object.assign(review, await get("races/{code}/review/{id}/verdicts", params));
      if (!review.stretches) await sleep(ASK_AGAIN_MS);
      if (signal.aborted) return;
      if (review.stretches) break;
    }
  } catch (error) {
    const retry = () => fillInVerdicts(review, params, status, signal, onVerdicts);
    fill(status, `${messageOf(error)} `, button("Ask the solver again", retry, { class: "small" }));
    return;
  }
  fill(status);
  onVerdicts();
}

/**
 * Returns the two panes, with the switch between them that a narrow screen needs.
 * @param {HTMLElement} summary @param {HTMLElement} moves
 */
function sidePanes(summary, moves) {
  const side = h("div", { class: "review-side", "data-pane": "summary" });
  const show = (/** @type {string} */ pane) => side.setAttribute("data-pane", pane);
  const panes = Object.entries({ summary: "What mattered", moves: "All moves" });
  return fill(side, choice("Show", panes, "summary", show), summary, moves);
}

/** @param {RaceView} race @param {Game} game @param {Review} review */
function head({ code, standings }, game, review) {
  const { player, moves } = review;
  const standing = standings.find((each) => each.player === player);
  const facts = [
    game.name,
    standing && outcome(standing, game),
    moves.length > 0 && counted(moves.length, "move"),
  ];
  return h(
    "div",
    { class: "replay-head" },
    iconLink("back", "Results", `r/${code}/watch`),
    h(
      "div",
      {},
      h("h1", {}, labelledName(review), "’s game"),
      h("p", { class: "eyebrow" }, facts.filter(Boolean).join(" · ")),
    ),
  );
}

/** @param {App} app @param {RaceView} race @param {Review} review */
function playerMenus(app, { code, standings }, { player, rival }) {
  const others = standings.filter((each) => each.player !== player);
  const whose = playerMenu(standings, player, "Whose game");
  const against = playerMenu(others, rival?.player ?? "", "Compared with");
  /** @param {string} path */
  const open = (path) => app.router.go(`r/${code}/review/${path}`, { replace: true });
  whose.addEventListener("change", () => open(whose.value));
  against.addEventListener("change", () => open(withQuery(player, { rival: against.value })));
  return h(
    "div",
    { class: "row fields" },
    field("Whose game", whose),
    others.length > 1 && field("Compared with", against),
  );
}
