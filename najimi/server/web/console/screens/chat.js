// Talking as a customer, beside how each message was read, what was recalled, and the verdict.

import { newKey } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { Talk } from "../../shared/talk.js";
import { deed, headers, read, redraw, reload, scrap } from "../data.js";
import { howMany, log } from "../lines.js";
import { bound, card, customerLink, empty, field, form, heading, problem, quiet, row, slot, status, submit, tag } from "../parts.js";
import { go, href, place, stay } from "../place.js";
import { number, t, term } from "../words.js";

const LAYERS = ["short_term", "profile", "episodic", "transcript", "procedural", "knowledge"];

const newThread = (user) => go(href("chat", { user, thread: `console-${newKey().slice(0, 6)}` }));

export function chat() {
  const last = scrap(null, "last chat", () => ({}));
  const { user, thread, choose } = place();
  if (user) Object.assign(last, { user, thread });
  else if (last.user && !choose) stay(last);
  return h("section", { class: "sheet wide" }, user && thread ? talking(user, thread) : choosing());
}

function choosing() {
  const typed = scrap(null, "chat as");
  return [
    heading(t("Test chat")),
    form("chat as", async () => newThread(typed.text.trim()), { class: "card filters" },
      field(t("Customer id"), { ...bound(typed), required: true, pattern: ".*\\S.*", maxlength: 256, oncreate: (it) => it.focus() }), submit(t("Start"), "chat as")),
    quiet(t("What you say is remembered of that customer, and actions are really run. The sample orders belong to u_001.")),
  ];
}

function talking(user, thread) {
  const own = scrap(user, `chat ${thread}`, () => ({ text: "", talk: new Talk() }));
  const reading = read("threads/inspect", { user, thread, limit: howMany() });
  const name = `chat ${user} ${thread}`;
  async function send() {
    const { text } = own;
    own.text = "";
    try {
      own.turn = await own.talk.say({ user, thread, text }, headers(), { redraw, reload: () => reload().then(() => reading.data) });
      own.life = reading.data?.life;
    } catch (error) {
      own.text ||= text;
      throw error;
    }
  }
  const isCurrent = own.turn && reading.data?.life === own.life;
  return [
    h("div", { class: "spread" }, heading([t("Test chat"), " · ", customerLink(user, read("customers/read", { user }).data?.name)]),
      row(h("button", { onclick: () => newThread(user) }, t("New thread")), h("a", { class: "button", href: href("chat", { choose: 1 }) }, t("Another customer")))),
    h("div", { key: name, class: "columns" },
      h("section", { class: "card thread", "aria-label": t("Thread") },
        log(own.talk.lines(reading.data), reading.data?.has_earlier), problem(deed(name).error),
        form(name, send, { class: "say" },
          h("input", { ...bound(own), required: true, maxlength: 8000, autocomplete: "off", placeholder: t("Write as the customer"), "aria-label": t("Message"), oncreate: (it) => it.focus() }),
          submit(t("Send"), name))),
      h("div", { class: "stack" }, isCurrent ? workings(user, own.turn, reading.data) : empty(t("Send a message to see what is recalled and judged.")))),
  ];
}

function workings(user, turn, thread) {
  const figure = (value, label) => h("div", {}, h("b", {}, value), quiet(label));
  const action = turn.action && read("approvals/read", { user, id: turn.action.id }).data;
  const hits = LAYERS.flatMap((layer) => turn.recalled.filter((hit) => hit.layer === layer));
  return [
    h("div", { class: "card figures" }, figure(turn.seconds.toFixed(1), t("seconds")), figure(number(turn.tokens[0]), t("tokens in")), figure(number(turn.tokens[1]), t("tokens out"))),
    card(t("Verdict"), verdict(thread.verdicts[turn.id])),
    card(t("Reading"), reading(turn.reading ?? {})),
    card(t("Workflow"), turn.workflow || action ? workflow(turn, action) : quiet(t("None"))),
    card(t("Recalled"), hits.length ? h("ul", { class: "entries" }, hits.map(recalled)) : quiet(t("None"))),
  ];
}

function verdict(it) {
  if (!it) return quiet(t("The message was not kept."));
  const change = ({ action, slot: name, value, quote }) =>
    h("div", {}, tag(term(action)), " ", name && `${slot(name)}: `, value, h("blockquote", {}, quote));
  return [row(status(it.outcome), quiet(it.reason)), it.changes.map(change), row(it.case_changes.map(({ kind }) => tag(term(kind), "info")))];
}

function reading({ commands = [], refused = [], shortlist = {}, by = "code" }) {
  const scores = Object.entries(shortlist).map(([name, score]) => `${name} ${score.toFixed(2)}`);
  return [
    commands.map((it) => h("div", {}, tag(it.do), " ", it.detail ? `${it.detail}: ${it.value}` : it.workflow, it.quote && h("blockquote", {}, it.quote))),
    refused.map((reason) => h("div", {}, tag(t("refused"), "bad"), " ", reason)),
    quiet([term(`read by ${by}`), ...scores].join(" · ")),
  ];
}

function workflow({ workflow: name, step }, action) {
  const standing = step.waiting_for ? t("Waiting for {detail}", { detail: step.waiting_for }) : step.outcome;
  return [row(name && tag(`${name} ${step.version ?? ""}`, "info"), action && status(action.status), standing), step.grounds?.map((it) => quiet(it))];
}

function recalled(hit) {
  const signals = Object.entries(hit.signals).map(([name, part]) => `${term(name)} ${part.toFixed(2)}`);
  const why = signals.join(" · ") || (hit.layer === "profile" ? t("Always in the core") : hit.score.toFixed(2));
  return h("li", { class: "stack tight" }, h("span", {}, tag(term(hit.layer)), " ", hit.slot ? `${slot(hit.slot)}: ${hit.value}` : hit.text), quiet(why));
}
