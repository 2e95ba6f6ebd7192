/** This dialog reports a player, a result, a club or a tournament to the site's moderators. */

import { send } from "../app/api.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { note } from "../ui/layout.js";
import { disambiguated, spokenName } from "../ui/people.js";
import { menuOf, resultLabel } from "./choosing.js";

/** @import { Body } from "../types.js" */
/** @import { Group, Listed } from "./report-button.js" */
/** @typedef {{label: string, about: Omit<Body<"POST", "reports">, "reason">}} Subject */

const MAX_REASON = 1000;

/** @param {Listed[]} listed @param {Group} [group] */
export function openReport(listed, group) {
  const subjects = subjectsOf(listed, group);
  const menu = menuOf(subjects.map(({ label }) => label));
  const reason = h("textarea", { rows: 4, required: true, maxlength: MAX_REASON, dir: "auto" });
  const submit = async () => {
    const { about } = subjects[Number(menu.value)];
    await send("POST", "reports", {}, { ...about, reason: reason.value });
    const done = button("Done", () => dialog.close(), { class: "primary" });
    fill(
      body,
      h("p", { role: "status" }, "Thank you. A moderator will look at your report."),
      done,
    );
    done.focus();
  };
  const isChosen = subjects.length === 1;
  const fields = [
    !isChosen && field("Who or what?", menu),
    field("What is wrong?", reason),
    note("Only the site’s moderators see a report, and who made it."),
    h("button", { class: "primary" }, "Send the report"),
  ];
  const body = h("div", { class: "stack" }, form({ class: "stack" }, submit, fields));
  const dialog = openDialog(isChosen ? `Report ${subjects[0].label}` : "Report", body);
  (isChosen ? reason : menu).focus();
}

/** @param {Listed[]} listed @param {Group} [group] @returns {Subject[]} */
function subjectsOf(listed, group) {
  const people = disambiguated(listed).flatMap((who, index) => {
    const { player, code } = who;
    const isFirst = listed[index - 1]?.player !== player;
    return [
      ...(isFirst ? [{ label: spokenName(who), about: { player } }] : []),
      ...(code ? [{ label: resultLabel(who), about: { player, code } }] : []),
    ];
  });
  if (!group) return people;
  const label = people.length ? `This ${group.kind}` : isolated(group.name);
  return [{ label, about: { [group.kind]: group.id } }, ...people];
}
