// Builds the page from descriptions. Text only ever becomes text nodes.

/** @typedef {Record<string, any>} Props Attributes, `on...` handlers, `value`, `checked` and `style`. */
/** @typedef {{tag: string, props: Props, children: Child[]}} Tag */
/** @typedef {Tag | Element | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG_TAGS = new Set(["svg", "g", "path", "use"]);

/** @type {WeakMap<Node, Props>} */
const drawn = new WeakMap();

/** @type {(selector: string, props?: Props, ...children: Child[]) => Tag} */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children };
}

/**
 * Updates elements in place, so that a live search takes away neither a click nor the focus.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function render(parent, ...children) {
  const flat = flatten(children);
  flat.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = update(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > flat.length) parent.lastChild?.remove();
}

/** @type {(children: Children) => Exclude<Child, Children>[]} */
function flatten(children) {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : [child]));
}

/** @type {(old: Node | undefined, child: Exclude<Child, Children>) => Node} */
function update(old, child) {
  if (child instanceof Element) return child;
  if (child === null || typeof child !== "object") {
    const text = typeof child === "string" || typeof child === "number" ? String(child) : "";
    return old instanceof Text && old.data === text ? old : new Text(text);
  }
  const { tag, props, children } = child;
  const fits = old instanceof Element && old.localName === tag && drawn.has(old);
  const element = fits && drawn.get(old)?.key === props.key ? old : create(tag);
  const before = drawn.get(element) ?? {};
  drawn.set(element, props);
  render(element, children); // first, since a list's value needs its options
  for (const key of Object.keys({ ...before, ...props })) assign(element, key, props[key], before[key]);
  return element;
}

/** @param {string} tag */
export function create(tag) {
  return SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
}

/** @type {(element: any, key: string, value: any, before: any) => void} */
function assign(element, key, value, before) {
  if (key === "value") {
    const isTyping = element === document.activeElement && element.localName === "input";
    if (!isTyping || value !== before) element.value = value ?? "";
  } else if (key === "checked" || key.startsWith("on")) {
    element[key] = value ?? null;
  } else if (key === "style") {
    for (const name in { ...before, ...value }) element.style.setProperty(name, value?.[name] ?? "");
  } else if (key !== "key" && value !== before) {
    const isWord = key.startsWith("aria-") && typeof value === "boolean";
    if (isWord || (value !== false && value != null))
      element.setAttribute(key, isWord || value !== true ? value : "");
    else element.removeAttribute(key);
  }
}

/**
 * Renders a view. If that removes or disables the control that had the focus, the next choice gets it.
 * @type {(root: HTMLElement, ...children: Child[]) => void}
 */
export function renderView(root, ...children) {
  const focused = document.activeElement;
  const hadFocus = root.contains(focused);
  render(root, children);
  if (hadFocus && (!root.contains(focused) || focused?.matches(":disabled"))) {
    const next = root.querySelector(".menu button") ?? root.querySelector("[data-status]");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}
