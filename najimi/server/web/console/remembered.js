// What is remembered of a customer, as cards: beside a thread, and on the customer's own screen.

import { h } from "../shared/dom.js";
import { card, dialogLink, empty, item, items, quiet, row, slot, status, tag } from "./parts.js";
import { here } from "./place.js";
import { calendarDay, day, t, term } from "./words.js";

export const factWords = (fact) => [
  (fact.slot || fact.about) && h("span", { class: "label" }, fact.slot ? slot(fact.slot) : fact.about),
  h("span", {}, fact.slot ? fact.value : fact.text),
];

export function profile({ facts }) {
  const line = (fact) => item(fact.id, here({ dialog: "fact", about: fact.id }), false, factWords(fact));
  return card(t("Profile"), items(facts, line, t("Nothing is known yet.")));
}

export function promises({ cases, overdue }) {
  const open = cases.flatMap((it) => it.entries).filter((it) => it.kind === "promise" && !it.result);
  const line = (it) => h("li", { key: it.id, class: "stack tight" }, h("q", {}, it.text),
    row(overdue.includes(it.id) && status("overdue"), promisedBy(it), dialogLink(t("Settle"), "promise", it.id, "small")));
  return open.length > 0 && card(t("Open promises"), h("ul", { class: "entries" }, open.map(line)));
}

export function promisedBy(entry) {
  const due = entry.due && t("due {day}", { day: calendarDay(entry.due) });
  return quiet([entry.speaker ?? t("Assistant"), due].filter(Boolean).join(" · "));
}

export function cases(dossier) {
  const entry = (it) => h("li", { key: it.id }, tag(term(it.kind)), " ", it.text, " ", it.result && status(it.result));
  const line = (it) => h("li", { key: it.id, class: "stack tight" },
    h("b", {}, it.problem),
    row(status(it.status), quiet(day(it.at)),
      it.status === "open" && dialogLink(t("Resolve"), "case", it.id, "small"), dialogLink(t("Forget"), "forget", it.id, "small")),
    it.entries.length > 0 && h("ul", { class: "steps" }, it.entries.map(entry)));
  return card(t("Cases"), dossier.cases.length ? h("ul", { class: "entries" }, dossier.cases.map(line)) : empty(t("No cases.")));
}
