// The board: the server's drawing, under a layer of hexes that take clicks and keys.

import { about } from "./api.js";
import { button } from "./controls.js";
import { create, h, render } from "./dom.js";

/** @typedef {import("./types.js").Hex} Hex */
/** @typedef {import("./types.js").Picture} Picture */
/** @typedef {"lit" | "reach" | "fault" | "chosen" | "mover"} Mark */

const HEX_WIDTH = 68;
const SMALLEST_ON_A_PHONE = 42; // pixels across a hex
const LEAST_DRAG = 12; // pixels; less is a click
const ARROWS = /** @type {Record<string, number[]>} */ ({
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
});

export class Board {
  element = document.createElement("div");
  /** @type {(name: string) => unknown} */
  onPick = () => null;

  #art = create("g");
  #layer = create("g");
  #caption = document.createElement("p");
  /** @type {Picture} */
  #picture = { parts: [], box: [0, 0, 1, 1], hexes: [] };
  /** @type {Map<string, Element>} */
  #shapes = new Map();
  /** @type {Partial<Record<Mark | "cursor", string[]>>} */
  #marks = {};
  #zoom = 0; // until the board has a size
  #dragged = 0; // pixels, since the button went down
  #aimX = 0; // the column that the up and down keys keep to

  constructor() {
    this.element.className = "board";
    this.#art.setAttribute("class", "art");
    this.#art.setAttribute("font-family", about.font);
    this.#caption.setAttribute("aria-live", "polite");
    new ResizeObserver(() => this.#zoom || this.#fit()).observe(this.element);
  }

  /** @param {Picture} picture */
  show(picture) {
    const old = this.#picture;
    if (picture === old) return;
    this.#picture = picture;
    this.#draw(picture.parts, old.parts);
    const isSame =
      picture.hexes.length === old.hexes.length &&
      picture.hexes.every((hex, n) => hex.name === old.hexes[n].name);
    if (!isSame) this.#layHexes();
    this.#render();
    this.#describe(this.#marks.cursor?.[0]);
  }

  /** @type {(mark: Mark | "cursor", names: string[]) => void} */
  mark(mark, names) {
    const before = this.#marks[mark] ?? [];
    for (const name of before) this.#shapes.get(name)?.classList.remove(mark);
    for (const name of names) this.#shapes.get(name)?.classList.add(mark);
    this.#marks[mark] = names;
    if (["lit", "mover"].includes(mark) && String(names) !== String(before)) this.#scrollTo(names);
  }

  /**
   * Replaces only the elements that differ, since laying out all the text again takes most of a click's time.
   * @type {(parts: string[], before: string[]) => void}
   */
  #draw(parts, before) {
    const wanted = new Set(parts);
    const kept = new Map();
    [...this.#art.children].forEach((element, index) => {
      if (wanted.has(before[index]) && !kept.has(before[index])) kept.set(before[index], element);
      else element.remove();
    });
    let next = this.#art.firstElementChild;
    const parser = create("g");
    for (const part of parts) {
      if (!kept.has(part)) parser.innerHTML = part; // the server has escaped every name
      const element = kept.get(part) ?? parser.firstElementChild;
      kept.delete(part);
      if (element === next) next = element.nextElementSibling;
      else this.#art.insertBefore(element, next);
    }
  }

  #layHexes() {
    this.#shapes.clear();
    for (const { name, x, y, outside } of this.#picture.hexes) {
      const shape = create("path");
      shape.setAttribute("d", `M${x} ${y - 40}l34 20v40l-34 20-34-20v-40z`);
      shape.setAttribute(outside ? "data-outside" : "data-hex", name);
      shape.addEventListener("click", () => this.#dragged < LEAST_DRAG && this.#pick(name));
      shape.addEventListener("pointerenter", () => this.#describe(name));
      for (const [mark, names] of Object.entries(this.#marks))
        shape.classList.toggle(mark, names.includes(name));
      this.#shapes.set(name, shape);
    }
    this.#layer.replaceChildren(...this.#shapes.values());
  }

  #render() {
    const size = `${100 * (this.#zoom || 1)}%`;
    const props = { viewBox: this.#picture.box.join(" "), "aria-hidden": true };
    const layers = [h("svg", props, this.#art), h("svg", props, this.#layer)];
    const keys = {
      tabindex: 0,
      role: "application",
      "aria-label": "Board. The arrow keys move between hexes, and Enter picks one.",
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
      onpointerdown: () => {
        this.#dragged = 0;
      },
      onpointermove: (/** @type {PointerEvent} */ event) => this.#drag(event),
    };
    render(
      this.element,
      h("div.window", keys, h("div", { style: { width: size, height: size } }, layers)),
      h(
        "div.below",
        {},
        this.#caption,
        button("−", () => this.#zoomTo(this.#zoom / 1.4), { "aria-label": "Zoom out" }),
        button("+", () => this.#zoomTo(this.#zoom * 1.4), { "aria-label": "Zoom in" }),
      ),
    );
  }

  get #window() {
    return /** @type {HTMLElement} */ (this.element.firstElementChild);
  }

  #fit() {
    if (!this.#window?.clientWidth) return;
    const [, , width, height] = this.#picture.box;
    const across = HEX_WIDTH * Math.min(this.#window.clientWidth / width, this.#window.clientHeight / height);
    this.#zoomTo(matchMedia("(width < 760px)").matches ? SMALLEST_ON_A_PHONE / across : 1);
  }

  /** @param {number} zoom */
  #zoomTo(zoom) {
    this.#zoom = Math.min(6, Math.max(1, zoom));
    this.#render();
    const names = [this.#marks.cursor, this.#marks.lit, this.#marks.mover].find((names) => names?.length);
    this.#scrollTo(names ?? [...this.#shapes.keys()]);
  }

  /** @param {string[]} names */
  #scrollTo(names) {
    const boxes =
      this.#zoom > 1 ? names.flatMap((name) => this.#shapes.get(name)?.getBoundingClientRect() ?? []) : [];
    if (!boxes.length) return;
    const frame = this.#window.getBoundingClientRect();
    /** @type {(low: "left" | "top", high: "right" | "bottom") => number} */
    const offset = (low, high) =>
      (Math.min(...boxes.map((box) => box[low])) +
        Math.max(...boxes.map((box) => box[high])) -
        frame[low] -
        frame[high]) /
      2;
    this.#window.scrollBy(offset("left", "right"), offset("top", "bottom"));
  }

  /** @param {string} [name] */
  #find(name) {
    return this.#picture.hexes.find((hex) => hex.name === name);
  }

  /** @param {string} [name] */
  #describe(name) {
    const hex = this.#find(name);
    const words = hex && [
      !hex.outside && hex.name,
      hex.about,
      this.#marks.lit?.includes(hex.name) && "can be picked",
    ];
    this.#caption.textContent = words?.filter(Boolean).join(" · ") ?? "";
  }

  /** @param {string} name */
  #pick(name) {
    this.mark("cursor", [name]);
    this.#aimX = this.#find(name)?.x ?? 0;
    this.#describe(name);
    return this.onPick(name);
  }

  /**
   * A finger scrolls by itself, and a mouse does not.
   * @param {PointerEvent} event
   */
  #drag({ pointerType, buttons, movementX, movementY }) {
    if (pointerType !== "mouse" || !buttons || this.#zoom === 1) return;
    this.#dragged += Math.hypot(movementX, movementY);
    this.#window.scrollBy(-movementX, -movementY);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { hexes } = this.#picture;
    const here = this.#find(this.#marks.cursor?.[0]);
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (here && !arrow) return this.#pick(here.name);
    let next = this.#find(this.#marks.lit?.[0] ?? this.#marks.mover?.[0]) ?? hexes[0];
    if (here) {
      const [right, down] = arrow;
      const ahead = hexes.filter((hex) =>
        down ? (hex.y - here.y) * down > 0 : hex.y === here.y && (hex.x - here.x) * right > 0,
      );
      /** @param {Hex} hex */
      const distance = (hex) =>
        100 * Math.abs(hex.y - here.y) + Math.abs(hex.x - (down ? this.#aimX : here.x));
      next = ahead.sort((one, other) => distance(one) - distance(other))[0] ?? here;
    }
    if (!here || arrow[0]) this.#aimX = next.x;
    this.mark("cursor", [next.name]);
    this.#describe(next.name);
    this.#scrollTo([next.name]);
  }
}
