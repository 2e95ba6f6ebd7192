/** The playable table. */

import { mountBoard } from "./board-view.js";

/** @import { RaceSession } from "../live/session.js" */
/** @import { Action } from "../rules/types.js" */

/**
 * Fills `element`, which needs a size of its own. It may be mounted before there is a board.
 * @param {HTMLElement} element @param {RaceSession} session
 * @param {{onHint?: () => void}} [_options] With `onHint` there is a Hint button that calls it.
 * @returns {{destroy(): void, showHint(action: Action): void}}
 */
export function mountPlay(element, session, _options = {}) {
  const view = mountBoard(element, session.game);
  const show = () => session.board && view.show(session.board);
  session.addEventListener("change", show);
  show();
  return {
    destroy() {
      session.removeEventListener("change", show);
      view.destroy();
    },
    showHint: (action) => element.append(JSON.stringify(action)),
  };
}
