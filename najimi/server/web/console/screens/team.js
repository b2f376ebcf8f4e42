import { h } from "../../shared/dom.js";
import { ask, deed, read, scrap, SLOW } from "../data.js";
import { bound, button, card, empty, field, form, heading, inTheUrl, offset, pager, problem, quiet, row, shown, submit, tag } from "../parts.js";
import { here, place, stay } from "../place.js";
import { day, t, term, time } from "../words.js";

const PAGE = 50;

export const team = (counts) => h("section", { class: "sheet wide" }, heading(t("Team and log")), counts?.has_main_key && keys(), auditLog());

function keys() {
  const typed = scrap(null, "operator");
  async function add() {
    const { text: name } = typed;
    const { key } = await ask("operators/add", { name });
    typed.text = "";
    return { name, key };
  }
  const { result: made, error } = deed("add key");
  return card(t("Operators' keys"),
    shown(read("operators", null, { every: SLOW }), (all) => h("ul", { class: "entries" }, all.map(operator))),
    form("add key", add, { class: "filters" }, field(t("Name"), { ...bound(typed), required: true, maxlength: 60 }), submit(t("Make a key"), "add key")),
    problem(error ?? deed("revoke").error),
    made && h("p", { class: "notice", role: "status" }, t("Pass this key to {name} now. It cannot be shown again.", made), " ", h("code", {}, made.key)));
}

function operator({ name, created_at, revoked_at }) {
  const revoke = () => ask("operators/revoke", { name }).then(() => stay({ revoke: null }));
  const control = place().revoke === name
    ? button(t("Revoke the key of {name}", { name }), "revoke", revoke, "danger solid")
    : h("a", { class: "button danger", href: here({ revoke: name }) }, t("Revoke"));
  return h("li", { key: name, class: "spread" }, row(h("b", {}, name), quiet(day(created_at))), revoked_at ? tag(t("revoked")) : control);
}

function auditLog() {
  const found = read("audit/read", { user: place().q?.trim() || null, offset: offset(), limit: PAGE }, { every: SLOW, as: "audit" });
  const line = (it) => h("tr", { key: it.id },
    h("td", {}, time(it.at)), h("td", {}, it.actor.replace(/\(.*\)$/, (it) => t(it))), h("td", {}, term(it.deed)), h("td", {}, it.customer),
    h("td", { class: "quiet" }, Object.entries(it.about).map(([name, value]) => `${term(name)} ${value}`).join(", ")));
  const headings = [t("Time"), t("Who"), t("Did"), t("Customer"), t("Details")];
  return card(t("Audit log"),
    h("div", { class: "filters" }, field(t("Customer id"), { ...inTheUrl("q"), type: "search", maxlength: 256 })),
    shown(found, (page) => (page.items.length
      ? h("div", { class: "scrolls", tabindex: 0 }, h("table", {}, h("thead", {}, h("tr", {}, headings.map((it) => h("th", {}, it)))), h("tbody", {}, page.items.map(line))))
      : empty(t("Nothing matches.")))),
    pager(found.data, PAGE));
}
