// Arithmetic as students type it. This follows kernel_lib/exercises/_judges/typed.py,
// which writes kl.grammar.
// What the reader types is parsed, and never run.
kl.typed = (() => {
  "use strict";
  const { grammar } = kl;
  const { replies } = grammar;

  class Unreadable extends Error {}
  const unreadable = (reply) => {
    throw new Unreadable(reply);
  };
  const refuse = (reply) => unreadable(`${reply} ${replies.forms}`);
  const refuseName = (word) => unreadable(`${replies.unknown.replace("{}", () => word)} ${replies.names}`);

  const rewrite = (text, rules) =>
    rules.reduce((text, [from, to]) => text.replace(new RegExp(from, "gu"), to.replaceAll("\\", "$")), text);

  function tidy(text) {
    if ([...text].length > grammar.longest) unreadable(replies.long);
    text = rewrite(text, grammar.before).normalize("NFKC").toLowerCase();
    return rewrite(text, grammar.after).replace(/^ +| +$/g, "");
  }

  const key = (name) => rewrite(tidy(name), grammar.labels);

  function split(text) {
    if ([...text].length > grammar.longest) unreadable(replies.long);
    let depth = 0;
    const depths = text.split("").map((c) => (depth += "([{".includes(c) - ")]}".includes(c)));
    const outer = text.match(/(^|=) *[([]/);
    let [start, end] = outer ? [outer.index + outer[0].length, text.replace(/[ .]+$/, "").length - 1] : [0, 0];
    if (!(start < end && Math.min(...depths.slice(start, end)) > 0 && ")]".includes(text[end])))
      [start, end] = [0, text.length];
    let marks = [...depths.keys()].filter((i) => ",;".includes(text[i]) && start <= i && i < end && depths[i] === +(start > 0));
    const plain = marks.filter((i) => !/^[0-9],[0-9]$/.test(text.slice(i - 1, i + 2)));
    marks = plain.length ? plain : start || marks.length > 1 || text.includes(".") ? marks : [];
    return marks.length ? [start - 1, ...marks].map((i, at) => text.slice(i + 1, marks[at] ?? end)) : [text];
  }

  function tokenise(text) {
    const constants = Object.keys(grammar.constants);
    const names = [...constants, ...Object.keys(grammar.functions)].sort((a, b) => b.length - a.length);
    const all = (pattern, text) => text.match(new RegExp(`${grammar.number}|${pattern}`, "gu")) ?? [];
    return all("[a-z][a-z0-9_]*|[^ ]", text).flatMap((word) => {
      const parts = all(`${names.join("|")}|[-+*/^()!%,]`, word);
      if (parts.join("") !== word) refuseName(word);
      return parts;
    });
  }

  function parse(text) {
    const tokens = [...tokenise(tidy(text).replace(new RegExp(grammar.label), "")), "="];
    let depth = 0;
    const take = (...wanted) => (wanted.includes(tokens[0]) ? tokens.shift() : "");
    const expect = (wanted) => take(wanted) || (take(",") ? unreadable(replies.comma) : refuse(replies.unfinished));

    function nested(read) {
      if (++depth > grammar.deepest) unreadable(replies.long);
      const tree = read();
      depth--;
      return tree;
    }

    function sum() {
      let tree = product();
      for (let sign; (sign = take("+", "-")); ) tree = [sign, tree, product()];
      return tree;
    }

    function product() {
      let [tree, sign] = [signed(), ""];
      for (;;) {
        if (/^[a-z0-9.(]/.test(tokens[0])) {
          if (/^[0-9.]/.test(tokens[0])) refuse(replies.gap);
          if (sign === "/") unreadable(replies.ambiguous);
        } else if (!(sign = take("*", "/"))) return tree;
        tree = [sign || "*", tree, signed()];
      }
    }

    function signed() {
      const sign = take("+", "-");
      if (sign) return sign === "-" ? ["minus", nested(signed)] : nested(signed);
      let tree = atom();
      for (let mark; (mark = take("!", "%")); ) tree = mark === "!" ? ["factorial", tree] : ["/", tree, ["number", "100"]];
      return take("^") ? ["^", tree, nested(signed)] : tree;
    }

    function atom() {
      if (/^[0-9.]/.test(tokens[0])) return ["number", tokens.shift().replaceAll(" ", "")];
      if (Object.hasOwn(grammar.constants, tokens[0])) return ["name", tokens.shift()];
      if (!Object.hasOwn(grammar.functions, tokens[0])) {
        expect("(");
        const tree = nested(sum);
        expect(")");
        return tree;
      }
      const word = tokens.shift();
      const name = grammar.functions[word];
      if (name !== "C" && name !== "/") return [name, nested(atom)];
      if (word === "c" && tokens[0] !== "(") refuseName("C");
      expect("(");
      const first = nested(sum);
      if (!take(",")) expect(")") && expect("(");
      const second = nested(sum);
      expect(")");
      return [name, first, second];
    }

    const tree = sum();
    expect("=");
    return tree;
  }

  const whole = (x, most) => Number.isInteger(x) && x >= 0 && x <= most;
  // n(n − 1)⋯(n − k + 1), exactly.
  const falling = (n, k) => (k ? BigInt(n) * falling(n - 1, k - 1) : 1n);
  const operations = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "^": Math.pow,
    minus: (a) => -a,
    sqrt: Math.sqrt,
    exp: Math.exp,
    ln: Math.log,
    abs: Math.abs,
    factorial: (n) => (whole(n, 170) ? Number(falling(n, n)) : NaN),
    C: (n, k) => (whole(n, 1000) && whole(k, 1000) ? Number(falling(n, k) / falling(k, k)) : NaN),
  };

  function value([kind, ...parts]) {
    const result =
      kind === "number" ? Number(parts[0]) : kind === "name" ? grammar.constants[parts[0]] : operations[kind](...parts.map(value));
    return Number.isFinite(result) ? result : unreadable(replies.undefined);
  }

  function asText([kind, ...parts], least = 0) {
    if (kind === "number" || kind === "name") return parts[0];
    const binding = grammar.binding[kind];
    if (!binding) return `${kind}(${parts.map((part) => asText(part)).join(", ")})`;
    const left = kind === "^" || ["/^", "*/"].includes(kind + parts[0][0]) ? 5 : 2;
    const text =
      kind === "minus" ? `-${asText(parts[0], 3)}`
      : binding === 1 ? `${asText(parts[0], 1)} ${kind} ${asText(parts[1], 3)}`
      : `${asText(parts[0], left)}${kind}${asText(parts[1], binding + 1)}`;
    return binding < least ? `(${text})` : text;
  }

  function figures(x, digits) {
    x = Number((x * (1 + 1e-13)).toExponential(digits - 1));
    return x && !(Math.abs(x) >= 1e-4 && Math.abs(x) < 1e9) ? x.toExponential() : String(x);
  }

  return { Unreadable, tidy, key, split, parse, value, asText, figures };
})();
