import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cleanCode, cleanNumber, cleanNumbers, findPage } from "../../../client/web/app/input.js";

const EXAMPLES = JSON.parse(readFileSync(new URL("../../data/typed_input.json", import.meta.url)));

function assertReads(read, examples) {
  const results = examples.map(([typed]) => [typed, read(typed)]);
  assert.deepEqual(results, examples);
}

test("a code is read as the server reads it", () => assertReads(cleanCode, EXAMPLES.codes));

test("a number is read as the server reads it", () => assertReads(cleanNumber, EXAMPLES.numbers));

test("a link is read as the server reads it", () => assertReads(findPage, EXAMPLES.pages));

test("a list of numbers may have any separators and digits", () => {
  const lists = ["10, 6, 4", "10,6,4,", "10 6 4", "۱۰، ۶، ۴", "１０、６、４"];
  assertReads(cleanNumbers, [
    ...lists.map((typed) => [typed, [10, 6, 4]]),
    ["1,500, 750", [1500, 750]],
    ["200,100", [200, 100]],
    ["", []],
  ]);
});

test("a list is refused if it is ambiguous or has anything but whole numbers", () => {
  for (const typed of ["1,000,500", "1 000, 500", "10, six", "2.5, 1", "10, -1"]) {
    assert.equal(cleanNumbers(typed), null, typed);
  }
});
