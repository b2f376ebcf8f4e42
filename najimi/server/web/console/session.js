// Who is signed in, and how they like the page.

const SIGNED_IN = "najimi.operator";

export const signedIn = () => JSON.parse(sessionStorage.getItem(SIGNED_IN) ?? localStorage.getItem(SIGNED_IN));

export function signIn(operator, remember) {
  (remember ? localStorage : sessionStorage).setItem(SIGNED_IN, JSON.stringify(operator));
}

export function signOut() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(SIGNED_IN);
}

export const headersFor = ({ key, name }) => ({
  authorization: `Bearer ${key.replace(/[^ -~]/g, "?")}`,
  "x-najimi-operator": encodeURIComponent(name),
});

export const language = () => localStorage.getItem("najimi.language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export const theme = () =>
  localStorage.getItem("najimi.theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

export const prefer = (what, value) => localStorage.setItem(`najimi.${what}`, value);
