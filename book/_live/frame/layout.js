// The parts of a live figure, in the order of the page. live.css gives them their look.
import { element } from "./dom.js";
import { Plot } from "./plot.js";

const POINTER = matchMedia("(pointer: coarse)").matches
  ? "Tap to add a point or to choose one, and drag to move it."
  : "Click to add a point, drag to move it, and double-click to remove it.";
const KEYS = "N and P choose the next and previous point, arrows move it, Delete removes it, and Enter adds one.";

/**
 * @param {string} name @param {import("../figure.js").Figure} figure
 * @param {HTMLElement[]} controls @param {HTMLElement[]} buttons
 */
export function layOut(name, figure, controls, buttons) {
  const [plot, ...sides] = Array.from({ length: 1 + (figure.sides ?? 0) }, () => new Plot());
  const surface = element(
    "div",
    { className: "kl-surface", tabIndex: 0, role: "application", ariaLabel: `${figure.title}: your points` },
    plot.canvas,
  );
  surface.setAttribute("aria-describedby", `live-${name}-keys live-${name}-result`);
  const notice = element("p", { className: "kl-notice", role: "alert" });
  const result = element("p", { id: `live-${name}-result`, role: "status" });
  const point = element("p", { className: "kl-point", role: "status" });
  const said = element("div", { className: "kl-said" }, result, point);
  const copy = element("div", { className: "kl-copy" });
  const root = element(
    "div",
    { className: "kl-live mathjax_ignore" },
    element("div", { className: "kl-how" }, element("p", {}, POINTER), element("p", { id: `live-${name}-keys` }, KEYS)),
    element("div", { className: "kl-plots" }, surface, ...sides.map((side) => element("div", {}, side.canvas))),
    notice,
    element("div", { className: "kl-settings" }, ...controls),
    said,
    element("div", { className: "kl-actions" }, ...buttons),
    copy,
  );
  // The theme would take the arrow keys to turn the page.
  root.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  return { root, surface, plot, sides, notice, said, result, point, copy };
}

/** Copy the text and show it, since a browser may refuse. @param {HTMLElement} place @param {string} text */
export async function copyAndShow(place, text) {
  const [status, shown] = [element("p", { role: "status" }), element("pre", { tabIndex: 0 }, text)];
  place.replaceChildren(status, shown);
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = "Copied:";
  } catch {
    status.textContent = "This browser will not copy it for you. It is selected, so copy it yourself:";
    getSelection()?.selectAllChildren(shown);
  }
}
