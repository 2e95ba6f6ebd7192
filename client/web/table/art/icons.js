/** Line icons for the toolbar and the empty stock. */

const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10a5.5 5.5 0 0 1 0 11h-3",
  restart: "M6 5v14M19 5.5v13L9.5 12z",
  auto: "M13 3 5 13.5h6L10 21l9-11h-6.5z",
  tap: "M10 15V8.5a1.75 1.75 0 0 1 3.5 0V13l4 .8a2 2 0 0 1 1.5 2.3L18 21h-7.5L6 16a1.5 1.5 0 0 1 2.2-2zM6.8 9a5 5 0 1 1 9.9 0",
  hint: "M9.5 21h5M9 17.5c0-3-3-4-3-8.5a6 6 0 0 1 12 0c0 4.5-3 5.5-3 8.5z",
  rules: "M12 6.5c-2-2-6-2-9-1.5v13.5c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5V5c-3-.5-7-.5-9 1.5V20",
  finish: "M2.5 13 7 17.5 16.5 7M12.5 17l.5.5L22 7",
  redeal: "M19.5 13a7.5 7.5 0 1 1-2.6-6.7M18 2.5V7h-4.5",
  spent: "M7 7l10 10M17 7 7 17",
};

/** @param {keyof typeof ICONS} name */
export const iconMarkup = (name) =>
  `<svg class="table-icon ${name}" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
