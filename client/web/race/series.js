import { get } from "../app/api.js";
import { counted } from "../ui/format.js";
import { note, panel } from "../ui/layout.js";
import { rankingTable } from "../ui/people.js";
import { fetched } from "./parts.js";

/** @import { Series } from "../app/types.js" */

/** The running score of a race and its rematches. @type {import("./room.js").Stage} */
export function seriesPanel(room, signal) {
  const key = () => {
    const { round, status } = room.race;
    return room.hasRounds && (round > 1 || status === "finished") && status;
  };
  return fetched(room, signal, key, async () => {
    /** @type {Series} */
    const { rounds, entries } = await get(`races/${room.race.code}/series`);
    if (rounds === 0) return null;
    return panel(
      `Series after ${counted(rounds, "round")}`,
      rankingTable(entries, room.you, [
        { title: "Wins", cell: (entry) => entry.wins },
        { title: "Points", cell: (entry) => entry.points },
      ]),
      note("A point for every player you finish ahead of."),
    );
  });
}
