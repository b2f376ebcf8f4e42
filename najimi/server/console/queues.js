import { call, every } from "./api.js";
import { button, card, day, dialog, h, list, quiet, tag } from "./dom.js";
import { t } from "./words.js";

export async function queues(_, refresh) {
  const [approvals, lessons, failed] = await Promise.all(["approvals", "lessons", "verdicts/failed"].map((it) => every(it)));
  const act = (word, path, body, kind) => button(word, () => call(path, body).then(told).then(refresh), kind);
  const told = ({ reply }) => reply && dialog("Added to the customer's thread", h("blockquote", {}, reply));
  const item = (about, body, ...actions) => h("li", {}, quiet(about), body, h("div", { class: "actions" }, actions));
  const decide = (path, id) => [act("Approve", path, { id, approve: true }, "primary"), act("Reject", path, { id, approve: false })];

  return h("div", { class: "stack" },
    card("Approvals", list(approvals.map((action) => item(`${action.customer} · ${day(action.at)}`,
      [h("p", {}, tag(t(action.status), "pending"), action.description), action.tool && h("code", {}, `${action.tool} ${JSON.stringify(action.arguments)}`)],
      action.status === "needs_approval" ? decide("approvals/decide", action.id) : act("Mark as handled", "approvals/decide", { id: action.id, approve: true }))))),
    card("Lessons", list(lessons.filter((it) => it.status !== "rejected").map((lesson) => item(lesson.description,
      h("p", {}, tag(t(lesson.status), lesson.status === "approved" ? "stored" : "pending"), lesson.content, lesson.used > 0 && ` (${t("solved")} ${lesson.solved}/${lesson.used})`),
      decide("lessons/decide", lesson.id).slice(lesson.status === "approved"))))),
    card("Failed verdicts", list(failed.map(({ message, verdict }) => item(`${message.customer} · ${verdict.reason}`,
      h("blockquote", {}, message.text), act("Retry now", "verdicts/retry", { user: message.customer, message_id: message.source_id }))))));
}
