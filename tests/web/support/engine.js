/** This module starts `engine.py`, so that the client is tested against the server's own rules. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after } from "node:test";

const python = spawn(
  process.env.TEST_PYTHON ?? ".venv/bin/python",
  ["-X", "utf8", "-m", "tests.web.support.engine"],
  { cwd: new URL("../../..", import.meta.url), stdio: ["pipe", "pipe", "inherit"] },
);
const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
after(() => python.stdin.end());

/** Calls a method of the Python class `Engine`. */
export async function engine(method, ...args) {
  python.stdin.write(`${JSON.stringify([method, ...args])}\n`);
  const { value, done } = await answers.next();
  if (done) throw new Error(`engine.py ended without answering ${method}`);
  return JSON.parse(value);
}

export const GAMES = await engine("games");
