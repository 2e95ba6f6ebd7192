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
  screen: "M3 5h18v11H3zM12 16v4M8 20h8",
  undo: "M9 5 4 10l5 5M4 10h10a5.5 5.5 0 0 1 0 11h-3",
  restart: "M6 5v14M19 5.5v13L9.5 12z",
  auto: "M13 3 5 13.5h6L10 21l9-11h-6.5z",
  tap: "M10 15V8.5a1.75 1.75 0 0 1 3.5 0V13l4 .8a2 2 0 0 1 1.5 2.3L18 21h-7.5L6 16a1.5 1.5 0 0 1 2.2-2zM6.8 9a5 5 0 1 1 9.9 0",
  hint: "M9.5 21h5M9 17.5c0-3-3-4-3-8.5a6 6 0 0 1 12 0c0 4.5-3 5.5-3 8.5z",
  rules: "M12 6.5c-2-2-6-2-9-1.5v13.5c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5V5c-3-.5-7-.5-9 1.5V20",
  finish: "M2.5 13 7 17.5 16.5 7M12.5 17l.5.5L22 7",
  redeal: "M19.5 13a7.5 7.5 0 1 1-2.6-6.7M18 2.5V7h-4.5",
  eye: "M2.5 12c4.5-8.5 14.5-8.5 19 0-4.5 8.5-14.5 8.5-19 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  trophy: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5c0 3 1.5 5 4 5M17 6h3.5c0 3-1.5 5-4 5M12 14v6M8 20h8",
  smile: "M12 3a9 9 0 1 0 .01 0M8 14c2 3 6 3 8 0M9 9.5v.5M15 9.5v.5",
  people:
    "M9 5a3.5 3.5 0 1 0 .01 0M2.5 20c1-6 12-6 13 0M16 5.5a3.2 3.2 0 0 1 0 6M18.5 15.5c1.7.8 2.7 2.3 3 4.5",
  spent: "M7 7l10 10M17 7 7 17",
};

/** @typedef {keyof typeof STROKES} IconName */

/** @param {IconName} name */
export function icon(name) {
  const frame = { class: "icon", "data-icon": name, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: STROKES[name] }));
}
