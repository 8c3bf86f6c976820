// Saving a page's source, a notebook with the reader's answers in it, and the file of all answers.
(() => {
  "use strict";

  function save(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // A browser ignores a link's `download` on disk, so each source is also kept as a script.
  async function source(path) {
    await kl.loadScript(`_sources/${path}.js?v=${kl.sourcesStamp}`);
    // Away from the other notebooks, a link must lead back to the book.
    const inBook = (_, page, anchor = "") => `](<${new URL(`${page}.html${anchor}`, kl.root + path)}>)`;
    return kl.sources[path].replace(/\]\(([\w./-]+)\.(?:ipynb|md)(#[\w-]+)?\)/g, inBook);
  }

  // The code, or the boxes as a line of code, or both with the solved one last.
  function answerCell(stub) {
    const [checks, id] = stub.match(/exercises\.check\(\s*"([^"]+)".*/s);
    const [code, box] = [kl.store.get(`${id}:code`), kl.store.get(`${id}:box`)];
    const typed = box?.answer.filter((text) => text.trim()).map((text) => JSON.stringify(text)) ?? [];
    const line = typed.length && `exercises.check("${id}", ${typed.length > 1 ? `[${typed.join(", ")}]` : typed[0]})`;
    // The page checks code that has lost its last line, and so must the notebook.
    const lost = ["correct", "wrong"].includes(code?.verdict?.status) && !code.answer.includes("exercises.check");
    const parts = [code && code.answer.trimEnd() + (lost ? `\n\n\n${checks}` : ""), line].filter(Boolean);
    return (code?.verdict?.status === "correct" ? parts.reverse() : parts).join("\n\n");
  }

  // An editor has these names without asking, and a notebook may not.
  const IMPORTS = { math: "import math", np: "import numpy as np", sp: "import sympy as sp", exercises: "from kernel_lib import exercises" };

  function missingImports(answer, notebook, cell) {
    const earlier = notebook.cells.slice(0, notebook.cells.indexOf(cell)).filter((other) => other.cell_type === "code");
    const code = [...earlier.map((other) => [other.source].flat().join("")), answer].join("\n");
    const isMissing = (name) => answer.includes(`${name}.`) && !new RegExp(`\\bimport (\\([^)]*|.*)\\b${name}\\b`).test(code);
    return Object.keys(IMPORTS).filter(isMissing).map((name) => `${IMPORTS[name]}\n`).join("");
  }

  function withAnswers(text) {
    const notebook = JSON.parse(text);
    for (const cell of notebook.cells.filter((cell) => cell.metadata.tags?.includes("answer"))) {
      const answer = answerCell(cell.source.join(""));
      if (answer) Object.assign(cell, { source: missingImports(answer, notebook, cell) + answer, outputs: [], execution_count: null });
    }
    return `${JSON.stringify(notebook, null, 1)}\n`;
  }

  const onClick = (selector, act) =>
    kl.each(selector, (element) =>
      element.addEventListener("click", (event) => {
        event.preventDefault();
        act(element);
      }),
    );
  const pathOf = (link) => link.href.split("/_sources/").pop();
  const nameOf = (link) => link.href.split("/").pop();

  onClick("a.btn-download-source-button", async (link) => save(nameOf(link), await source(pathOf(link))));
  onClick("a.btn-download-answers-button", async (link) =>
    save(nameOf(link).replace(".ipynb", "-my-answers.ipynb"), withAnswers(await source(pathOf(link)))),
  );
  onClick(".kl-save-answers", () => save("kernel-methods-answers.json", kl.store.toFile()));
})();
