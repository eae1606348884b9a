// The legal choices that the server offers, as buttons and as lit hexes.

import { call } from "./api.js";
import { button, goodIcon } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./types.js").Menu} Menu */
/** @typedef {import("./types.js").Option} Option */
/** @typedef {import("./types.js").Step} Step */

/** @type {Menu} */
export const NO_MENU = { options: [], trail: [] };

let isSending = false;
let wasChoice = false; // the last single click

// The second half of a double click would land on the next menu, and play another step.
addEventListener(
  "click",
  (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.detail < 2) wasChoice = target.matches(".lit, .menu *, .planned *");
    else if (wasChoice) event.stopPropagation();
  },
  { capture: true },
);

/** @param {Option} option */
function content({ card, good, text, note, group }) {
  if (!card)
    return [good && !group.includes(good) && goodIcon(good, false), text, note && h("small", {}, ` ${note}`)];
  const figures = card.id === "special" ? "special" : `speed ${card.speed}`;
  return [
    h("b", {}, card.id === "special" ? "★" : card.id),
    h("small", {}, figures),
    h("small", {}, `#${card.order} ${"◆".repeat(card.diamonds)}`),
  ];
}

/** @param {Option} option */
function description({ label, card, note }) {
  return [label, card && `speed ${card.speed}, order ${card.order}, diamonds ${card.diamonds}`, note]
    .filter(Boolean)
    .join(", ");
}

/** @type {(board: Board, menu: Menu, picks: string[], send: (picks: string[]) => Promise<unknown>) => import("./dom.js").Tag} */
export function menuView(board, { options, trail }, picks, send) {
  /** @param {string[]} next */
  async function sendOnce(next) {
    if (isSending) return;
    isSending = true;
    board.mark("reach", []);
    await send(next).finally(() => {
      isSending = false;
    });
  }

  /** @param {Option} option */
  function optionView(option) {
    const point = () => board.mark("reach", option.hex ? [option.hex] : option.reach);
    const leave = () => board.mark("reach", []);
    return button(content(option), () => sendOnce([...picks, option.label]), {
      class: option.card
        ? `card ${option.reach.length || !option.note ? "" : "forfeits"}`
        : option.hex === option.text && "hex",
      "aria-label": description(option),
      title: option.card && description(option),
      onpointerenter: point,
      onfocus: point,
      onpointerleave: leave,
      onblur: leave,
    });
  }

  board.mark(
    "lit",
    options.flatMap((option) => option.hex ?? []),
  );
  board.onPick = (name) => {
    const option = options.find((each) => each.hex === name);
    return option && sendOnce([...picks, option.label]);
  };
  const groups = [...new Set(options.map((option) => option.group))].map((group) => {
    const own = options.filter((option) => option.group === group);
    const icon = own[0].good && group.includes(own[0].good) && goodIcon(own[0].good, false);
    const notes = own.filter((option) => option.card && option.note);
    const cardNotes = [...new Set(notes.map((option) => option.note))].map((note) => {
      const cards = notes.filter((option) => option.note === note).map((option) => option.text);
      return h("p.note", {}, `${cards.join(", ")}: ${note}.`);
    });
    return h("div", {}, h("h2", {}, icon, group), h("div.row", {}, own.map(optionView)), cardNotes);
  });
  const back = button("Back", () => sendOnce(picks.slice(0, -1)), { class: "quiet" });
  return h(
    "div.menu",
    {},
    groups,
    picks.length > 0 && h("p.trail", {}, h("span", {}, trail.join(" · ").replace("Action ", "")), back),
  );
}

/** @param {Board} board */
export function clearMenu(board) {
  board.mark("lit", []);
  board.onPick = () => null;
}

/**
 * Steps that are entered by clicks. They outlive a reload.
 * @template {import("./types.js").Entered} Answer
 */
export class Entry {
  /** @type {Answer?} */
  answer = null;

  /**
   * @param {string} method
   * @param {object} params
   * @param {(answer: Answer) => unknown} onChange
   */
  constructor(method, params, onChange) {
    this.method = method;
    this.params = params;
    this.onChange = onChange;
    this.key = JSON.stringify([method, params]);
  }

  /** Stored steps that no longer fit, since the position was edited, are dropped. */
  async resume() {
    const steps = JSON.parse(sessionStorage.getItem(this.key) ?? "[]");
    await this.go(steps).catch((error) =>
      steps.length && error.name !== "AbortError" ? this.go([]) : Promise.reject(error),
    );
  }

  /** @type {(steps: Step[], picks?: string[]) => Promise<void>} */
  async go(steps, picks = []) {
    /** @type {Answer} */
    const answer = await call(this.method, { ...this.params, steps, picks });
    this.answer = answer;
    sessionStorage.setItem(this.key, JSON.stringify(answer.steps));
    this.onChange(answer);
  }

  /** @param {Board} board */
  menu(board) {
    const { menu, picks, steps } = this.answer ?? { menu: NO_MENU, picks: [], steps: [] };
    return menuView(board, menu, picks, (next) => this.go(steps, next));
  }

  buttons() {
    const steps = this.answer?.steps ?? [];
    const disabled = !steps.length;
    return [
      button("Undo", () => this.go(steps.slice(0, -1)), { disabled }),
      button("Start again", () => this.go([]), { disabled }),
    ];
  }
}
