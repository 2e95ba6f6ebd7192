import { svg } from "./dom.js";

const STROKES = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  share: "M12 15V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  flame: "M12 3c0 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2-5 0 2 1 3 2 3 0-4 0-7 2-10z",
  sliders: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 .01 0M8 14a3 3 0 1 0 .01 0",
  person: "M12 4a4 4 0 1 0 .01 0M4.5 20.5c1-7 14-7 15 0",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  again: "M4 12a8 8 0 1 0 3-6.2M6 2v5h5",
  screen: "M3 5h18v11H3zM12 16v4M8 20h8",
};

/** @param {keyof typeof STROKES} name */
export function icon(name) {
  const frame = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: STROKES[name] }));
}
