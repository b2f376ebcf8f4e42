// Each dialog is about the customer in the URL, and names them.

import { h } from "../shared/dom.js";
import { ask, deed, dropScraps, read, redraw, scrap } from "./data.js";
import { bound, button, closeDialog, dialog, dialogLink, empty, field, form, problem, quiet, row, shown, status, submit, tag, who } from "./parts.js";
import { place } from "./place.js";
import { factWords, promisedBy } from "./remembered.js";
import { t, term, time } from "./words.js";

const DIALOGS = { fact, correct, forget, erase, promise, case: resolveCase, take };

export function dialogs() {
  const { dialog: name, user, about } = place();
  if (!user || !Object.hasOwn(DIALOGS, name ?? "")) return null;
  const dossier = read("customers/read", { user });
  return DIALOGS[name]({ user, id: about, dossier, name: who(user, dossier.data?.name) });
}

const thenClose = (path, body) => () => ask(path, body).then(closeDialog);

function fact({ user, id }) {
  const why = read("memory/why", { user, fact_id: id });
  const strengths = read("memory/fading", { user }, { every: Infinity }).data?.[id];
  const it = why.error ? null : why.data?.fact;
  const evidence = ({ source, message, verdict }) => h("li", { class: "stack tight" },
    row(tag(term(source.kind)), quiet([time(source.at), term(source.origin), source.thread].filter(Boolean).join(" · "))),
    (message?.text || source.quote) && h("blockquote", {}, message?.text ?? source.quote),
    verdict && row(status(verdict.outcome), quiet(verdict.reason)));
  const related = (label, facts) => facts.map((other) => row(tag(label), other.text));
  const body = shown(why, (data) => [
    h("p", { class: "fact" }, factWords(data.fact)),
    h("h3", {}, t("Where it came from")), h("ul", { class: "entries" }, data.evidence.map(evidence)),
    related(t("It replaced"), data.replaced), related(t("Replaced by"), data.replaced_by), fading(strengths),
  ]);
  return dialog(t("Memory"), body, problem(deed("pin").error ?? (why.data && why.error)), it && [
    dialogLink(t("Correct"), "correct", id),
    button(it.pinned ? t("Unpin") : t("Pin"), "pin", () => ask("memory/pin", { user, fact_id: id, pinned: !it.pinned })),
    dialogLink(t("Forget"), "forget", id, "button danger"),
  ]);
}

function fading(strengths) {
  if (!strengths) return null;
  if (strengths.at(-1) === 1) return quiet(t("It does not fade."));
  const points = strengths.map((value, at) => `${(at * 100) / (strengths.length - 1)},${30 - 28 * value}`);
  const [now, then] = [strengths[0], strengths.at(-1)].map((it) => Math.round(it * 100));
  return row(h("svg", { class: "curve", viewBox: "0 0 100 32", "aria-hidden": true }, h("polyline", { points: points.join(" ") })),
    quiet(t("Unused, it fades from {now}% to {then}% in two years.", { now, then })));
}

function correct({ user, id, name }) {
  const body = shown(read("memory/why", { user, fact_id: id }), ({ fact: wrong }) => {
    const typed = scrap(user, `correct ${id}`, () => ({ text: wrong.value }));
    return form("correct", thenClose("memory/correct", { user, fact_id: id, text: typed.text }), { class: "stack" },
      h("p", { class: "fact" }, factWords(wrong)),
      field(t("What it should have said"), { ...bound(typed), required: true, oncreate: (it) => queueMicrotask(() => (it.focus(), it.select())) }),
      problem(deed("correct").error), row(submit(t("Save"), "correct")));
  });
  return dialog(t("Correct a memory of {name}", { name }), body);
}

