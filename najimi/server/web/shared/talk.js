// A thread as its customer sees it: the server's lines, and the two things that the server lacks.
// Those are the turn that is under way, and private turns, which are written nowhere.

import { chat, newKey } from "./api.js";

export class Talk {
  #sending = null;
  #failed = null;
  #private = [];
  #life = null;

  get isBusy() {
    return this.#sending !== null;
  }

  /** `reload` gives the thread afresh. The same text after a failure is the same message. */
  async say(body, headers, { redraw, reload }) {
    const id = this.#failed?.text === body.text ? this.#failed.id : newKey();
    const sending = (this.#sending = this.#failed = { id, text: body.text, reply: "", life: this.#life });
    redraw();
    try {
      const turn = await chat(body, { ...headers, "idempotency-key": id }, (piece) => {
        sending.reply += piece;
        redraw();
      });
      this.#failed = null;
      const thread = await reload();
      if (thread) this.#keepIfPrivate(turn, thread);
      return turn;
    } finally {
      this.#sending = null;
      redraw();
    }
  }

  lines(thread) {
    if (thread) this.#notice(thread.life);
    const lines = [...(thread?.lines ?? []), ...this.#private].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    if (!this.#sending) return lines;
    const { id, text, reply } = this.#sending;
    const underWay = [{ id, by: "customer", text }];
    if (!thread?.holder) underWay.push({ id: `${id}:reply`, by: "assistant", text: reply });
    return [...lines, ...underWay.filter((it) => !lines.some((line) => line.id === it.id))];
  }

  #notice(life) {
    if (this.#life && life !== this.#life) this.#private = [];
    this.#life = life;
  }

  #keepIfPrivate(turn, thread) {
    const purged = this.#sending.life && this.#sending.life !== thread.life;
    this.#notice(thread.life);
    if (thread.lines.some((it) => it.id === turn.id)) return;
    const at = thread.lines.at(-1)?.at ?? new Date(0).toISOString();
    // A request to forget may repeat what was to be forgotten.
    if (!purged) this.#private.push({ id: turn.id, by: "customer", text: turn.said, at, isPrivate: true });
    if (turn.reply) this.#private.push({ id: `${turn.id}:reply`, by: "assistant", text: turn.reply, at, isPrivate: true });
  }
}
