// Signs in, and shows the page that the address names.

import { get, isSignedIn, signIn, signOut } from "./api.js";
import { agents } from "./pages/agents.js";
import { audit } from "./pages/audit.js";
import { commit, commits } from "./pages/commits.js";
import { entity } from "./pages/entity.js";
import { imported, imports } from "./pages/imports.js";
import { aboutMe } from "./pages/me.js";
import { memory } from "./pages/memory.js";
import { recall } from "./pages/recall.js";
import { review } from "./pages/review.js";
import { search } from "./pages/search.js";
import { button, faint, field, form, h, present, refresh, section, show } from "./ui.js";
import { language, switchLanguage, t } from "./words.js";

// By address: the page, its name in the menu, and the role without which the API would refuse it.
const PAGES = {
  search: [search, "Search"],
  recall: [recall, "Recall"],
  review: [review, "Review", "reviewer"],
  imports: [imports, "Imports", "importer"],
  commits: [commits, "Commits"],
  audit: [audit, "Audit", "auditor"],
  agents: [agents, "Agents"],
  me: [aboutMe, "About me"],
  entity: [entity],
  memory: [memory],
  commit: [commit],
  import: [imported],
};
const [side, main] = ["side", "page"].map((id) => document.getElementById(id));
let visits = 0;

function menu(me, current) {
  const offered = Object.entries(PAGES).filter(([, [, name, role]]) => me && name && (!role || me.roles.includes(role)));
  const link = ([page, [, name]]) => h("a", { href: `#/${page}`, "aria-current": page === current && "page" }, t(name));
  const other = button(language() === "en" ? "中文" : "English", () => { switchLanguage(); refresh(); });
  return [
    button(t("Skip to the page"), () => main.focus(), "skip"),
    h("div.brand", h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), "graphmem"),
    h("nav", offered.map(link)),
    h("div.who",
      me && [h("strong", me.user ?? me.agent), h("div.faint", me.tenant)],
      h("div.row", me && button(t("Sign out"), () => { signOut(); refresh(); }), other)),
  ];
}

function signInPage(problem) {
  const enter = ({ key, user }) => { signIn(key.trim(), user.trim()); refresh(); };
  return [
    h("h1", t("Sign in")),
    faint(t("The console has no rights but those of your key. It forgets the key when you close this tab.")),
    h("section.narrow",
      form(t("Sign in"), enter,
        field(t("Key, or company sign-in token"), "key", { type: "password", required: true, wide: true, autofocus: true }),
        field(t("Person, if the key is delegated"), "user", { wide: true })),
      h("p.error", { role: "alert" }, problem)),
  ];
}

async function pageOf(name, place) {
  let me;
  try {
    if (!isSignedIn()) return [null, signInPage()];
    me = await get("me");
    const id = encodeURIComponent(decodeURIComponent(place.pathname.split("/")[2] ?? ""));
    const [page] = Object.hasOwn(PAGES, name) ? PAGES[name] : PAGES.search;
    return [me, await page({ me, id, query: Object.fromEntries(place.searchParams) })];
  } catch (error) {
    if (error.status === 401 || (!me && error.status < 500)) {
      signOut();
      return [null, signInPage(error.message)];
    }
    const again = button(t("Try again"), refresh);
    return [me, [h("h1", t("This cannot be shown")), section("", h("p.error", { role: "alert" }, error.message), again)]];
  }
}

async function route() {
  const [visit, place] = [++visits, new URL(location.hash.slice(1) || "/", location.origin)];
  const name = place.pathname.split("/")[1] || "search";
  main.ariaBusy = "true";
  const [me, content] = await pageOf(name, place);
  if (visit !== visits) return;
  document.documentElement.lang = language();
  document.querySelector("dialog")?.close();
  show(side, menu(me, name));
  show(main, present(content));
  main.ariaBusy = null;
  document.title = `${main.querySelector("h1").textContent} · graphmem`;
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
route();
