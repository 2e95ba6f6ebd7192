/**
 * This module plays the sounds. Browsers allow audio only once the person has clicked or typed, and
 * warn of any earlier attempt, so until then `play` does nothing.
 */

import { isOn } from "../app/preferences.js";
import { SOUNDS } from "./sounds.js";

/** @import { Note } from "./sounds.js" */

const ATTACK_S = 0.004;
const NOISE_S = 0.1;
const SILENT = 0.0001;
/** A running context keeps the sound card awake, so it is suspended after this much silence. */
const IDLE_MS = 10_000;

/** @type {AudioContext | null} */
let audio = null;
/** All noises are cut from this. @type {AudioBuffer | null} */
let whiteNoise = null;
let idleTimer = 0;

/** Opens the audio inside the first click or key press, which is the only time Safari allows. */
export function enableSounds() {
  const open = () => {
    if (audio || !isOn("sounds") || !navigator.userActivation.isActive) return;
    audio = new AudioContext();
    whiteNoise = randomSamples(audio, NOISE_S);
    wake(audio);
  };
  for (const type of ["click", "change", "pointerup", "keydown"]) addEventListener(type, open);
}

/**
 * Plays a sound if the switch is on. Of all the sounds, a hidden tab plays only the call-back.
 * @param {keyof typeof SOUNDS} name
 */
export function play(name) {
  if (!audio || !isOn("sounds") || (document.hidden && name !== "callBack")) return;
  wake(audio);
  for (const note of SOUNDS[name]) schedule(audio, note);
}

/** @param {AudioContext} context */
function wake(context) {
  context.resume();
  clearTimeout(idleTimer);
  idleTimer = window.setTimeout(() => context.suspend(), IDLE_MS);
}

/**
 * Uses the audio context's clock, since a hidden tab's timers run late.
 * @param {AudioContext} context @param {Note} note
 */
function schedule(context, { hz, at, seconds, volume, noise }) {
  const start = context.currentTime + at;
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + ATTACK_S)
    .exponentialRampToValueAtTime(SILENT, start + seconds);
  const source = noise
    ? new AudioBufferSourceNode(context, { buffer: whiteNoise, loop: true })
    : new OscillatorNode(context, { frequency: hz, type: "triangle" });
  const band = new BiquadFilterNode(context, { type: "bandpass", frequency: hz });
  source.connect(band).connect(envelope).connect(context.destination);
  source.start(start);
  source.stop(start + seconds);
}

/** @param {AudioContext} context @param {number} seconds */
function randomSamples({ sampleRate }, seconds) {
  const buffer = new AudioBuffer({ sampleRate, length: Math.ceil(seconds * sampleRate) });
  const samples = buffer.getChannelData(0);
  samples.set(samples.map(() => Math.random() * 2 - 1));
  return buffer;
}
