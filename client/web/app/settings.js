import { choice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { prefer, preference } from "./preferences.js";

export function openSettings() {
  openDialog(
    "Settings",
    setting("theme", "Theme", { system: "System", light: "Light", dark: "Dark" }),
    setting("deck", "Deck", { two: "Two colours", four: "Four colours" }),
    setting("layout", "Piles", { standard: "Standard", mirrored: "Mirrored" }),
    setting("hand", "Buttons beside a wide table", { left: "Left-handed", right: "Right-handed" }),
    setting("sounds", "Sounds", { on: "On", off: "Off" }),
    setting("reactions", "Reactions and announcements", { on: "Shown", off: "Muted" }),
  );
}

/**
 * @param {import("./preferences.js").Preference} name
 * @param {string} legend
 * @param {Record<string, string>} labels
 */
function setting(name, legend, labels) {
  return choice(legend, Object.entries(labels), preference(name), (value) => prefer(name, value));
}
