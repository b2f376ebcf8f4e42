// The screen on which a customer sees what is remembered of them, and erases it.

import { h } from "../shared/dom.js";
import { slotName } from "../shared/slots.js";

export class MemoryScreen {
  #items;
  #doomed = null;
  #hasErased = false;

  /** `ask(path, body)` calls the server for this customer, and `attempt(work)` shows a failure. */
  constructor({ ask, attempt, words, language, isKnown }) {
    Object.assign(this, { ask, attempt, words, language, isKnown });
    attempt(() => this.#load());
  }

  async #load() {
    const every = async (path) => (this.isKnown ? (await this.ask(path, { limit: 1000 })).items : []);
    const [facts, cases] = await Promise.all([every("memory/facts"), every("memory/cases")]);
    this.#items = [
      ...facts.map((it) => ({ id: it.id, label: it.slot && slotName(it.slot, this.language), text: it.slot ? it.value : it.text })),
      ...cases.map((it) => ({ id: it.id, label: this.words.problem, text: it.problem })),
    ];
  }

  view() {
    const { words } = this;
    if (this.#doomed) return this.#confirmation(this.#doomed);
    if (!this.#items) return h("div", { class: "page" }, words.loading);
    const line = (it) => h("li", { key: it.id }, h("span", {}, it.label && h("small", {}, it.label), it.text),
      this.#button(words.forget, () => this.#offer("memory/purge", { ids: [it.id] }), "", `${words.forget}: ${it.text}`));
    return h("div", { key: "list", class: "page", tabindex: -1, oncreate: (it) => it.focus() },
      h("h3", {}, words.memory), this.#hasErased && h("p", { role: "status" }, words.erased),
      this.#items.length ? h("ul", {}, this.#items.map(line)) : h("p", {}, words.nothing),
      h("small", {}, words.alsoKept), this.isKnown && this.#button(words.eraseAll, () => this.#offer("memory/erase", {}), "danger"));
  }

  async #offer(path, scope, hasChanged = false) {
    this.#doomed = { path, scope, hasChanged, shown: await this.ask(path, { ...scope, preview: true }) };
  }

  async #erase({ path, scope, shown }) {
    try {
      await this.ask(path, { ...scope, plan: shown.plan });
    } catch (error) {
      if (error.code === "changed") return this.#offer(path, scope, true);
      throw error;
    }
    await this.#load();
    [this.#doomed, this.#hasErased] = [null, true];
  }

  #confirmation(doomed) {
    const { words } = this;
    const { path, scope, shown, hasChanged } = doomed;
    const texts = [...new Set(shown.preview.map((it) => it.text))];
    const offered = (it) => h("li", { key: it.id }, h("span", {}, it.text),
      this.#button(words.forgetToo, () => this.#offer(path, { ids: [...scope.ids, it.id] }), "", `${words.forgetToo}: ${it.text}`));
    return h("div", { key: `confirm ${scope.ids}`, class: "page", tabindex: -1, oncreate: (it) => it.focus() },
      hasChanged && h("p", { role: "alert" }, words.changed),
      h("p", {}, scope.ids ? words.wouldGo : words.allWouldGo), scope.ids && h("ul", {}, texts.map((it) => h("li", {}, it))),
      shown.similar.length > 0 && [h("p", {}, words.wouldStay), h("ul", {}, shown.similar.map(offered))],
      h("div", { class: "buttons" }, this.#button(words.erase, () => this.#erase(doomed), "danger"), this.#button(words.cancel, () => (this.#doomed = null))));
  }

  #button(text, work, kind = "", label = null) {
    return h("button", { class: kind, "aria-label": label, onclick: () => this.attempt(work) }, text);
  }
}
