// The server's state, as far as the screen shows it. A screen calls `read` while it is drawn. What
// it reads is asked for again every few seconds, and what it no longer reads is dropped.

import { call } from "../shared/api.js";
import { headersFor, signedIn, signOut } from "./session.js";

const LIVE = 2;
export const SLOW = 10;

const readings = new Map();
const deeds = new Map();
const scraps = new Map();
let draw;
let isDrawDue = false;

export function start(drawPage) {
  draw = drawPage;
  setInterval(poll, 250);
  redraw();
}

export function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    for (const it of readings.values()) it.isShown = false;
    draw();
    for (const [name, it] of readings) if (!it.isShown) readings.delete(name);
  });
}

export const headers = () => headersFor(signedIn());

export async function ask(path, body, { key, seconds } = {}) {
  try {
    return await call(`v1/${path}`, body, { ...headers(), ...(key && { "idempotency-key": key }) }, seconds);
  } catch (error) {
    if (error.status === 401) leave();
    throw error;
  }
}

/** Gives { data, error, isStale }. With `as`, the last answer stays while a changed request is out. */
export function read(path, body, { every = LIVE, as } = {}) {
  const request = JSON.stringify([path, body]);
  const it = readings.get(as ?? request) ?? { asked: 0 };
  readings.set(as ?? request, Object.assign(it, { path, body, every, isShown: true }));
  if (it.request !== request) load(Object.assign(it, { request, isStale: true }));
  return it;
}

async function load(it) {
  const number = ++it.asked;
  it.dueAt = Infinity;
  const outcome = await ask(it.path, it.body, { seconds: 30 }).then(
    (data) => ({ data, error: null, isStale: false }),
    (error) => ({ error }),
  );
  if (number !== it.asked) return;
  Object.assign(it, outcome, { dueAt: Date.now() + (outcome.error ? LIVE : it.every) * 1000 });
  redraw();
}

function poll() {
  for (const it of readings.values()) {
    const isWatched = !document.hidden || it.path === "desk/counts";
    if (isWatched && Date.now() >= it.dueAt) load(it);
  }
}

export const reload = () => Promise.all([...readings.values()].map(load));

/** Runs one named piece of work at a time. `deed(name)` tells whether it is busy, or why it failed. */
export async function act(name, work) {
  if (deed(name).isBusy) return;
  deeds.set(name, { isBusy: true });
  redraw();
  const outcome = await work().then((result) => ({ result }), (error) => ({ error }));
  if (signedIn()) await reload();
  deeds.set(name, outcome);
  redraw();
  if (outcome.error && outcome.error.status === undefined) throw outcome.error;
}

export const deed = (name) => deeds.get(name) ?? {};

export function dropOutcomes() {
  for (const [name, it] of deeds) if (!it.isBusy) deeds.delete(name);
}

/** What has been typed and not sent. It outlives the screen, and never reaches the disk. */
export function scrap(user, name, make = () => ({ text: "" })) {
  if (!scraps.has(user)) scraps.set(user, new Map());
  const own = scraps.get(user);
  if (!own.has(name)) own.set(name, make());
  return own.get(name);
}

export const dropScraps = (user) => scraps.delete(user);

export function leave() {
  signOut();
  scraps.clear();
  redraw();
}
