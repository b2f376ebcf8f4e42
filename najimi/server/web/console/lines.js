// The messages of a thread.

import { followsItsEnd, h } from "../shared/dom.js";
import { withLinkedSources } from "../shared/sources.js";
import { here, place } from "./place.js";
import { fromServer, t, time } from "./words.js";

const AT_FIRST = 100;
const AT_MOST = 1000;

export const howMany = () => (place().whole ? AT_MOST : AT_FIRST);

function speaker({ by, name }) {
  if (by === "note") return name ? t("Note from {name}", { name }) : t("Note");
  return name ?? { customer: t("Customer"), assistant: t("Assistant"), operator: t("Support") }[by];
}

export function line(it) {
  const when = it.at && time(it.at);
  const text = it.by === "note" && !it.name ? fromServer(it.text) : it.text;
  return h("div", { key: `${it.by} ${it.id}`, class: `line ${it.by}` },
    h("div", { class: "quiet" }, [speaker(it), when].filter(Boolean).join(" · ")),
    h("p", { class: "bubble" }, text ? withLinkedSources({ ...it, text }) : "…"));
}

export function log(lines, hasEarlier) {
  return h("div", { class: "log", role: "log", tabindex: 0, "aria-label": t("Messages"), ...followsItsEnd },
    hasEarlier && !place().whole && h("a", { class: "small", href: here({ whole: 1 }) }, t("Show earlier messages")),
    lines.map(line));
}
