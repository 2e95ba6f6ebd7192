/**
 * This module reads what people type and paste. `samedeal_input` does the same in Python, and both
 * are held to the examples in `tests/data/typed_input.json`. The server cleans names.
 */

const ROOT =
  "(?:r|beat|daily|leaderboards|players|people|learn|layout|quick|clubs|events|tournaments|overlay|transfer|moderation|account|sign-in|invite|privacy)";
const PART = "[a-z0-9]+(?:[-_'][a-z0-9]+)*";
const END = "(?![-_'/]?[a-z0-9])";
// A server's own sub-path may hold a page's name, so the page starts at the last such name.
const PAGE = new RegExp(
  `/((?:clubs/${PART}/(?=leaderboards))?${ROOT}(?:/(?!${ROOT}(?![\\w-]))${PART})*)${END}`,
  "g",
);
const PAGE_WITH_CODE = /^(r|beat|clubs\/join)\/([^/?#]+)/;
// Some apps escape a link's `#`, behind which these pages have their code.
const ESCAPED_HASH = /(\/(?:invite|transfer))%23/i;
const LINK_PARTS = /^(?:\w+:\/\/)?([^?#]*)\??([^#]*)#?(.*)/;
const WHOLE_NUMBER =
  /^(?:[#("'“‘«]|no\.?| )*(\d+|\d{1,3}(?:[,.'’ ٬]\d{2,3})*[,.'’ ٬]\d{3})[^\p{L}\p{N}]*$/u;
// These Cyrillic and Greek capitals look like the Latin ones that codes are made of.
const [TWINS, LATIN] = ["АСНКМХУΑΗΚΜΧΥ", "ACHKMXYAHKMXY"];

/**
 * Returns the text without invisible marks or wide forms, and with ASCII digits.
 * @param {string} typed
 */
export function plainText(typed) {
  return typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, digitValue)
    .trim();
}

/**
 * Returns a digit in ASCII. Every script's digits are runs of ten code points, from zero.
 * @param {string} digit
 */
function digitValue(digit) {
  const point = digit.codePointAt(0) ?? 0;
  let below = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(point - below - 1))) below++;
  return `${below % 10}`;
}

/**
 * @param {string} typed Examples are "617", "#11,982" and "۶۱۷".
 * @returns {number | null}
 */
export function cleanNumber(typed) {
  const digits = WHOLE_NUMBER.exec(plainText(typed).toLowerCase())?.[1].replace(/\D/g, "");
  return digits && digits.length <= 20 ? Number(digits) : null;
}

/**
 * Returns the numbers in a list. The result is null if any part is not a number, or if it is
 * unclear where one ends, as in "1,000,500".
 * @param {string} typed Examples are "10, 6, 4", "10,6,4" and "1,500; 750".
 */
export function cleanNumbers(typed) {
  const words = plainText(typed)
    .split(/[;؛、،]|,?\s+/)
    .filter(Boolean);
  const isGrouped = (/** @type {string} */ word) => words.length > 1 && cleanNumber(word) !== null;
  const parts = words.flatMap((word) => (isGrouped(word) ? word : word.split(",").filter(Boolean)));
  const numbers = parts.map((part) => (/^0\d/.test(part) ? null : cleanNumber(part)));
  return numbers.every((number) => number !== null) ? numbers : null;
}

/**
 * Returns the code of a race, an invitation, a transfer or a recovery, typed alone or in a link.
 * @param {string} typed
 */
export function cleanCode(typed) {
  const page = findPage(typed) ?? "";
  const code = PAGE_WITH_CODE.exec(page)?.[2] ?? /^(?:transfer|invite).*#(.*)/.exec(page)?.[1];
  // An address that is not a page's may still end in a code.
  const text = plainText(typed).replace(/^.*:\/\/(?:[^?#]*\/)?([^/?#]+).*/s, "$1");
  return (code ?? text.replace(/^.*code:/is, ""))
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, (other) => LATIN[TWINS.indexOf(other)] ?? "");
}

/**
 * Returns the page that the first of our links in a message leads to, relative to the app's root.
 * @param {string} typed
 * @returns {string | null} Examples are "r/ACDFHJ/watch" and "leaderboards/munger?date=2026-12-24".
 */
export function findPage(typed) {
  for (const word of plainText(typed).split(/\s+|(?=https?:\/\/)/i)) {
    const [, path = "", query = "", fragment = ""] =
      LINK_PARTS.exec(word.replace(ESCAPED_HASH, "$1#")) ?? [];
    const page = [...unescaped(path).toLowerCase().matchAll(PAGE)].pop()?.[1];
    if (!page) continue;
    const search = [...new URLSearchParams(query)]
      .map(([name, value]) => [name, plainText(value).replace(/[^a-z0-9]+$/i, "")])
      .filter(([, value]) => value);
    const hash = new RegExp(`^${PART}`, "i").exec(unescaped(fragment));
    return (
      page.replace(PAGE_WITH_CODE, (_, root, code) => `${root}/${code.toUpperCase()}`) +
      (search.length ? `?${new URLSearchParams(search)}` : "") +
      (hash ? `#${hash[0]}` : "")
    );
  }
  return null;
}

/**
 * Decodes a part of a URL. Unlike `decodeURIComponent`, it accepts a stray percent sign.
 * @param {string} part
 */
function unescaped(part) {
  const decoded = new URLSearchParams(`part=${part}`).get("part") ?? "";
  return plainText(decoded).replace(/\s/g, "");
}
