import { get } from "../app/api.js";
import { counted } from "../ui/format.js";
import { dataTable, note, panel, placeBadge } from "../ui/layout.js";
import { personLink } from "../ui/people.js";
import { fetched } from "./parts.js";

/** @import { Series, SeriesEntry } from "../app/types.js" */

/** The running score of a race and its rematches. @type {import("./room.js").Stage} */
export function seriesPanel(room, signal) {
  /** @type {import("../ui/layout.js").Column<SeriesEntry>[]} */
  const columns = [
    { title: "Place", cell: (entry) => placeBadge(entry.place) },
    { title: "Player", cell: (entry) => personLink(entry, room.you), kind: "main" },
    { title: "Wins", cell: (entry) => entry.wins },
    { title: "Points", cell: (entry) => entry.points },
  ];
  const key = () => {
    const { round, status } = room.race;
    const hasRounds = !room.solo && !room.ghost && !room.race.rated;
    return hasRounds && (round > 1 || status === "finished") && status;
  };
  return fetched(room, signal, key, async () => {
    /** @type {Series} */
    const { rounds, entries } = await get(`races/${room.race.code}/series`);
    if (rounds === 0) return null;
    return panel(
      `Series after ${counted(rounds, "round")}`,
      dataTable(columns, entries, ({ player }) => player === room.you),
      note("A point for every player you finish ahead of."),
    );
  });
}
