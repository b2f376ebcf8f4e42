// The URL says what is on screen: #/inbox?user=u_001&thread=web&dialog=erase

export function place() {
  const [screen, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  return { ...Object.fromEntries(new URLSearchParams(query)), screen: screen || "inbox" };
}

export function href(screen, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value));
  return `#/${screen}${query.size ? `?${query}` : ""}`;
}

/** The same place, with some parameters changed. */
export function here(changes) {
  const { screen, ...params } = place();
  return href(screen, { ...params, ...changes });
}

export const go = (to) => location.assign(to);

/** Without a step in the history, as for each letter of a search. */
export const stay = (changes) => location.replace(here(changes));
