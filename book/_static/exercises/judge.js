// The verdicts of the answer boxes. This follows numbers.py and choices.py in kernel_lib/exercises/_judges,
// which write each exercise's table of rules.
kl.judge = (() => {
  "use strict";
  const { typed, replies } = kl;
  const UNREADABLE = "could not read that";

  const verdict = (heading, message = "") => ({
    status: ["correct", "not attempted"].includes(heading) ? heading : "wrong",
    heading,
    message,
  });

  const value = (terms, values) =>
    terms.reduce((sum, [c, factors]) => sum + c * factors.reduce((p, i) => p * values[i], 1), 0);

  const halfUnit = (x, digits) => (x && digits ? 0.5 * 10 ** (Math.floor(Math.log10(Math.abs(x))) + 1 - digits) : 0);

  function holds(condition, values, digits) {
    const { terms, op, target } = condition;
    const excess = value(terms, values) - target;
    if (op !== "==") return { "<": excess < 0, "<=": excess <= 0, ">": excess > 0, ">=": excess >= 0 }[op];
    const slack = target === 0 ? 1e-6 : 1e-9 * Math.abs(target);
    const used = terms.flatMap(([, factors]) => factors.map((i) => values[i]));
    if (digits === 2 && used.some((x) => Math.abs(x - x.toPrecision(digits)) > 1e-12 * Math.abs(x)))
      return holds(condition, values, digits + 1);
    if (used.length === 1) {
      const small = Number.isInteger(target) && Math.abs(target) < 100;
      return Math.abs(excess) <= halfUnit(target, digits === 2 && small ? 3 : digits) + slack;
    }
    const sizes = terms.map(([c, factors]) => [Math.abs(c), factors]);
    const widened = values.map((x) => Math.abs(x) + halfUnit(x, digits));
    const rounding = value(sizes, widened) - value(sizes, values.map(Math.abs));
    return Math.abs(excess) <= Math.min(rounding, 2 * 10 ** (1 - digits) * (Math.abs(target) || 1)) + slack;
  }

  function read({ units }, entry) {
    const text = typed.tidy(entry);
    const tree = typed.parse(units ? text.replace(new RegExp(`(${units})$`), "") : text);
    const [number, shown] = [typed.value(tree), typed.asText(tree)];
    const isPlain = new RegExp(`^-?${kl.grammar.number}$`).test(shown) && shown.length < 18;
    return [number, isPlain ? "" : `${shown} = ${typed.figures(number, 6)}`];
  }

  // The heading and the message.
  function applyRules(table, values) {
    const complete = values.length === table.names.length;
    const off = table.names.filter((_, i) => complete && table.parts[i] && !holds(table.parts[i], values, table.rules[0].digits));
    const again = off.length > 0 && off.length < values.length ? `Look again at ${off.join(", ")}.` : "";
    const near = complete && table.near.length && table.near.every((c) => holds(c, values, 0));
    const rule = table.rules.find(({ size, when, digits }) => size === values.length && when.every((c) => holds(c, values, digits)));
    if (rule && !rule.reply) return ["correct", ""];
    if (rule) return [near ? "nearly" : "wrong", rule.reply === replies.close ? `${rule.reply} ${again}`.trim() : rule.reply];
    if (!complete) return [UNREADABLE, table.count];
    if (table.report) {
      const [name, terms] = table.report;
      return ["wrong", `Your answer gives ${name} = ${typed.figures(value(terms, values), 3)}.`];
    }
    return ["wrong", again ? `Partly right. ${again}` : replies.unknown];
  }

  function place({ labels }, entry, at) {
    const label = typed.tidy(entry).match(/^([^=≈:]*)[=≈:]/);
    return label && Object.hasOwn(labels, typed.key(label[1])) ? labels[typed.key(label[1])] : at;
  }

  function inOrder(table, entries, values) {
    const { names } = table;
    const places = entries.map((entry, at) => place(table, entry, at));
    const moved = places.slice(0, names.length).findIndex((place, at) => place !== at);
    if (moved < 0) return values;
    if (places.length === names.length && names.every((_, at) => places.includes(at))) {
      const ordered = names.map((_, at) => values[places.indexOf(at)]);
      if (applyRules(table, ordered)[0] === "correct") return ordered;
    }
    throw new typed.Unreadable(replies.order.replace("{}", names[places[moved]]).replace("{}", names[moved]));
  }

  function numbers(table, boxes) {
    const filled = boxes.map((text) => !new RegExp(kl.grammar.blank).test(text));
    let entries = boxes.filter((_, i) => filled[i]);
    if (!entries.length) return verdict("not attempted", "Type your answer, or open a hint.");
    // An empty box before a filled one would shift the numbers into the wrong places.
    if (filled.lastIndexOf(true) >= entries.length) return verdict(UNREADABLE, table.count);
    try {
      if (entries.length === 1) {
        entries = typed.split(entries[0]);
        if (new RegExp(kl.none).test(typed.tidy(entries[0]))) entries = [];
      }
      const found = entries.map((entry) => read(table, entry));
      const [heading, message] = applyRules(table, inOrder(table, entries, found.map(([number]) => number)));
      const shown = found.map(([, reading]) => reading).filter(Boolean).join("; ");
      return verdict(heading, `${message} ${shown && `Read as ${shown}.`}`.trim());
    } catch (error) {
      if (error instanceof typed.Unreadable) return verdict(UNREADABLE, error.message);
      throw error;
    }
  }

  function choices(table, chosen) {
    if (chosen.includes("")) return verdict("not attempted", "Make a choice in every row.");
    const [, reply] = table.rules.find(([pattern]) => pattern.every((wanted, i) => !wanted || wanted === chosen[i]));
    return reply ? verdict("wrong", reply) : verdict("correct");
  }

  return (table, answer) => (table.options ? choices : numbers)(table, answer);
})();
