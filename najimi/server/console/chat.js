import { call, events, request } from "./api.js";
import { button, card, fill, h, list, quiet, tag } from "./dom.js";
import { t } from "./words.js";

const LAYERS = ["short_term", "profile", "episodic", "transcript", "procedural", "knowledge"];
const talks = new Map();

export const forgetTalk = (user) => talks.delete(user);

export function chat(user, refresh) {
  if (!talks.has(user)) talks.set(user, { thread: `console-${Date.now().toString(36)}`, log: h("div", { class: "log", role: "log", tabindex: 0 }) });
  const talk = talks.get(user);
  talk.view = h("div", { class: "stack" });
  const input = h("input", { required: true, autofocus: true, maxlength: 8000, autocomplete: "off", placeholder: t("Write as the customer"), "aria-label": t("Message") });
  const send = h("button", { class: "primary" }, t("Send"));
  const onsubmit = async () => {
    const text = input.value;
    [input.value, send.disabled] = ["", true];
    try {
      await say(user, talk, text);
    } catch (error) {
      input.value ||= text;
      throw error;
    } finally {
      send.disabled = false;
    }
    await awaitVerdict(user, talk, talk.turn);
  };
  showTurn(talk);
  return h("div", { class: "columns" },
    h("section", { class: "card talk" },
      h("div", { class: "row" }, h("h2", {}, user), button("New thread", () => forgetTalk(user) && refresh(), "plain")),
      talk.log, h("form", { onsubmit }, input, send)),
    talk.view);
}

async function say(user, talk, text) {
  const reply = h("p", { class: "bubble" });
  talk.log.append(h("p", { class: "bubble theirs" }, text), reply);
  try {
    for await (const [name, data] of events(await request("chat", { user, text, thread: talk.thread, stream: true }))) {
      if (name === "error") throw new Error(data);
      if (name === "text") reply.append(data);
      else talk.turn = data;
      talk.log.scrollTop = talk.log.scrollHeight;
    }
  } finally {
    if (!reply.textContent) reply.remove();
  }
  showTurn(talk);
}

async function awaitVerdict(user, talk, turn) {
  try {
    do turn.verdict = await call("verdict", { user, message_id: turn.id, wait: 30 });
    while (turn.verdict.outcome === "pending");
  } catch (error) {
    if (error.status !== 404) throw error;
    turn.verdict = { outcome: "discarded", reason: error.message, changes: [] };
  }
  showTurn(talk);
}

function showTurn({ turn, view }) {
  if (!turn) return fill(view, h("p", { class: "empty" }, t("Send a message to see what is recalled and judged.")));
  const { step, verdict = { outcome: "pending", changes: [] } } = turn;
  const figure = (value, word) => h("div", {}, h("b", {}, value), quiet(t(word)));
  fill(view,
    h("div", { class: "card figures" }, figure(`${turn.seconds.toFixed(1)} s`, "to reply"),
      figure(turn.tokens[0], "tokens in"), figure(turn.tokens[1], "tokens out")),
    card("Verdict", h("p", {}, tag(t(verdict.outcome), verdict.outcome), verdict.reason),
      verdict.changes.map((change) => h("div", {}, tag(t(change.action)), change.slot && `${change.slot}: `, change.value,
        h("blockquote", {}, change.quote)))),
    card("Reading", reading(turn.reading ?? {})),
    card("Workflow", turn.workflow || turn.action
      ? [h("p", {}, turn.workflow && tag(`${turn.workflow} ${step.version ?? ""}`), turn.action && tag(t(turn.action.status), "pending"),
          step.waiting_for ? `${t("Waiting for")} ${step.waiting_for}` : step.outcome), step.grounds?.map((it) => quiet(it))]
      : quiet(t("None"))),
    card("Recalled", list(LAYERS.flatMap((layer) => turn.recalled.filter((hit) => hit.layer === layer).map(recalled)))));
}

function reading({ commands = [], refused = [], shortlist = {}, by = "code" }) {
  const scores = Object.entries(shortlist).map(([name, score]) => `${name} ${score.toFixed(2)}`);
  return [
    commands.map((it) => h("div", {}, tag(it.do), it.detail ? `${it.detail}: ${it.value}` : it.workflow,
      it.quote && h("blockquote", {}, it.quote))),
    refused.map((reason) => h("div", {}, tag(t("refused"), "failed"), reason)),
    quiet([t(`read by ${by}`), ...scores].join(" · ")),
  ];
}

function recalled(hit) {
  const signals = Object.entries(hit.signals).map(([name, part]) => `${t(name)} ${part.toFixed(2)}`);
  const why = signals.join(" · ") || (hit.layer === "profile" ? t("Always in the core") : `${t("score")} ${hit.score.toFixed(2)}`);
  return h("li", {}, tag(t(hit.layer)), hit.slot ? `${hit.slot}: ${hit.value}` : hit.text, quiet(why));
}
