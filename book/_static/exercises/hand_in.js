// A notebook with the reader's answers in it, each of which is checked whatever happens in the others.
kl.withAnswers = (() => {
  "use strict";
  const { store } = kl;
  const asComment = (code) => code.replace(/^/gm, "# ");

  function boxLine(id) {
    const fields = store.get(`${id}:box`).answer.map((text) => (text.trim() ? JSON.stringify(text) : "..."));
    while (fields.at(-1) === "...") fields.pop();
    return `exercises.check("${id}", ${fields.length > 1 ? `[${fields.join(", ")}]` : fields[0]})`;
  }

  // The code of an exercise's cells, under the headings that keep_going.py looks for. The last is the answer.
  // The box has a cell of its own, which no fault in the editor's code can reach.
  function sources(stub) {
    const [checks, id] = stub.match(/exercises\.check\(\s*"([^"]+)".*/s);
    const code = store.isWork(`${id}:code`) && store.get(`${id}:code`);
    const line = store.isWork(`${id}:box`) && boxLine(id);
    const heading = `# Your answer to ${id}`;
    if (kl.standing.counting(id) === `${id}:box`) {
      const working = code && code.answer.trimEnd().replace(/^exercises\.check\(.*(\n[ \t)\]].*)*/gm, asComment);
      return [...(code ? [[`# Your working for ${id}`, working]] : []), [heading, line]];
    }
    if (!code) return [];
    // The page checks code that has lost its last line, and so must the notebook.
    const isLost = !/^[^#\n]*exercises\.check/m.test(code.answer) && code.verdict?.heading !== "not attempted";
    const earlier = line ? `. Earlier, in the box: ${store.get(`${id}:box`).answer.join("; ")}` : "";
    return [[heading + earlier, code.answer.trimEnd() + (isLost ? `\n\n\n${checks}` : "")]];
  }

  // An editor has these names without asking, and a notebook may not.
  const IMPORTS = { math: "import math", np: "import numpy as np", sp: "import sympy as sp", exercises: "from kernel_lib import exercises" };

  function missingImports(code, earlier) {
    const isMissing = (name) => code.includes(`${name}.`) && !new RegExp(`\\bimport (\\([^)]*|.*)\\b${name}\\b`).test(`${earlier}\n${code}`);
    return Object.keys(IMPORTS).filter(isMissing).map((name) => IMPORTS[name]);
  }

  const codeCell = (id, source, metadata) => ({ cell_type: "code", execution_count: null, id, metadata, outputs: [], source });

  return (text) => {
    const notebook = JSON.parse(text);
    let [earlier, hasBegun] = ["", false];
    notebook.cells = notebook.cells.flatMap((cell) => {
      if (cell.cell_type !== "code") return [cell];
      const own = cell.metadata.tags?.includes("answer") ? sources(cell.source.join("")) : [];
      const cells = own.map(([heading, code], i) => {
        const source = [heading, ...missingImports(code, earlier), code].join("\n");
        return i === own.length - 1 ? { ...cell, source } : codeCell(`${cell.id}-working`, source, {});
      });
      if (!own.length) {
        cells.push(cell);
        earlier += `\n${cell.source.join("")}`;
      } else if (!hasBegun) {
        cells.unshift(codeCell("keep-going", kl.keepGoing, { jupyter: { source_hidden: true } }));
        hasBegun = true;
      }
      // Run All goes on past a cell with this tag. The book's own cells need it too, since some use an answer.
      if (hasBegun) for (const { metadata } of cells) metadata.tags = [...(metadata.tags ?? []), "raises-exception"];
      return cells;
    });
    return `${JSON.stringify(notebook, null, 1)}\n`;
  };
})();
