// Overdue promises, lessons, and verdicts that failed.

import { h } from "../../shared/dom.js";
import { ask, deed, read } from "../data.js";
import { button, customerLink, empty, heading, item, items, listAndDetail, offset, pager, problem, quiet, row, shown, status, tabs } from "../parts.js";
import { here, href, place } from "../place.js";
import { promisedBy } from "../remembered.js";
import { ago, t, term, time } from "../words.js";

const PAGE = 50;

export function promises() {
  const found = read("memory/overdue_promises", { offset: offset(), limit: PAGE });
  const line = ({ customer: user, problem: about, entry }) => h("li", { key: entry.id, class: "spread" },
    h("div", { class: "stack tight" }, h("q", {}, entry.text), row(customerLink(user), promisedBy(entry), quiet(about))),
    row(entry.thread && h("a", { class: "button", href: href("inbox", { view: "all", user, thread: entry.thread }) }, t("Open the thread")),
      h("a", { class: "button", href: here({ dialog: "promise", user, about: entry.id }) }, t("Settle"))));
  return h("section", { class: "sheet" }, heading(t("Overdue promises")),
    shown(found, ({ items: all }) => (all.length ? h("ul", { class: "card entries" }, all.map(line)) : empty(t("No promise is overdue.")))),
    pager(found.data, PAGE));
}

export function lessons() {
  const { id, view = "proposed" } = place();
  const found = read("lessons?limit=1000");
  const line = (it) => item(it.id, here({ id: it.id }), it.id === id, h("b", {}, t(it.title)), h("span", { class: "excerpt" }, it.description));
  const list = [
    tabs(t("Views"), "view", ["proposed", "approved", "rejected"].map((it) => [it, term(it)]), view),
    shown(found, (page) => items(page.items.filter((it) => it.status === view), line, t("No lessons here."))),
  ];
  return listAndDetail(t("Lessons"), list, id && shown(found, (page) => lesson(page.items.find((it) => it.id === id))));
}

function lesson(it) {
  if (!it) return empty(t("This has already been dealt with, or was withdrawn."));
  const decide = (label, approve, kind) => button(label, `lesson ${it.id}`, () => ask("lessons/decide", { id: it.id, approve }), kind);
  return h("section", { key: it.id, class: "card stack", "aria-label": t("Lesson") },
    h("h2", { class: "title", tabindex: -1 }, t(it.title)),
    row(status(it.status), it.used > 0 && quiet(t("Of {used} threads that used it, {solved} were solved.", it))),
    h("dl", {}, h("dt", {}, t("When")), h("dd", {}, it.description), h("dt", {}, t("Do")), h("dd", {}, t(it.content))),
    row(it.status !== "approved" && decide(it.status === "rejected" ? t("Restore") : t("Approve"), true, "primary"),
      it.status !== "rejected" && decide(t("Reject"), false)),
    problem(deed(`lesson ${it.id}`).error));
}

export function verdicts() {
  const { user, id } = place();
  const found = read(`verdicts/failed?offset=${offset()}&limit=${PAGE}`);
  const isOpen = ({ message }) => message.customer === user && message.source_id === id;
  const line = (job) => item(job.message.id, here({ user: job.message.customer, id: job.message.source_id }), isOpen(job),
    h("span", { class: "spread" }, h("b", {}, job.message.customer), quiet(ago(job.message.at))), h("span", { class: "excerpt" }, job.message.text));
  const list = [shown(found, (page) => items(page.items, line, t("The judge has read every message."))), pager(found.data, PAGE)];
  return listAndDetail(t("Failed verdicts"), list, user && id && verdict(user, id, found.data?.items.find(isOpen)));
}

function verdict(user, id, job) {
  const retry = () => ask("verdicts/retry", { user, message_id: id });
  return h("section", { key: id, class: "card stack", "aria-label": t("Verdict") },
    h("h2", { class: "title", tabindex: -1 }, customerLink(user)),
    job && h("blockquote", {}, job.message.text),
    shown(read("verdict", { user, message_id: id }), (it) => row(status(it.outcome), quiet(it.reason))),
    job && [
      quiet(job.due_at ? t("It will be tried again at {time}.", { time: time(job.due_at) }) : t("It will not be tried again unless you ask.")),
      row(button(t("Retry now"), `retry ${id}`, retry, "primary")),
    ],
    problem(deed(`retry ${id}`).error));
}
