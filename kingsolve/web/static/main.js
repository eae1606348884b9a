// Shows the view that the address names, and the messages of all views.

import { showAnalysis } from "./analyse.js";
import { about, call, leaveView, Refusal } from "./api.js";
import { h, render } from "./dom.js";
import { showDrafts, showEditor } from "./edit.js";
import { showGame } from "./game.js";
import { showGames } from "./games.js";
import { showPuzzle } from "./puzzle.js";
import { showPuzzles } from "./puzzles.js";
import { showReview } from "./review.js";

/** @type {[RegExp, string, (root: HTMLElement, ...parts: string[]) => Promise<void>][]} */
const ROUTES = [
  [/^#\/puzzles$/, "Puzzles", showPuzzles],
  [/^#\/puzzles\/(\w+)$/, "Puzzles", showPuzzle],
  [/^#\/play(?:\/new\/(\w+))?$/, "Play", showGames],
  [/^#\/play\/(\w+)$/, "Play", showGame],
  [/^#\/review\/(\w+)$/, "Play", showReview],
  [/^#\/edit$/, "Edit", showDrafts],
  [/^#\/edit\/(\w+)\/(position|map|edition)$/, "Edit", showEditor],
  [/^(?:#\/analyse\/(\w+))?/, "Analyse", showAnalysis],
];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));

/** @param {string} [text] */
function say(text) {
  render(message, text && [h("p", {}, text), h("button", { type: "button", onclick: () => say() }, "Close")]);
}

async function route() {
  leaveView();
  say();
  const [pattern, name, show] = ROUTES.find(([pattern]) => pattern.test(location.hash)) ?? ROUTES[0];
  const root = document.createElement("div");
  main.replaceChildren(root);
  scrollTo(0, 0);
  document.title = `${name} · kingsolve`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.setAttribute("aria-current", link.textContent === name ? "page" : "false");
  }
  await show(root, ...(location.hash.match(pattern) ?? []).slice(1));
}

async function start() {
  Object.assign(about, await call("about"));
  /** @type {Element} */ (document.getElementById("symbols")).innerHTML = about.symbols;
  addEventListener("hashchange", route);
  await route();
}

addEventListener("unhandledrejection", (event) => {
  const isRefusal = event.reason instanceof Refusal;
  if (isRefusal) say(event.reason.message);
  if (isRefusal || event.reason?.name === "AbortError") event.preventDefault();
});
for (const type of ["pointerdown", "keydown", "change"]) main.addEventListener(type, () => say());
addEventListener("pagehide", leaveView);
addEventListener("pageshow", (event) => event.persisted && route());
start();
