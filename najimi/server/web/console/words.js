import { slotName } from "../shared/slots.js";
import { JAPANESE } from "./japanese.js";
import { SENTENCES } from "./sentences.js";
import { language } from "./session.js";

/** The English words are their own key. `{name}` takes a value. */
export function t(words, values = {}) {
  const translated = language() === "ja" && Object.hasOwn(JAPANESE, words) ? JAPANESE[words] : words;
  return translated.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

// The server's terms that an operator would not use.
const PLAINLY = {
  states: "said", ends: "no longer true", voids: "never true", judge: "from a conversation", operator: "from the team", consolidation: "summed up",
  profile: "fact", episodic: "past request", transcript: "message", short_term: "chat summary", procedural: "guidance", knowledge: "article",
  turn_log: "record of look-ups", brief: "hand-over note", unanswered: "unanswered question", future: "not yet", insert: "added", update: "changed", delete: "ended",
  repeat: "said again", ask: "to be confirmed", stored: "remembered", discarded: "nothing to remember", running: "result unknown",
  reranker: "second look", standing: "kind", purged: "forgot", undid: "took back", invalidated: "marked as ended",
};

// What a customer's message was taken to mean.
const MEANINGS = {
  start: "asks for", set: "gives", rule_out: "rules out", correct: "corrects", confirm: "says yes", decline: "says no", unsure: "is unsure",
  another: "wants another", call_off: "calls it off", ask: "asks a question", person: "wants a person", or_person: "would take a person",
  unserved: "wants what no workflow does", nothing_to_keep: "nothing to remember",
  show: "asks what is remembered", forget: "asks to forget something", forget_last: "asks to forget that", forget_all: "asks to be forgotten",
  private: "asks not to keep this", off_record: "goes off the record",
};

const wordFor = (table, name) => t(Object.hasOwn(table, name) ? table[name] : name.replaceAll("_", " "));

/** One of the server's own terms, such as a status. */
export const term = (name) => wordFor(PLAINLY, name);
export const meaning = (verb) => wordFor(MEANINGS, verb);

/** Who did something, as the audit log has it. */
export const actor = (name) => name.replace(/\([^()]*\)$/, (kind) => t(kind));

const HOLDS = { quote: String.raw`"(?:[^"\\\p{Cc}]|\\["\\]|\\u00[\da-f]{2})*"`, date: String.raw`\d{4}-\d\d-\d\d`, number: "[\\d,]+", slot: '[^"]+?' };
const kindOf = (placeholder) => placeholder.replace(/\d$/, "");
const FRAMES = Object.entries(SENTENCES).map(([english, japanese]) => {
  const pattern = english.replace(/[.()]/g, "\\$&").replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${HOLDS[kindOf(name)] ?? ".*"})`);
  return [new RegExp(`^${pattern}$`, "u"), japanese];
});
const FILLINGS = {
  more: (text) => inJapanese(text.trim()),
  list: (text) => text.split(", ").map(inJapanese).join("、"),
  quote: (text) => `「${JSON.parse(text)}」`,
  date: (text) => calendarDay(text),
  slot: (text) => slotName({ hobby: "hobbies", device: "devices", need: "needs", "recurring issue": "recurring_issues" }[text] ?? text.replaceAll(" ", "_"), "ja"),
};

function inJapanese(line) {
  if (Object.hasOwn(JAPANESE, line)) return JAPANESE[line];
  for (const [pattern, japanese] of FRAMES) {
    const found = pattern.exec(line);
    if (found) return japanese.replace(/\{(\w+)\}/g, (_, name) => (FILLINGS[kindOf(name)] ?? String)(found.groups[name]));
  }
  return line;
}

/** A brief, a reason or a refusal in the operator's language. What it quotes stays as it was said. */
export const fromServer = (text) => (language() === "ja" ? text.split("\n").map(inJapanese).join("\n") : text);

const locale = () => (navigator.language.startsWith(language()) ? navigator.language : language());
const format = (at, options) => new Date(at).toLocaleString(locale(), options);

export const day = (at) => format(at, { dateStyle: "medium" });
export const time = (at) => format(at, { dateStyle: "medium", timeStyle: "short" });
export const clock = (at) => format(at, { timeStyle: "short" });
export const number = (value) => value.toLocaleString(locale());

/** A date with no time, which is the same day in every zone. */
export const calendarDay = (date) => day(`${date}T12:00`);

export function ago(at) {
  const minutes = Math.max(0, (Date.now() - Date.parse(at)) / 60000);
  const [size, unit] = [[1440, "day"], [60, "hour"], [1, "minute"]].find(([size]) => minutes >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat(locale(), { style: "short" }).format(-Math.floor(minutes / size), unit) : t("just now");
}

export function trouble(error) {
  if (error.code === "held") return t("Another operator has this thread.");
  if (error.code === "gone") return t("This has already been dealt with, or was withdrawn.");
  if (error.code === "changed") return t("What would go has changed, so nothing was removed. The new list is shown.");
  if (error.code === "secret") return t("A password, code or card number cannot be sent here. Send it another way.");
  if (error.code === "model") return t("The model is not answering. Nothing was changed.");
  if (error.status === 0) return t("The server cannot be reached. It is safe to try again.");
  if (error.status === 401) return t("That key is not valid.");
  if (error.status === 429) return t("Too many requests. Wait a moment, and try again.");
  if (error.status >= 500) return t("The server could not do that just now. It is safe to try again.");
  const why = fromServer(error.message);
  const isUntranslated = language() === "ja" && why === error.message;
  return `${t("That was refused.")} ${isUntranslated ? t("Check what you entered, and try again.") : why}`;
}
