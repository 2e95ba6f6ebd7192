import { get } from "../app/api.js";
import { cleanCode, findPage } from "../app/input.js";
import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {import("../app/app.js").App} app */
export function joinForm(app) {
  const input = h("input", {
    id: "join-code",
    required: true,
    placeholder: "Code or link",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const join = async () => {
    const page = findPage(input.value) ?? racePage(input.value);
    // A mistyped code is refused here, where it can be corrected.
    const race =
      /^r\/[^/]+$/.test(page) && (await get("races/{code}", { code: cleanCode(input.value) }));
    await app.router.go(race ? `r/${race.code}` : page);
  };
  const label = h("label", { for: input.id }, "Invited to a race?");
  return form({ class: "panel join" }, join, label, input, h("button", {}, "Find it"));
}

/** @param {string} typed */
function racePage(typed) {
  const code = cleanCode(typed);
  if (code.length >= 6 && !typed.includes("://")) return `r/${code}`;
  throw new Error(
    "A race’s code has at least six letters and digits. You can also paste its link.",
  );
}
