import { button } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";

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