function forget({ user, id, name }) {
  const title = t("Forget this about {name}", { name });
  if (deed("purge").result) return dialog(title, receipt(deed("purge").result));
  const choice = scrap(user, `forget ${id}`, () => ({ added: new Set(), kept: new Map(), places: new Map() }));
  const scope = { user, ids: [id, ...choice.added], keep: [...choice.kept.keys()] };
  const preview = read("memory/purge", { ...scope, preview: true }, { every: Infinity, as: `forget ${id}` });
  const toggle = (hit, isOffered) => {
    if (isOffered || choice.added.has(hit.id)) choice.added.delete(hit.id) || choice.added.add(hit.id);
    else choice.kept.delete(hit.id) || choice.kept.set(hit.id, hit);
    redraw();
  };
  const words = (hit) => h("span", {}, tag(term(hit.layer)), " ", hit.text);
  const line = (hit, isOffered = false) => h("li", { key: hit.id }, h("label", { class: "check" },
    h("input", { type: "checkbox", checked: isOffered ? choice.added.has(hit.id) : !choice.kept.has(hit.id), disabled: hit.id === id, onchange: () => toggle(hit, isOffered) }),
    words(hit)));
  // What is unticked leaves the preview, and keeps its place on the screen.
  const inPlace = (hits) => {
    for (const hit of hits) if (!choice.places.has(hit.id)) choice.places.set(hit.id, choice.places.size);
    const every = new Map([...choice.kept, ...hits.map((hit) => [hit.id, hit])]);
    return [...every.values()].sort((one, other) => choice.places.get(one.id) - choice.places.get(other.id));
  };
  const body = shown(preview, (data) => [
    h("p", {}, t("All that is ticked will go, and this cannot be undone.")),
    h("ul", { class: "entries" },
      inPlace(data.preview).map((hit) => line(hit)),
      data.similar.length > 0 && h("li", {}, quiet(t("These only have the same words, and stay unless you tick them."))),
      data.similar.map((hit) => line(hit, true)),
      data.trimmed.length > 0 && h("li", {}, quiet(t("These stay without the forgotten words, and will read:"))),
      data.trimmed.map((hit) => h("li", { key: `trimmed ${hit.id}` }, words(hit)))),
  ]);
  const purge = () => ask("memory/purge", { ...scope, plan: preview.data.plan });
  const error = deed("purge").error ?? (preview.data && preview.error);
  return dialog(title, body, problem(error), !preview.isStale && button(t("Forget"), "purge", purge, "danger solid"));
}

function erase({ user, name }) {
  const title = t("Erase everything about {name}", { name });
  if (deed("erase").result) return dialog(title, receipt(deed("erase").result));
  const preview = read("memory/erase", { user, preview: true }, { every: Infinity });
  const body = shown(preview, (data) => [h("p", {}, t("All of this will go, and this cannot be undone.")), counts(data)]);
  const work = () => ask("memory/erase", { user, plan: preview.data.plan }).then((done) => (dropScraps(user), done));
  return dialog(title, body, problem(deed("erase").error), preview.data && button(t("Erase"), "erase", work, "danger solid"));
}

const counts = (it) => row(Object.entries(it.counts).filter(([, count]) => count).map(([layer, count]) => tag(`${term(layer)} ${count}`)));

const receipt = (it) => [
  h("p", { role: "status" }, t("It was removed on {time}.", { time: time(it.at) })),
  counts(it), it.remaining.map((words) => h("p", { class: "quiet" }, t(words))),
];

function dueDate(user, { id, due }) {
  const typed = scrap(user, `due ${id}`, () => ({ text: due ?? "" }));
  return form("due", thenClose("memory/set_due", { user, id, due: typed.text || null }), { class: "stack" },
    field(t("Due date"), { ...bound(typed), type: "date" }), problem(deed("due").error), row(submit(t("Save"), "due")));
}

function promise({ user, id, name, dossier }) {
  const entry = dossier.data?.cases.flatMap((it) => it.entries).find((it) => it.id === id && !it.result);
  const body = shown(dossier, () => (entry ? [h("blockquote", {}, entry.text), promisedBy(entry), dueDate(user, entry)] : gone()));
  return dialog(t("A promise to {name}", { name }), body, problem(deed("settle").error), entry && [
    button(t("It was kept"), "settle", thenClose("memory/resolve", { user, id }), "primary"),
    button(t("Withdraw it"), "settle", thenClose("memory/resolve", { user, id, withdrawn: true })),
  ]);
}

function resolveCase({ user, id, name, dossier }) {
  const found = dossier.data?.cases.find((it) => it.id === id && it.status === "open");
  const body = shown(dossier, () => (found ? h("blockquote", {}, found.problem) : gone()));
  return dialog(t("A case of {name}", { name }), body, problem(deed("settle").error),
    found && button(t("Mark as resolved"), "settle", thenClose("memory/resolve", { user, id }), "primary"));
}

function take({ user, id: holder, name }) {
  const work = thenClose("threads/take_over", { user, thread: place().thread, force: true });
  return dialog(t("Take over from {holder}", { holder }), h("p", {}, t("{holder} is talking to {name}, and will lose the thread.", { holder, name })),
    problem(deed("take").error), button(t("Take over"), "take", work, "primary"));
}

const gone = () => empty(t("This has already been dealt with, or was withdrawn."));
