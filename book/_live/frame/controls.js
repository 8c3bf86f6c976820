// The control for each kind of setting.
import { button, element, write } from "./dom.js";
import { figures } from "./words.js";

/** @import { Control } from "../figure.js" */
/** @typedef {{element: HTMLElement, show(value: number | string): void}} Shown */
/** @typedef {(value: number | string) => void} OnChange */

let groups = 0;

/** @param {Control} control @param {OnChange} onChange @returns {Shown} */
export function controlFor(control, onChange) {
  if (control.kind === "slider") return slider(control.label, control.stops, onChange);
  if (control.kind === "choice") return choice(control.label, control.options, onChange);
  return steps(control.label, onChange);
}

/** @param {string} label @param {number[]} stops @param {OnChange} onChange @returns {Shown} */
function slider(label, stops, onChange) {
  const input = element("input", { type: "range", max: `${stops.length - 1}`, ariaLabel: label });
  const reading = element("span", { ariaHidden: "true" });
  input.oninput = () => onChange(stops[input.valueAsNumber]);
  return {
    element: element("label", { className: "kl-dial" }, reading, input),
    show(value) {
      const text = `${label} = ${figures(Number(value))}`;
      if (text === input.ariaValueText) return;
      // An address may give a value between two stops.
      input.valueAsNumber = stops.findIndex((stop) => stop >= Number(value));
      input.ariaValueText = text;
      write(reading, text);
    },
  };
}

/** @param {string} label @param {string[]} options @param {OnChange} onChange @returns {Shown} */
export function choice(label, options, onChange) {
  const name = `kl-choice-${groups++}`;
  const radios = options.map((value) =>
    element("input", { type: "radio", name, value, onchange: () => onChange(value) }),
  );
  const labelled = radios.map((radio) => element("label", {}, radio, radio.value));
  return {
    element: element("div", { role: "radiogroup", ariaLabel: label }, element("b", {}, label), ...labelled),
    show(value) {
      for (const radio of radios) radio.checked = radio.value === value;
    },
  };
}

/** @param {string} label @param {OnChange} onChange @returns {Shown} */
function steps(label, onChange) {
  let count = 0;
  const buttons = [
    button("To the start", () => onChange(0)),
    button(`One ${label}`, () => onChange(count === Infinity ? 1 : count + 1)),
    button("To the end", () => onChange(Infinity)),
  ];
  return {
    element: element("div", { className: "kl-steps" }, ...buttons),
    show(value) {
      count = Number(value);
    },
  };
}
