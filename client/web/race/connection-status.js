import { button } from "../ui/controls.js";
import { h, region } from "../ui/dom.js";

/** Shows a notice while the page is not connected. @type {import("./room.js").Component} */
export function connectionStatus(room, signal) {
  const element = h("div", { class: "connection-status", role: "status" });
  const show = region(element, (/** @type {{connection: string, unsent: string}} */ state) => {
    const { connection, unsent } = state;
    if (connection === "reconnecting") {
      // An upright phone has room for one line.
      if (unsent) return [h("span", {}, "Reconnecting…"), h("small", {}, ` ${unsent}`)];
      return "Disconnected. Reconnecting…";
    }
    if (connection === "closed" && room.race.status !== "finished") return "This race is closed.";
    if (connection !== "replaced") return null;
    const takeBack = button("Play here", () => room.session.reconnect(), { class: "small" });
    return ["This game is open somewhere else.", takeBack];
  });
  room.follow(signal, () => {
    const { connection, unanswered, resigning, unsentSurviveReload } = room.session;
    const advice = unsentSurviveReload ? "Your moves are kept." : "Do not reload.";
    show({ connection, unsent: unanswered > 0 || resigning ? advice : "" });
  });
  return element;
}
