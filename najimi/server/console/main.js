import { call } from "./api.js";
import { chat } from "./chat.js";
import { customer } from "./customer.js";
import { button, card, fill, h, reporting } from "./dom.js";
import { queues } from "./queues.js";
import { language, t } from "./words.js";

const PAGES = { chat: ["Chat", chat], customer: ["Customer", customer], queues: ["Queues", queues] };
const [header, main] = document.querySelectorAll("header, main");
let latest = 0;

const show = reporting(async () => {
  const turn = ++latest;
  const name = Object.hasOwn(PAGES, location.hash.slice(1)) ? location.hash.slice(1) : "chat";
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = localStorage.theme ?? "";
  let known;
  try {
    known = sessionStorage.key && (await call("memory/customers", { limit: 1000 })).items;
  } catch (error) {
    if (error.status === 401 || error.status === 403) delete sessionStorage.key;
    fill(header, bar());
    fill(main, signIn());
    throw error;
  }
  fill(header, bar(name, known));
  const user = sessionStorage.user;
  const page = !known ? signIn()
    : user || name === "queues" ? await PAGES[name][1](user, show)
    : h("p", { class: "empty" }, t("Enter a customer id above. The sample orders belong to u_001."));
  if (turn === latest) fill(main, page).querySelector("[autofocus]")?.focus();
});

function bar(current, known) {
  const set = (store, key, value) => { store[key] = value; return show(); };
  const dark = (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  const who = h("input", { list: "known", value: sessionStorage.user, placeholder: t("Customer id"), "aria-label": t("Customer id") });
  return [
    h("h1", {}, h("img", { src: "console/icon.svg", alt: "" }), "Najimi"),
    known && h("nav", {}, Object.entries(PAGES).map(([name, [word]]) =>
      h("a", { href: `#${name}`, "aria-current": name === current && "page" }, t(word)))),
    known && h("form", { onsubmit: () => set(sessionStorage, "user", who.value) }, who,
      h("datalist", { id: "known" }, known.map((id) => h("option", { value: id }))), h("button", {}, t("Open"))),
    h("div", { class: "actions" },
      button("日本語", () => set(localStorage, "language", language() === "ja" ? "en" : "ja"), "plain"),
      button(dark ? "Light" : "Dark", () => set(localStorage, "theme", dark ? "light" : "dark"), "plain"),
      known && button("Sign out", () => { sessionStorage.clear(); location.reload(); }, "plain")),
  ];
}

function signIn() {
  const key = h("input", { type: "password", required: true, autofocus: true });
  const enter = () => { sessionStorage.key = key.value.trim(); return show(); };
  return h("div", { class: "narrow" }, card("Sign in", h("form", { onsubmit: enter },
    h("label", {}, t("Operator key"), key),
    h("p", { class: "quiet" }, t("The server says where it is when it starts.")),
    h("button", { class: "primary" }, t("Sign in")))));
}

addEventListener("hashchange", show);
show();
