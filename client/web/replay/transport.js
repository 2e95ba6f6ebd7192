import { button, iconButton, select } from "../ui/controls.js";
import { h, region, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const SPEEDS = [1, 2, 4, 8, 16, 32];
const ARROW_STEPS = /** @type {const} */ ({ ArrowLeft: -1, ArrowRight: 1 });

/** Play, step, scrubber and speed. @param {import("./playhead.js").Playhead} playhead */
export function transport(playhead) {
  const toggle = button([], () => (playhead.playing ? playhead.pause() : playhead.play()), {
    class: "icon-button primary",
  });
  const showToggle = region(toggle, (playing) => [
    icon(playing ? "pause" : "play"),
    h("span", { class: "visually-hidden" }, playing ? "Pause" : "Play"),
  ]);
  const scrubber = h("input", { type: "range", min: 0, "aria-label": "Time in the race" });
  scrubber.addEventListener("input", () => playhead.seek(scrubber.valueAsNumber));
  scrubber.addEventListener("keydown", (event) => {
    if (event.altKey || !(event.key === "ArrowLeft" || event.key === "ArrowRight")) return;
    event.preventDefault();
    playhead.step(ARROW_STEPS[event.key]);
  });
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
  return h("div", { class: "transport" }, back, toggle, forward, scrubber, time, speed);
}
