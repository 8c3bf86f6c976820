// Adding, moving, choosing and removing points: by mouse, by touch and by keyboard.
import { drag } from "d3-drag";
import { pointer, select } from "d3-selection";

/**
 * @typedef {object} Editor
 * @property {() => number[][]} rows
 * @property {() => number} chosen the chosen point's row, or −1
 * @property {(at: number) => void} choose
 * @property {(place: number[]) => void} add and choose it
 * @property {(place: number[]) => void} move the chosen point
 * @property {() => void} remove the chosen point
 * @property {(isBusy: boolean) => void} busy
 */

const REACH = { mouse: 11, finger: 16 }; // pixels from a point at which it can be picked up
const SLIP = 4; // pixels that a click may wander, and still be a click

/** @param {HTMLElement} surface @param {import("./plot.js").Plot} plot @param {Editor} editor */
export function listenToPointer(surface, plot, editor) {
  let reach = REACH.mouse;
  let wasAdded = false; // by the first click of what may become a double click

  /** The row of the nearest point in reach of these pixels, or −1. @param {number[]} pixels */
  function pointAt([left, top]) {
    const gaps = editor.rows().map(([across, up]) => Math.hypot(plot.x(across) - left, plot.y(up) - top));
    const least = Math.min(...gaps);
    return least <= reach ? gaps.lastIndexOf(least) : -1;
  }

  surface.onpointerdown = surface.onpointermove = (event) => {
    reach = event.pointerType === "touch" ? REACH.finger : REACH.mouse;
    surface.style.cursor = pointAt(pointer(event)) < 0 ? "" : "grab";
  };
  surface.onclick = (event) => {
    const [left, top] = pointer(event);
    const [[west, east], [south, north]] = [plot.x.range(), plot.y.range()];
    const isFree = pointAt([left, top]) < 0;
    if (event.detail < 2) wasAdded = isFree;
    if (!isFree) editor.choose(pointAt([left, top]));
    else if (west <= left && left <= east && north <= top && top <= south)
      editor.add([plot.x.invert(left), plot.y.invert(top)]);
    else editor.choose(-1);
    if (event.detail === 2 && !isFree && !wasAdded) editor.remove();
  };

  // A gesture with no subject is left to the browser, so a finger that starts off the points scrolls.
  const dragging = /** @type {import("d3-drag").DragBehavior<HTMLElement, unknown, unknown>} */ (drag())
    .container(surface)
    .clickDistance(SLIP)
    .subject(({ x, y, active }) => {
      const at = active ? -1 : pointAt([x, y]);
      return at < 0 ? null : { at, x: plot.x(editor.rows()[at][0]), y: plot.y(editor.rows()[at][1]) };
    })
    .on("start", ({ subject }) => {
      editor.busy(true);
      editor.choose(subject.at);
      surface.focus({ preventScroll: true });
    })
    .on("drag", ({ subject, x, y }) => {
      subject.isMoving ||= Math.hypot(x - subject.x, y - subject.y) > SLIP;
      if (subject.isMoving) editor.move([plot.x.invert(x), plot.y.invert(y)]);
    })
    .on("end", () => editor.busy(false));
  select(surface).call(dragging).style("touch-action", "manipulation");
}

/** @param {HTMLElement} surface @param {import("../figure.js").Figure} figure @param {Editor} editor */
export function listenToKeys(surface, { view, grid }, editor) {
  /** From the chosen point or the middle, in steps of about a hundredth of the view. @param {number[]} steps */
  const away = (...steps) =>
    [view.x, view.y].map(([low, high], axis) => {
      const from = editor.rows()[editor.chosen()]?.[axis] ?? (low + high) / 2;
      return from + steps[axis] * Math.max((high - low) / 100, grid[axis]);
    });
  /** @param {number} step */
  function next(step) {
    const n = editor.rows().length;
    if (n) editor.choose(editor.chosen() < 0 ? 0 : (editor.chosen() + step + n) % n);
  }

  // Not :focus-visible, which a browser may also set when a drag takes the focus.
  surface.onkeyup = () => surface.classList.add("kl-keyboard");
  for (const type of ["blur", "pointerdown"])
    surface.addEventListener(type, () => surface.classList.remove("kl-keyboard"));

  surface.onkeydown = (event) => {
    const far = event.shiftKey ? 5 : 1;
    /** @param {number} across @param {number} up */
    const nudge = (across, up) => (editor.chosen() < 0 ? next(1) : editor.move(away(far * across, far * up)));
    /** @type {Record<string, () => void>} */
    const actions = {
      arrowleft: () => nudge(-1, 0),
      arrowright: () => nudge(1, 0),
      arrowup: () => nudge(0, 1),
      arrowdown: () => nudge(0, -1),
      n: () => next(1),
      p: () => next(-1),
      enter: () => editor.add(away(3, 0)),
      delete: editor.remove,
      backspace: editor.remove,
      escape: () => editor.choose(-1),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}
