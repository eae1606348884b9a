// The small controls that the views share.

import { about } from "./api.js";
import { h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./dom.js").Props} Props */
/** @typedef {import("./dom.js").Tag} Tag */

/** @type {(content: Child, onclick: () => unknown, props?: Props) => Tag} */
export const button = (content, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, content);

/** @type {(text: string, href: string, props?: Props) => Tag} */
export const link = (text, href, props = {}) => h("a.button", { href, ...props }, text);

/** @type {(title: Child, ...children: Child[]) => Tag} */
export const panel = (title, ...children) => h("section.panel", {}, title && h("h2", {}, title), children);

/** @type {(...children: Child[]) => Tag} */
export const row = (...children) => h("div.row", {}, children);

/** @type {(text: Child, props?: Props) => Tag} */
export const status = (text, props = {}) =>
  h("p.status", { role: "status", tabindex: -1, "data-status": true, ...props }, text);

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(first: number, last: number) => number[]} */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** @type {(good: string, isNamed?: boolean) => Tag} */
export function goodIcon(good, isNamed = true) {
  const name = isNamed ? { role: "img", "aria-label": good } : { "aria-hidden": true };
  return h(
    "svg.icon",
    { viewBox: "-10 -10 20 20", ...name },
    h("use", { href: `#kingsolve-${good}`, fill: about.goods[good] }),
  );
}

/**
 * Buttons of which one is pressed.
 * @template T
 * @param {string} label
 * @param {readonly T[]} values
 * @param {unknown} current
 * @param {(value: T) => unknown} onPick
 * @param {(value: T) => Child} [content]
 */
export function choices(label, values, current, onPick, content = String) {
  const buttons = values.map((value) =>
    button(content(value), () => onPick(value), { "aria-pressed": value === current }),
  );
  return h("div.choices", { role: "group", "aria-label": label }, buttons);
}

/** @type {(label: string, ...control: Child[]) => Tag} */
export const field = (label, ...control) =>
  h("div.field", {}, h("span", { "aria-hidden": true }, label), control);

/** @type {(label: string, value: string, onChange: (text: string) => unknown, props?: Props) => Tag} */
export function textInput(label, value, onChange, props = {}) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => onChange(target.value.trim());
  return h("input", {
    type: "text",
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
    value,
    onchange,
    ...props,
  });
}

/**
 * An emptied or mistyped field goes back to its number.
 * @type {(label: string, value: number, onChange: (value: number) => unknown, props?: Props) => Tag}
 */
export function numberInput(label, value, onChange, props = {}) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    if (target.value !== "") return onChange(Number(target.value));
    target.value = String(value);
  };
  /** @param {{target: HTMLInputElement}} event */
  const onfocus = ({ target }) => target.select();
  return h("input", { type: "number", min: 0, "aria-label": label, value, onchange, onfocus, ...props });
}

/** @type {(label: string, options: string[][], value: string, onChange: (value: string) => unknown) => Tag} */
export function select(label, options, value, onChange) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => onChange(target.value);
  const items = options.map(([key, text = key]) => h("option", { value: key }, text));
  return h("select", { "aria-label": label, value, onchange }, items);
}

/** @type {(label: string, checked: boolean, onChange: (checked: boolean) => unknown) => Tag} */
export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange(!checked) });
  return h("label.check", {}, box, label);
}

/** @type {(left: Child, board: Element, right: Child) => Tag} */
export const columns = (left, board, right) =>
  h("div.columns", {}, h("div.middle", {}, board), h("div.right", {}, right), h("div.left", {}, left));

/** @type {(title: string, ...actions: Child[]) => Tag} */
export const heading = (title, ...actions) => h("div.heading", {}, h("h1", {}, title), row(actions));
