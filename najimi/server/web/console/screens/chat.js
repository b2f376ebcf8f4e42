// Talking as a customer in a sandbox, beside how each turn was read and what was kept of it.

import { newKey } from "../../shared/api.js";
import { followsItsEnd, h } from "../../shared/dom.js";
import { ask, deed, read, redraw, scrap } from "../data.js";
import { line } from "../lines.js";
import { workflowTitle } from "../names.js";
import { bound, button, card, empty, field, form, heading, item, items, problem, quiet, row, shown, slot, status, submit, tag, who } from "../parts.js";
import { go, here, href, place, stay } from "../place.js";
import { ago, fromServer, meaning, number, t, term } from "../words.js";

const LAYERS = ["short_term", "profile", "episodic", "transcript", "procedural", "knowledge"];
const MOST_SUGGESTED = 5;
const WORTH_SHOWING = 0.05;

export async function startTestChat(user, withCopy) {
  const { id } = await ask("test_chats/start", { user, with_copy: withCopy });
  go(href("chat", { id }));
}

export function chat() {
  const last = scrap(null, "last chat", () => ({}));
  const { id, choose } = place();
  if (id || choose) last.id = id;
  else if (last.id) stay(last);
  return id ? talking(id) : choosing();
}

const nothingIsReal = () => quiet(t("Nothing here is real: no action runs, nobody is called, and no customer's memory changes."));

function choosing() {
  const typed = scrap(null, "chat as");
  const query = typed.text.trim();
  const found = query ? read("customers/search", { query, limit: MOST_SUGGESTED }, { as: "suggested" }).data?.items ?? [] : [];
  const suggestion = ({ id, name }) => name && button(t("Start as {name}", { name: `${name} (${id})` }), "chat as", () => startTestChat(id, !typed.isBlank));
  async function start() {
    if (!query) return startTestChat(t("Test customer"), false);
    // A name that fits one customer means them. Part of an id may be the whole of another.
    const { items: [only, ...others] } = await ask("customers/search", { query, limit: 2 });
    const isByName = only && !others.length && !only.id.includes(query);
    return startTestChat(isByName ? only.id : query, !typed.isBlank);
  }
  const onchange = ({ target }) => ((typed.isBlank = !target.checked), redraw());
  const earlier = ({ id, customer, name, operator, at }) => item(id, href("chat", { id }), false,
    h("span", { class: "spread" }, h("b", {}, who(customer, name)), quiet([operator, ago(at)].filter(Boolean).join(" · "))));
  return h("section", { class: "sheet" }, heading(t("Test chat")), nothingIsReal(),
    form("chat as", start, { class: "card" },
      h("div", { class: "filters" },
        field(t("Customer's name or id"), { ...bound(typed), maxlength: 256, placeholder: t("Test customer"), oncreate: (it) => it.focus() }),
        submit(t("Start"), "chat as")),
      row(found.map(suggestion)),
      h("label", { class: "check" }, h("input", { type: "checkbox", checked: !typed.isBlank, onchange }), t("Begin with a copy of what is remembered of them")),
      quiet(t("Orders are looked up under this id. The sample shop's belong to {id}.", { id: "u_001" })), problem(deed("chat as").error)),
    card(t("Earlier test chats"), shown(read("test_chats"), (every) => items(every, earlier, t("None")))));
}

function talking(id) {
  const reading = read("test_chats/read", { id });
  const trial = reading.data;
  const remove = () => ask("test_chats/remove", { id }).then(() => stay({ id: null, turn: null, choose: 1 }));
  return h("section", { key: id, class: "sheet wide" },
    h("div", { class: "spread" },
      h("div", {}, heading([t("Test chat"), trial && ` · ${who(trial.customer, trial.name)}`]), nothingIsReal()),
      row(h("a", { class: "button", href: href("chat", { choose: 1 }) }, t("All test chats")),
        trial && [button(t("Start again"), "trial", () => startTestChat(trial.customer, trial.has_copy)), button(t("Delete"), "trial", remove, "danger")])),
    problem(deed("trial").error),
    reading.error?.code === "gone" ? empty(t("This test chat has been removed.")) : shown(reading, conversation));
}

