/** This module builds buttons and form fields. */

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { messageOf, toast } from "./toast.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * Returns a button whose action may take a while or fail. It runs once at a time, and says what
 * failed.
 * @param {Child | Child[]} label @param {() => unknown} action @param {Props} [props]
 */
export function button(label, action, props = {}) {
  const element = h("button", { type: "button", ...props }, label);
  element.addEventListener("click", () => runOnce(element, action, toast));
  return element;
}

/** @param {IconName} name @param {string} label @param {() => unknown} action */
export function iconButton(name, label, action) {
  return button(icon(name), action, { class: "icon-button", "aria-label": label, title: label });
}

/** @param {IconName} name @param {string} label @param {string} href */
export function iconLink(name, label, href) {
  const props = { class: "button icon-button", href, "aria-label": label, title: label };
  return h("a", props, icon(name));
}

/**
 * Returns a form that keeps what was typed when it fails, and shows why.
 * @param {Props} props
 * @param {() => unknown} submit
 * @param {(Child | Child[])[]} children
 */
export function form(props, submit, ...children) {
  const errorText = h("p", { class: "form-error", role: "alert" });
  const element = h("form", props, ...children, errorText);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    errorText.textContent = "";
    runOnce(element, submit, (message) => {
      errorText.append(message);
      errorText.scrollIntoView({ block: "nearest" });
    });
  });
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** @param {Child | Child[]} label @param {HTMLInputElement} box */
export function checkField(label, box) {
  return h("label", { class: "check" }, box, h("span", {}, label));
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 * @param {Props} [props]
 */
export function select(options, chosen, props = {}) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", props, items);
}

/**
 * @param {number[]} values
 * @param {(value: number) => string} label
 * @returns {[string, string][]}
 */
export function numberOptions(values, label) {
  return values.map((value) => [`${value}`, label(value)]);
}

/**
 * Returns radio buttons that look like one row of buttons.
 * @param {string} legend
 * @param {[value: string, label: Child | Child[]][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function choice(legend, options, chosen, choose) {
  const radios = options.map(([value, label]) => {
    const radio = { type: "radio", name: legend, checked: value === chosen };
    return h("label", {}, h("input", { ...radio, onchange: () => choose(value) }), label);
  });
  return h("fieldset", { class: "choice" }, h("legend", {}, legend), h("div", {}, radios));
}

/**
 * Returns links to the sibling views of a page.
 * @param {string} label
 * @param {{href: string, label: string, current: boolean}[]} links
 */
export function tabs(label, links) {
  const items = links.map((link) =>
    h("a", { href: link.href, "aria-current": link.current && "page" }, link.label),
  );
  return h("nav", { class: "tabs", "aria-label": label }, items);
}

/**
 * Runs the action unless the element is still busy with one. The element is not made `disabled`,
 * which would drop the focus.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 * @param {(message: string) => void} report
 */
export async function runOnce(element, action, report) {
  if (element.classList.contains("busy")) return;
  element.classList.add("busy");
  element.setAttribute("aria-disabled", "true");
  try {
    await action();
  } catch (error) {
    report(messageOf(error));
  } finally {
    element.classList.remove("busy");
    element.removeAttribute("aria-disabled");
  }
}
