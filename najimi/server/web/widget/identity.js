// Whom the widget speaks for: the customer whom the shop has signed in, or else a visitor.

import { call, newKey } from "../shared/api.js";

const VISITOR = "najimi.visitor";
const FIRST_THREAD = "web";

function claimsOf(token) {
  const bytes = Uint8Array.from(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes));
}

export class Identity {
  // A customer's token is never stored: the shop gives it on each page, while they are signed in.
  #account = null;

  get isSignedIn() {
    return this.#account !== null;
  }

  get visitorToken() {
    const token = localStorage.getItem(VISITOR);
    return token && claimsOf(token).exp * 1000 > Date.now() ? token : null;
  }

  get #token() {
    return this.#account ?? this.visitorToken;
  }

  /** Null until a visitor has written something. */
  get user() {
    return this.#token && claimsOf(this.#token).sub;
  }

  get thread() {
    return localStorage.getItem("najimi.thread") ?? FIRST_THREAD;
  }

  get headers() {
    return { authorization: `Bearer ${this.#token}` };
  }

  async ensure() {
    if (this.#token) return;
    localStorage.setItem(VISITOR, (await call("widget/visitors", {})).token);
    this.moveTo(); // A name of its own, so that a merge never joins it to one of the account's.
  }

  signIn(token) {
    claimsOf(token);
    this.#account = token;
  }

  signOut() {
    this.#account = null;
    this.dropVisitor();
    localStorage.removeItem("najimi.thread");
  }

  dropVisitor() {
    localStorage.removeItem(VISITOR);
  }

  moveTo(thread = `${FIRST_THREAD}-${newKey().slice(0, 6)}`) {
    localStorage.setItem("najimi.thread", thread);
  }
}
