import { siteNotice } from "../site/notice.js";
import { button, iconButton, iconLink } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatar, labelledName } from "../ui/people.js";
import { noteScreen } from "../ui/screen.js";
import { openProfile } from "./profile.js";
import { NAVIGATION } from "./routes.js";
import { openSettings } from "./settings.js";

const LONG_NAME = 10;

/** The shell is the header and footer around every page. */
export class Shell {
  /** This holds the banners of `Calls`. */
  calls = h("aside", { class: "calls", "aria-label": "Notifications", "aria-live": "polite" });
  #siteName;
  #pageTitle = "";
  /** @type {string | undefined} */
  #callTitle;
  #main = h("main", { tabindex: -1 });
  #links = NAVIGATION.map(({ href, label }) => h("a", { href: href || "./" }, label));

  /** @param {import("./identity.js").Identity} identity @param {string} version */
  constructor(identity, version) {
    const { site } = identity;
    this.#siteName = site.name;
    const logo = h("img", { src: "static/icon.svg", alt: "", width: 32, height: 32 });
    const name = h("bdi", { class: site.name.length > LONG_NAME && "long" }, site.name);
    const brand = h("a", { class: "brand", href: "./" }, logo, name);
    const navigation = h("nav", { "aria-label": "Main" }, this.#links);
    const moderation = iconLink("flag", "Moderation", "moderation");
    const people = h(
      "a",
      { class: "button profile", href: "people" },
      icon("people"),
      h("span", { class: "name" }, "People"),
    );
    const profile = button([], () => openProfile(identity), { class: "profile" });
    const update = () => {
      const label = h("span", { class: "visually-hidden" }, "Your profile: ");
      fill(profile, label, avatar(identity.name), labelledName(identity.player ?? identity));
      moderation.hidden = !identity.player?.moderator;
      for (const part of [navigation, people, profile]) part.hidden = !identity.site.admitted;
    };
    identity.addEventListener("change", update);
    update();

    const settings = iconButton("sliders", "Settings", openSettings);
    const parts = [brand, navigation, moderation, people, profile, settings];
    const header = h("header", { class: "site-header" }, parts);
    const footer = h(
      "footer",
      { class: "site-footer" },
      site.contact_url && h("a", { href: site.contact_url }, "Contact"),
      site.privacy_url && h("a", { href: site.privacy_url }, "Privacy policy"),
      h("a", { href: "privacy" }, "What is stored"),
      h("span", {}, `Samedeal ${version}`),
    );
    fill(document.body, header, siteNotice(identity), this.calls, this.#main, footer);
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
    noteScreen();
    scrollTo(0, 0);
    if (!isFirst) this.#main.focus({ preventScroll: true });
  }

  /** @param {string | undefined} title It stands in for every page's own title. */
  overrideTitle(title) {
    this.#callTitle = title;
    this.#showTitle();
  }

  #showTitle() {
    const title = this.#callTitle ? `● ${this.#callTitle}` : this.#pageTitle;
    document.title = `${title} · ${this.#siteName}`;
  }
}
