import { call, every } from "./api.js";
import { forgetTalk } from "./chat.js";
import { button, card, day, dialog, fill, h, list, quiet, tag } from "./dom.js";
import { t } from "./words.js";

const DAY = 86400000;

export async function customer(user, refresh) {
  const ask = (method, more) => call(`memory/${method}`, { user, ...more });
  const whole = await ask("export").catch((error) => { if (error.status !== 400) throw error; });
  if (!whole) return h("p", { class: "empty" }, t("Nothing is on record for this customer."));
  const curves = await ask("fading");
  const facts = whole.facts.filter((fact) => !fact.doubt && fact.valid_from !== fact.valid_to);

  async function purge(word, method, scope) {
    const preview = await ask(method, { ...scope, preview: true });
    const doomed = list(preview.preview.slice(0, 20).map((hit) => h("li", {}, tag(t(hit.layer)), hit.text)));
    if (!(await dialog(word, [h("p", {}, t("This cannot be undone.")), counts(preview), doomed], word))) return;
    const receipt = await ask(method, scope);
    forgetTalk(user);
    await refresh();
    await dialog("Receipt", [quiet(`${receipt.customer} · ${receipt.at}`), counts(receipt), receipt.remaining.map((it) => h("p", {}, it))]);
  }

  async function correct(fact) {
    const input = h("input", { value: fact.value, required: true });
    if (await dialog("Correct", h("label", {}, t("What it should have said"), input), "Save")) {
      await ask("correct", { fact_id: fact.id, text: input.value }).then(refresh);
    }
  }

  async function source(fact) {
    const why = await ask("why", { fact_id: fact.id });
    await dialog("Source", [list(why.evidence.map(({ source, message, verdict }) => h("li", {},
      quiet([day(source.at), t(source.origin), source.thread].filter(Boolean).join(" · ")),
      source.quote && h("blockquote", {}, source.quote), message && h("p", {}, message.text),
      verdict && h("p", {}, tag(t(verdict.outcome), verdict.outcome), verdict.reason)))),
      why.replaced.map((old) => h("p", {}, tag(t("replaced")), old.text))]);
  }

  function download() {
    const href = URL.createObjectURL(new Blob([JSON.stringify(whole)], { type: "application/json" }));
    h("a", { href, download: "najimi-export.json" }).click();
    URL.revokeObjectURL(href);
  }

  const entry = (at, id, body, ...actions) => ({ at: Date.parse(at), node: h("li", { class: "entry" },
    h("div", {}, quiet(day(at)), body, h("div", { class: "actions" }, actions,
      button("Forget", () => purge("Forget", "purge", { ids: [id] }), "plain danger"))), curve(curves[id])) });
  const timeline = [
    ...facts.map((fact) => entry(fact.valid_from, fact.id,
      h("p", { class: fact.valid_to && "ended" }, tag(fact.slot ?? t("fact")), fact.text, fact.valid_to && ` (→ ${day(fact.valid_to)})`),
      button("Source", () => source(fact), "plain"), button("Correct", () => correct(fact), "plain"),
      button(fact.pinned ? "Unpin" : "Pin", () => ask("pin", { fact_id: fact.id, pinned: !fact.pinned }).then(refresh), "plain"))),
    ...whole.episodes.map((episode) => entry(episode.at, episode.id,
      [h("p", {}, tag(`${episode.topic}: ${episode.outcome}`, "pending"), episode.text), episode.grounds.map((it) => quiet(it))])),
  ].sort((a, b) => b.at - a.at);

  return [
    h("div", { class: "row" }, h("h2", { class: "title" }, user),
      h("div", { class: "actions" }, button("Export", download), button("Erase", () => purge("Erase", "erase"), "danger"))),
    h("div", { class: "columns reversed" }, await profile(user, facts), card("Timeline", list(timeline.map((it) => it.node)))),
  ];
}

async function profile(user, facts) {
  const first = facts.reduce((least, fact) => Math.min(least, Date.parse(fact.valid_from)), Date.now());
  const [date, slots] = [h("output"), h("div")];
  const slider = h("input", { type: "range", min: -Math.ceil((Date.now() - first) / DAY) - 1, max: 0, value: 0, oninput: () => draw() });
  async function draw() {
    const days = slider.value;
    const as_of = Number(days) ? new Date(Date.now() + days * DAY).toISOString() : null;
    const held = await every("memory/facts", { user, as_of });
    if (days !== slider.value) return;
    slider.ariaValueText = date.textContent = day(as_of ?? Date.now());
    fill(slots, list(held.filter((fact) => fact.slot).map((fact) =>
      h("li", { class: "row" }, h("div", {}, quiet(fact.slot), fact.value), quiet(`${Math.round(fact.confidence * 100)}%`)))));
  }
  await draw();
  return card("Profile", h("label", {}, h("span", {}, `${t("As of")} `, date), slider), slots);
}

function curve(strengths) {
  if (!strengths) return null;
  const points = strengths.map((value, at) => `${(at * 100) / (strengths.length - 1)},${30 - 28 * value}`);
  const words = strengths.at(-1) === 1 ? t("Does not fade") : `${Math.round(strengths[0] * 100)}% → ${Math.round(strengths.at(-1) * 100)}% ${t("in 2 years")}`;
  return h("figure", {}, h("svg", { viewBox: "0 0 100 32", "aria-hidden": "true" }, h("polyline", { points: points.join(" ") })),
    h("figcaption", { class: "quiet" }, words));
}

const counts = (receipt) =>
  h("p", {}, Object.entries(receipt.counts).filter(([, count]) => count).map(([layer, count]) => tag(`${t(layer)} ${count}`)));
