// Elements. Strings only ever become text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/**
 * Unchanged text is left alone, or a screen reader would say it again. The line keeps its one text
 * node, since a new node makes the theme search and restyle the page.
 * @param {Element} line @param {string} text
 */
export function write(line, text) {
  const node = line.firstChild ?? line.appendChild(new Text());
  if (node.nodeValue !== text) node.nodeValue = text;
}
