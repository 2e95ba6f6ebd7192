import { button } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";

/** Says plainly when the page is not live. @type {import("./room.js").Stage} */
export function connectionSign(room, signal) {
  const sign = h("div", { class: "connection-sign", role: "status" });
  const show = region(sign, (/** @type {string} */ connection) => {
    if (connection === "reconnecting") return "Disconnected. Reconnecting…";
    if (connection === "closed" && room.race.status !== "finished") return "This race is closed.";
    if (connection !== "replaced") return null;
    const takeBack = button("Play here", () => room.session.reconnect(), { class: "small" });
    return ["This game is open somewhere else.", takeBack];
  });
  room.follow(signal, () => show(room.session.connection));
  return sign;
}
