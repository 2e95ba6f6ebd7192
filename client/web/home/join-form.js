import { get } from "../app/api.js";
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
    const { code } = await get(`races/${raceCode(input.value)}`);
    await app.router.go(`r/${code}`);
  };
  const label = h("label", { for: input.id }, "Invited to a race?");
  return form({ class: "panel join" }, join, label, input, h("button", {}, "Find it"));
}

/** @param {string} typed a code, or a message with a race's link in it */
function raceCode(typed) {
  const code = (/.*\/r\/([\w-]+)/.exec(typed)?.[1] ?? typed).replace(/[\s-]/g, "");
  if (/^[a-z\d]{6,}$/i.test(code)) return code;
  throw new Error(
    "A race’s code has at least six letters and digits. You can also paste its link.",
  );
}
