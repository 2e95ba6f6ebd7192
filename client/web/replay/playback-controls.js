import { button, iconButton, select } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { isMeantElsewhere, shortcutOf } from "../ui/keys.js";

const SPEEDS = [1, 2, 4, 8, 16, 32];

/**
 * Returns the play and step buttons, the scrubber and the speed, and binds their keys.
 * @param {import("./playhead.js").Playhead} playhead @param {AbortSignal} signal
 */
export function playbackControls(playhead, signal) {
  const playOrPause = () => (playhead.playing ? playhead.pause() : playhead.play());
  const toggle = button([], playOrPause, { class: "icon-button primary" });
  const showToggle = region(toggle, (playing) => [
    icon(playing ? "pause" : "play"),
    h("span", { class: "visually-hidden" }, playing ? "Pause" : "Play"),
  ]);
  const scrubber = h("input", { type: "range", min: 0, "aria-label": "Time in the race" });
  scrubber.addEventListener("input", () => playhead.seek(scrubber.valueAsNumber));
  const keys = /** @type {Record<string, (() => void) | undefined>} */ ({
    arrowleft: () => playhead.step(-1),
    arrowright: () => playhead.step(1),
    " ": playOrPause,
  });
  /** @param {KeyboardEvent} event */
  function press(event) {
    const job = keys[shortcutOf(event)];
    if (!job || event.ctrlKey || event.metaKey || isMeantElsewhere(event)) return;
    event.preventDefault();
    if (!event.repeat || job !== playOrPause) job();
  }
  document.addEventListener("keydown", press, { signal });
  const time = h("span", { class: "clock" });
  const speed = select(
    SPEEDS.map((each) => [`${each}`, `${each}×`]),
    `${playhead.speed}`,
    { "aria-label": "Speed" },
  );
  speed.addEventListener("change", () => {
    playhead.speed = Number(speed.value);
  });
  playhead.addEventListener("change", () => {
    showToggle(playhead.playing);
    scrubber.max = `${playhead.endMs}`;
    scrubber.value = `${playhead.ms}`;
    scrubber.ariaValueText = clock(playhead.ms);
    setText(time, `${clock(playhead.ms)} / ${clock(playhead.endMs)}`);
  });
  const back = iconButton("back", "Previous move", () => playhead.step(-1));
  const forward = iconButton("forward", "Next move", () => playhead.step(1));
  return h("div", { class: "playback-controls" }, back, toggle, forward, scrubber, time, speed);
}
