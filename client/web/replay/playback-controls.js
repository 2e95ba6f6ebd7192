import { button, iconButton, select } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { isMeantElsewhere, shortcutOf } from "../ui/keys.js";

const SPEEDS = [1, 2, 4, 8, 16, 32];

/**
 * @typedef {EventTarget & {playing: boolean, play(): void, pause(): void, step(by: 1 | -1): void}}
 *   Playable
 */

/**
 * Returns the buttons that step back, play or pause, and step on, and binds their keys.
 * @param {Playable} playable
 * @param {AbortSignal} signal
 * @param {Record<string, () => void>} [moreKeys]
 */
export function stepButtons(playable, signal, moreKeys = {}) {
  const playOrPause = () => (playable.playing ? playable.pause() : playable.play());
  const toggle = button([], playOrPause, { class: "icon-button primary" });
  const showToggle = region(toggle, (playing) => [
    icon(playing ? "pause" : "play"),
    h("span", { class: "visually-hidden" }, playing ? "Pause" : "Play"),
  ]);
  playable.addEventListener("change", () => showToggle(playable.playing));
  const keys = /** @type {Record<string, (() => void) | undefined>} */ ({
    arrowleft: () => playable.step(-1),
    arrowright: () => playable.step(1),
    " ": playOrPause,
    ...moreKeys,
  });
  /** @param {KeyboardEvent} event */
  function press(event) {
    const job = keys[shortcutOf(event)];
    if (!job || event.ctrlKey || event.metaKey || isMeantElsewhere(event)) return;
    event.preventDefault();
    if (!event.repeat || job !== playOrPause) job();
  }
  document.addEventListener("keydown", press, { signal });
  return [
    iconButton("back", "Previous move", () => playable.step(-1)),
    toggle,
    iconButton("forward", "Next move", () => playable.step(1)),
  ];
}

/**
 * Returns those buttons with the scrubber and the speed.
 * @param {import("./playhead.js").Playhead} playhead @param {AbortSignal} signal
 */
export function playbackControls(playhead, signal) {
  const scrubber = h("input", { type: "range", min: 0, "aria-label": "Time in the race" });
  scrubber.addEventListener("input", () => playhead.seek(scrubber.valueAsNumber));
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
    scrubber.max = `${playhead.endMs}`;
    scrubber.value = `${playhead.ms}`;
    scrubber.ariaValueText = clock(playhead.ms);
    setText(time, `${clock(playhead.ms)} / ${clock(playhead.endMs)}`);
  });
  const buttons = stepButtons(playhead, signal);
  return h("div", { class: "playback-controls" }, buttons, scrubber, time, speed);
}
