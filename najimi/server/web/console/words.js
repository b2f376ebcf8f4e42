import { JAPANESE } from "./japanese.js";
import { language } from "./session.js";

/** The English words are their own key. `{name}` takes a value. */
export function t(words, values = {}) {
  const translated = language() === "ja" && Object.hasOwn(JAPANESE, words) ? JAPANESE[words] : words;
  return translated.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/** One of the server's own terms, such as a status. */
export const term = (name) => t(name.replaceAll("_", " "));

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
  if (error.code === "changed") return t("What would go has changed, so nothing was removed. Look again.");
  if (error.code === "secret") return t("A password, code or card number cannot be sent here. Send it another way.");
  if (error.code === "model") return t("The model is not answering. Nothing was changed.");
  if (error.status === 0) return t("The server cannot be reached. It is safe to try again.");
  if (error.status === 401) return t("That key is not valid.");
  if (error.status === 429) return t("Too many requests. Wait a moment, and try again.");
  if (error.status >= 500) return t("The server could not do that just now. It is safe to try again.");
  return `${t("That was refused.")} ${error.message}`;
}
