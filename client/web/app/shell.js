import { button, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatar, labelledName } from "../ui/people.js";
import { openProfile } from "./profile.js";
import { NAVIGATION } from "./routes.js";
import { openSettings } from "./settings.js";

/** The shell is the header and footer around every page. */
export class Shell {
  /** This holds the banners of `Calls`. */
  calls = h("aside", { class: "calls", "aria-label": "Notifications", "aria-live": "polite" });
  #pageTitle = "";
  /** @type {string | undefined} */
  #callTitle;
  #main = h("main", { tabindex: -1 });
  #links = NAVIGATION.map(({ href, label }) => h("a", { href: href || "./" }, label));

  /** @param {import("./identity.js").Identity} identity @param {string} version */
  constructor(identity, version) {
    const profile = button([], () => openProfile(identity), { class: "profile" });
    const showName = () => {
      const label = h("span", { class: "visually-hidden" }, "Your profile: ");
      fill(profile, label, avatar(identity.name), labelledName(identity.player ?? identity));
    };
    identity.addEventListener("change", showName);
    showName();

    const logo = h("img", { src: "static/icon.svg", alt: "", width: 32, height: 32 });
    const header = h(
      "header",
      { class: "site-header" },
      h("a", { class: "brand", href: "./" }, logo, "Samedeal"),
      h("nav", { "aria-label": "Main" }, this.#links),
      h(
        "a",
        { class: "button profile", href: "people" },
        icon("people"),
        h("span", { class: "name" }, "People"),
      ),
      profile,
      iconButton("sliders", "Settings", openSettings),
    );
    const footer = h("footer", { class: "site-footer" }, `Samedeal ${version}`);
    fill(document.body, header, this.calls, this.#main, footer);
  }

  /** @param {HTMLElement} element It shows on every page. */
  append(element) {
    this.#main.after(element);
  }

  showLoading() {
    this.#main.setAttribute("aria-busy", "true");
    // The old page has closed its race's socket, so its buttons would do nothing.
    this.#main.inert = true;
  }

  /** @param {import("./router.js").Page} page @param {string} path */
  show({ title, content }, path) {
    const isFirst = !this.#main.hasChildNodes();
    this.#pageTitle = title;
    this.#showTitle();
    NAVIGATION.forEach(({ href }, index) => {
      this.#links[index].ariaCurrent = path.split("/")[0] === href ? "page" : null;
    });
    this.#main.removeAttribute("aria-busy");
    this.#main.inert = false;
    this.#main.replaceChildren(content);
    scrollTo(0, 0);
    if (!isFirst) this.#main.focus({ preventScroll: true });
  }

  /** @param {string | undefined} title It stands in for every page's own title. */
  overrideTitle(title) {
    this.#callTitle = title;
    this.#showTitle();
  }

  #showTitle() {
    document.title = `${this.#callTitle ? `● ${this.#callTitle}` : this.#pageTitle} · Samedeal`;
  }
}
