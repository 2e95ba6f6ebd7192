import assert from "node:assert/strict";
import { test } from "node:test";
import { practise } from "../support/table.js";

/** Each layout reports these keys for 1, Q, W, D and Z, which are at these places. */
const US_PLACES = ["Digit1", "KeyQ", "KeyW", "KeyD", "KeyZ"];
const LAYOUTS = {
  Russian: ["1йцвя", US_PLACES],
  "Russian with Caps Lock": ["1ЙЦВЯ", US_PLACES],
  Greek: ["1;ςδζ", US_PLACES],
  Hebrew: ["1/'גז", US_PLACES],
  Persian: ["۱ضصیظ", US_PLACES],
  AZERTY: ["&qwdz", ["Digit1", "KeyA", "KeyZ", "KeyD", "KeyW"]],
  Dvorak: ["1qwdz", ["Digit1", "KeyX", "Comma", "KeyH", "Slash"]],
};

for (const [layout, [keys, codes]] of Object.entries(LAYOUTS)) {
  const [one, q, w, d, z] = codes.map((code, index) => ({ key: keys[index], code }));
  const press = (table, { key, code }, modifiers) => table.press(key, { code, ...modifiers });

  test(`${layout}: the keys of piles and cells, Z and Ctrl+Z work`, async () => {
    const table = await practise("freecell", { number: 1 });
    for (const key of [one, q, one, w]) await press(table, key);
    assert.deepEqual(table.tops("c1", "c2"), ["6S", "6D"]);
    await press(table, z);
    await press(table, z, { ctrlKey: true });
    assert.deepEqual(table.board.c1, []);
  });

  test(`${layout}: D draws, and Command+Z takes that back`, async () => {
    const table = await practise("candike");
    await press(table, d);
    assert.equal(table.board.waste.length, 1);
    await press(table, z, { metaKey: true });
    assert.deepEqual(table.board.waste, []);
  });
}

test("a Latin layout's other keys do not stand for their US places", async () => {
  const table = await practise("candike");
  await table.keys("d");
  for (const [key, code] of Object.entries({ e: "KeyD", ";": "KeyZ", à: "KeyZ", y: "KeyZ" })) {
    await table.press(key, { code });
    assert.equal(table.board.waste.length, 1, key);
  }
});

for (const [key, code] of [
  ["?", "Digit7"],
  ["?", "KeyM"],
  ["؟", "Slash"],
]) {
  test(`the question mark ${key} on ${code} opens the rules`, async () => {
    const table = await practise("freecell");
    await table.press(key, { code, shiftKey: true });
    assert.ok(document.querySelector("dialog").open);
  });
}

for (const [size, arrows, path] of [
  ["desktop", "Left Up Right Right Down Up", "reserve stock waste fc t4 fc"],
  ["phone", "Up Up Right Down Left Left", "reserve stock waste t2 t1 reserve"],
]) {
  test(`the cursor moves as the piles lie on a ${size}`, async () => {
    const table = await practise("candike", { number: 617, size });
    const focused = [];
    for (const arrow of arrows.split(" ")) {
      await table.keys(`Arrow${arrow}`);
      focused.push(document.activeElement.dataset.pile);
    }
    assert.equal(focused.join(" "), path);
  });
}
