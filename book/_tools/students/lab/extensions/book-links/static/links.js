// A JupyterLab extension that takes a link to its cell, and makes the checks' badges links.
// JupyterLab scrolls once, before a notebook is drawn, and so stops at its top or short of the cell.
(() => {
  "use strict";

  const FOLLOW = "rendermime:handle-local-link";
  const INPUT = ["wheel", "keydown", "pointerdown"];
  const SETTLED = 3000; // milliseconds without a move

  // Hold the cell at the top while those above it are drawn, or until the reader takes over.
  async function show(panel, isWanted) {
    await panel.revealed;
    const notebook = panel.content;
    const cell = notebook.widgets.find((cell) => isWanted(cell.model.sharedModel));
    if (!cell) return;
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    const reader = new AbortController();
    for (const kind of INPUT) addEventListener(kind, () => reader.abort(), { capture: true, signal: reader.signal });
    for (let moved = Date.now(); !reader.signal.aborted && Date.now() - moved < SETTLED; ) {
      const before = cell.node.getBoundingClientRect().top;
      cell.node.scrollIntoView();
      const isDrawing = panel.isVisible && notebook.widgets.some((other) => other.isPlaceholder());
      if (isDrawing || Math.abs(cell.node.getBoundingClientRect().top - before) > 1) moved = Date.now();
      await new Promise((resume) => setTimeout(resume, 100));
    }
    reader.abort();
  }

  function activate(app) {
    const open = (path) => app.commands.execute("docmanager:open", { path });

    app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
      const place = id === FOLLOW && args.id?.match(/^#cell-id=(.+)/);
      if (!place) return;
      await result;
      show(await open(args.path), (cell) => cell.getId() === place[1]);
    });

    document.head.append(Object.assign(document.createElement("style"), { textContent: ".kl-id { cursor: pointer }" }));
    addEventListener("click", async ({ target }) => {
      const name = target.closest?.(".kl-id")?.textContent;
      if (!name) return;
      const [page, text] = /^S\d+$/.test(name) ? ["slips", `# ${name}. `] : ["claims", `id="${name}"`];
      show(await open(`appendix/${page}.ipynb`), (cell) => cell.getSource().includes(text));
    });
  }

  // What JupyterLab's own build would wrap the plugin in. Written out, it needs no Node.js.
  const plugin = { id: "book-links:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["book-links"] = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
