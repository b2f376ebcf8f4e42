// Everything on the page is built here, from nodes and text. No string is ever read as markup.
import { t } from "./words.js";

export function h(tag, properties = {}, ...children) {
  const svg = ["svg", "polyline"].includes(tag);
  const node = document.createElementNS(`http://www.w3.org/${svg ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), reporting(value));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function reporting(work) {
  return async (event) => {
    const notice = document.getElementById("notice");
    if (event?.type === "submit") event.preventDefault();
    notice.hidden = true;
    try {
      await work(event);
    } catch (error) {
      notice.textContent = error.message;
      notice.hidden = false;
    }
  };
}

export const button = (word, onclick, kind = "") =>
  h("button", { type: "button", class: kind, onclick }, t(word));
export const card = (word, ...body) =>
  h("section", { class: "card", "aria-label": t(word) }, h("h2", {}, t(word)), body);
export const list = (items) =>
  items.length ? h("ul", {}, items) : h("p", { class: "quiet" }, t("Nothing here."));
export const tag = (text, kind = "") => h("span", { class: `tag ${kind}` }, text);
export const quiet = (...text) => h("div", { class: "quiet" }, text);
export const day = (time) =>
  new Date(time).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium" });

// Resolves to whether the operator went ahead.
export function dialog(word, body, goAhead) {
  return new Promise((resolve) => {
    const form = h("form", { onsubmit: () => box.close("yes") }, h("h2", {}, t(word)), body,
      h("div", { class: "actions" }, button(goAhead ? "Cancel" : "Close", () => box.close()),
        goAhead && h("button", { class: "primary" }, t(goAhead))));
    const box = h("dialog", { "aria-label": t(word) }, form);
    box.addEventListener("close", () => { box.remove(); resolve(box.returnValue === "yes"); });
    document.body.append(box);
    box.showModal();
  });
}
