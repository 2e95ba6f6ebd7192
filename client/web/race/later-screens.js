/** An invitation needs none of these screens, so they load after it and keep it small. */

export { playing } from "./playing/playing.js";
export { results } from "./results/results.js";
