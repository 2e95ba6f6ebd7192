import { ApiError, withQuery } from "../app/api.js";
import { button } from "../ui/controls.js";
import { fill, h, region } from "../ui/dom.js";
import { linkButton } from "../ui/layout.js";

/** Says plainly when the page is not live. @type {import("./room.js").Stage} */
export function connectionSign(room, signal) {
  const sign = h("div", { class: "connection-sign", role: "status" });
  const show = region(sign, (/** @type {{connection: string, unsent: boolean}} */ state) => {
    const { connection, unsent } = state;
    if (connection === "reconnecting") {
      const kept = unsent && h("small", {}, " Your moves are kept on this device.");
      return [h("span", {}, "Disconnected. Reconnecting…"), kept];
    }
    if (connection === "closed" && room.race.status !== "finished") return "This race is closed.";
    if (connection !== "replaced") return null;
    const takeBack = button("Play here", () => room.session.reconnect(), { class: "small" });
    return ["This game is open somewhere else.", takeBack];
  });
  room.follow(signal, () => {
    const { connection, unanswered, resigning } = room.session;
    show({ connection, unsent: unanswered > 0 || resigning });
  });
  return sign;
}

/** The server has ended the player's sockets. Asking who they are now tells why.
 * @param {import("../app/app.js").App} app
 */
export function signedOutSign({ identity, router }) {
  const next = location.href.slice(document.baseURI.length);
  const signIn = linkButton(withQuery("sign-in", { next }), "Sign in");
  const sign = h("span", { class: "row" }, "You were signed out.", signIn);
  const resume = button("Continue", () => router.show());
  identity.refresh().then(
    () => identity.player && fill(sign, "Your password was changed.", resume),
    (error) => {
      const banned = error instanceof ApiError && error.code === "banned";
      if (banned) fill(sign, "You are banned from this server.");
    },
  );
  return sign;
}
