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
      this.#button(words.forget, () => this.#offer(it.id), "", `${words.forget}: ${it.text}`));
    return h("div", { key: "list", class: "page", tabindex: -1, oncreate: (it) => it.focus() },
      h("h3", {}, words.memory), this.#hasErased && h("p", { role: "status" }, words.erased),
      this.#items.length ? h("ul", {}, this.#items.map(line)) : h("p", {}, words.nothing),
      h("small", {}, words.alsoKept), this.isKnown && this.#button(words.eraseAll, () => (this.#doomed = { path: "memory/erase" }), "danger"));
  }

  async #offer(id) {
    const { preview } = await this.ask("memory/purge", { ids: [id], preview: true });
    this.#doomed = { path: "memory/purge", scope: { ids: [id] }, texts: [...new Set(preview.map((it) => it.text))] };
  }

  #confirmation({ path, scope, texts }) {
    const erase = async () => {
      await this.ask(path, scope);
      await this.#load();
      [this.#doomed, this.#hasErased] = [null, true];
    };
    return h("div", { key: "confirm", class: "page", tabindex: -1, oncreate: (it) => it.focus() },
      h("p", {}, texts ? this.words.wouldGo : this.words.allWouldGo), texts && h("ul", {}, texts.map((it) => h("li", {}, it))),
      h("div", { class: "buttons" }, this.#button(this.words.erase, erase, "danger"), this.#button(this.words.cancel, () => (this.#doomed = null))));
  }

  #button(text, work, kind = "", label = null) {
    return h("button", { class: kind, "aria-label": label, onclick: () => this.attempt(work) }, text);
  }
}
