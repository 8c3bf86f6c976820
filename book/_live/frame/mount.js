// Bring a <figure class="live"> to life. What it shows depends on its set-up alone.
import { fromQuery, toQuery } from "./address.js";
import { choice, controlFor } from "./controls.js";
import { button, write } from "./dom.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { copyAndShow, layOut } from "./layout.js";
import { INK } from "./palette.js";
import { asPython } from "./python.js";
import { handleCount, MOST_POINTS, pointInWords, snapped, solved } from "./scene.js";

/** @import { Figure, SetUp } from "../figure.js" */

const CLASSES = ["circles", "triangles"];

/** @param {Record<string, Figure>} figures by their names */
export function mountAll(figures) {
  for (const host of document.querySelectorAll("figure.live")) {
    const { figure: name = "", start = "" } = /** @type {HTMLElement} */ (host).dataset;
    mount(host, name, figures[name], fromQuery(new URLSearchParams(start), figures[name], { rows: [], settings: {} }));
  }
}

/** @param {Element} host @param {string} name @param {Figure} figure @param {SetUp} start */
function mount(host, name, figure, start) {
  const handles = handleCount(figure);
  let setUp = start;
  let answer = solved(figure, setUp);
  let chosen = -1;
  let newClass = figure.columns === "x1 x2 y" ? [1] : [];
  let isDragging = false;
  let [addressTimer, wordsTimer] = [0, 0];

  const controls = figure.controls.map((control) =>
    controlFor(control, (value) => change({ ...setUp, settings: { ...setUp.settings, [control.name]: value } })),
  );
  const classChoice = choice("New points", CLASSES, (value) => {
    newClass = [value === CLASSES[0] ? -1 : 1];
  });
  classChoice.show(CLASSES[1]);
  const page = layOut(
    name,
    figure,
    [...controls, ...newClass.map(() => classChoice)].map((control) => control.element),
    [
      button("Remove point", remove),
      button("Clear", () => change({ ...setUp, rows: setUp.rows.slice(0, handles) }, -1)),
      button("Reset", () => change(start, -1)),
      button("Copy as Python", () =>
        answer.scene?.X.length
          ? copyAndShow(page.copy, asPython(figure, answer.scene))
          : write(page.notice, "There is no fit to copy yet."),
      ),
      button("Copy link", () => copyAndShow(page.copy, address())),
    ],
  );

  function address() {
    const search = setUp === start ? "" : toQuery(name, figure, setUp);
    return Object.assign(new URL(location.href), { search, hash: host.id }).href;
  }

  /** @param {SetUp} next */
  function change(next, at = chosen) {
    [setUp, answer] = [next, solved(figure, next)];
    page.copy.replaceChildren();
    choose(at);
    // So that a reload keeps the points. Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", address()), 200);
  }

  /** @param {number} at */
  function choose(at) {
    chosen = at;
    write(page.notice, "");
    show();
  }

  /** @param {number[]} place */
  function add(place) {
    if (setUp.rows.length - handles === MOST_POINTS)
      write(page.notice, `A figure holds at most ${MOST_POINTS} points. Remove one, or go on in Python.`);
    else change({ ...setUp, rows: [...setUp.rows, snapped(figure, [...place, ...newClass])] }, setUp.rows.length);
  }

  /** @param {number[]} place */
  function move(place) {
    const rows = setUp.rows.map((row, at) => (at === chosen ? snapped(figure, [...place, ...row.slice(2)]) : row));
    change({ ...setUp, rows });
  }

  function remove() {
    if (chosen < handles) write(page.notice, "First click or tap the data point that is to go.");
    else change({ ...setUp, rows: setUp.rows.filter((_, at) => at !== chosen) }, -1);
  }

  function say() {
    wordsTimer = 0;
    write(page.result, answer.words);
    write(page.point, chosen < 0 ? "" : pointInWords(figure, setUp, answer.scene, chosen));
    page.said.style.minHeight = `${page.said.offsetHeight}px`; // or the buttons would jump about
  }

  function show() {
    const [{ plot, sides }, { scene }, { rows, settings }] = [page, answer, setUp];
    for (const [at, control] of controls.entries()) control.show(settings[figure.controls[at].name]);
    // New words cost the browser as much as the picture costs us, so a drag gets them only now and then.
    if (!isDragging) say();
    else if (!wordsTimer) wordsTimer = setTimeout(say, 150);

    for (const each of [plot, ...sides]) each.clear();
    plot.open(figure.view);
    if (scene) figure.draw(Object.assign(scene, { chosen: chosen - handles }), plot, ...sides);
    else {
      const points = rows.slice(handles);
      const classes = points.map((row) => row[2]);
      plot.points(points, classes);
    }
    plot.mark("cross", rows.slice(0, handles), { colour: INK });
    if (chosen >= 0) plot.chosen(rows[chosen]);
  }

  /** A screen reader waits for the end of a drag. @param {boolean} isBusy */
  function busy(isBusy) {
    isDragging = isBusy;
    say();
    page.result.ariaBusy = page.point.ariaBusy = String(isBusy);
  }

  const editor = { rows: () => setUp.rows, chosen: () => chosen, choose, add, move, remove, busy };
  listenToPointer(page.surface, page.plot, editor);
  listenToKeys(page.surface, figure, editor);
  host.prepend(page.root);
  new ResizeObserver(() => {
    page.said.style.minHeight = "";
    if (page.surface.offsetWidth) show();
  }).observe(page.surface);

  const query = new URLSearchParams(location.search);
  if (query.get("live") !== name) return;
  if (!location.hash) host.scrollIntoView(); // the link has lost its end
  try {
    change(fromQuery(query, figure, start));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    write(page.notice, `This link could not be used: ${error.message}. Here are the book’s own points.`);
  }
}