function conversation({ id, turns }) {
  const typed = scrap(null, `chat ${id}`);
  const name = `chat ${id}`;
  const chosen = turns.find((turn) => turn.id === place().turn) ?? turns.at(-1);
  async function send() {
    const { text } = typed;
    if (typed.tried !== text) Object.assign(typed, { tried: text, key: newKey() });
    typed.text = "";
    redraw();
    try {
      await ask("test_chats/say", { id, text }, { key: typed.key });
    } catch (error) {
      typed.text = [text, typed.text].filter(Boolean).join(" ");
      throw error;
    }
    Object.assign(typed, { tried: null, sent: text });
    if (place().id === id) stay({ turn: null });
  }
  const isUnderWay = deed(name).isBusy && !turns.some((turn) => turn.id === typed.key);
  const exchange = (turn) => h("div", { key: turn.id, class: "turn", "aria-current": turn === chosen },
    turn.said && line({ by: "customer", text: turn.said, at: turn.at }),
    turn.reply && line({ by: "assistant", text: turn.reply, sources: turn.sources }),
    row(turn.verdict && status(turn.verdict.outcome), h("a", { class: "small", href: here({ turn: turn.id }) }, t("How this turn went"))));
  return h("div", { class: "columns" },
    h("section", { class: "card thread", "aria-label": t("Thread") },
      h("div", { class: "log", role: "log", tabindex: 0, "aria-label": t("Messages"), ...followsItsEnd }, turns.map(exchange),
        isUnderWay && h("div", { class: "turn" }, line({ by: "customer", text: typed.tried ?? typed.sent }), line({ by: "assistant", text: "" }))),
      problem(deed(name).error),
      form(name, send, { class: "say" },
        h("input", { ...bound(typed), required: true, maxlength: 8000, autocomplete: "off", placeholder: t("Write as the customer"), "aria-label": t("Message"), oncreate: (it) => it.focus() }),
        submit(t("Send"), name))),
    h("div", { class: "stack" }, chosen ? workings(id, chosen, turns) : empty(t("Send a message to see what is recalled and judged."))));
}

function workings(id, turn, turns) {
  const figure = (value, label) => h("div", {}, h("b", {}, value), quiet(label));
  const hits = LAYERS.flatMap((layer) => turn.recalled.filter((hit) => hit.layer === layer));
  const isLatestWord = turn === turns.findLast(({ action }) => action?.id === turn.action?.id);
  return [
    card(t("Reading"), reading(turn.reading ?? {})),
    card(t("Workflow"), turn.workflow || turn.action ? workflow(turn) : quiet(t("None")),
      turn.action?.status === "needs_approval" && isLatestWord && decision(id, turn.action.id)),
    card(t("Verdict"), turn.verdict ? verdict(turn.verdict) : quiet(t("None"))),
    card(t("Recalled"), hits.length ? h("ul", { class: "entries" }, hits.map(recalled)) : quiet(t("None"))),
    h("div", { class: "card figures" }, figure(turn.seconds.toFixed(1), t("seconds")), figure(number(turn.tokens[0]), t("tokens in")), figure(number(turn.tokens[1]), t("tokens out"))),
  ];
}

function verdict({ outcome, reason, changes, case_changes }) {
  const change = ({ action, slot: name, value, quote }) =>
    h("div", {}, tag(term(action)), " ", name && `${slot(name)}: `, value, h("blockquote", {}, quote));
  return [row(status(outcome), quiet(fromServer(reason))), changes.map(change), row(case_changes.map(({ kind }) => tag(term(kind), "info")))];
}

function reading({ commands = [], refused = [], shortlist = {}, by = "code" }) {
  const scores = Object.entries(shortlist).filter(([, score]) => score >= WORTH_SHOWING).map(([name, score]) => `${workflowTitle(name)} ${score.toFixed(2)}`);
  return [
    commands.map((it) => h("div", {}, tag(meaning(it.do)), " ", it.detail ? `${it.detail}: ${it.value}` : it.workflow && workflowTitle(it.workflow), it.quote && h("blockquote", {}, it.quote))),
    refused.map((reason) => h("div", {}, tag(t("refused"), "bad"), " ", fromServer(reason))),
    quiet([term(`read by ${by}`), ...scores].join(" · ")),
  ];
}

function workflow({ workflow: name, step, action }) {
  const standing = step.waiting_for && !action ? t("Waiting for {detail}", { detail: step.waiting_for }) : !action && step.outcome && term(step.outcome);
  return [
    row(name && tag(`${workflowTitle(name)} ${step.version ?? ""}`, "info"), action && status(action.status), standing), step.grounds?.map((ground) => quiet(ground)),
    action?.status === "done" && quiet(t("With a real customer, {tool} would have run.", action)),
    action?.status === "handed_over" && [quiet(t("With a real customer, the team would have been given this:")), h("p", { class: "brief" }, fromServer(action.description))],
  ];
}

function decision(id, action) {
  const decide = (label, approve, kind) => button(label, "trial", () => ask("test_chats/decide", { id, action, approve }).then(() => stay({ turn: null })), kind);
  return row(decide(t("Approve"), true, "primary"), decide(t("Reject"), false));
}

function recalled(hit) {
  const signals = Object.entries(hit.signals).map(([name, part]) => `${term(name)} ${part.toFixed(2)}`);
  const why = signals.join(" · ") || (hit.layer === "profile" ? t("Always shown to the assistant") : hit.score.toFixed(2));
  return h("li", { class: "stack tight" }, h("span", {}, tag(term(hit.layer)), " ", hit.slot ? `${slot(hit.slot)}: ${hit.value}` : hit.text), quiet(why));
}
