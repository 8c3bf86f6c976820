// The code editors, with Run and Stop. Each is a plain text area until it comes into view.
(() => {
  "use strict";
  const UNCHECKED = { status: "not attempted", heading: "could not check that" };
  let editorLoaded;

  const codeIn = (form) => kl.standing.codeOf(form.dataset.id);

  // The page's helpers and the other exercises above an editor. Not examples, which readers break on purpose.
  function cellsAbove(form) {
    const cells = [...document.querySelectorAll("form.kl-editor, [data-kl-shared]")];
    return cells.slice(0, cells.indexOf(form)).filter((cell) => !("example" in cell.dataset));
  }

  // What each can lend: a helper, the reader's code, or a function that is still blank.
  function lent(cells) {
    const blank = (cell) => cell.elements.code.defaultValue.match(/^def .*/s)?.[0];
    return cells.map((cell) => [cell.dataset.id ?? "the page's helper", cell.dataset.klShared ?? codeIn(cell) ?? blank(cell)]).filter(([, code]) => code);
  }

  // A run that was cut short keeps what it had found, and its verdict if the check had been reached.
  function verdictOf({ verdict, soFar = {}, tooLong, failed }) {
    if (verdict) return verdict;
    if (failed) return { ...UNCHECKED, message: `${failed} Your answer is kept, but was not judged.` };
    const stopped = `Your code was stopped${tooLong ? ` after ${kl.seconds} seconds` : ""}`;
    if (soFar.status) return { ...soFar, traceback: `${soFar.traceback}\n${stopped}, in a line after the check.`.trim() };
    if (!tooLong) return { ...soFar, status: "not attempted", heading: "stopped", message: "The code did not finish." };
    const others = soFar.borrowed?.from.filter((id) => `${id}:code` in kl.stubs) ?? [];
    const where = others.length ? `, here or in your code for ${others.join(" or ")}, which this uses` : "";
    return { ...soFar, status: "wrong", heading: "too slow", message: `${stopped}. Look for a loop that never ends${where}.` };
  }

  kl.each("form.kl-editor", (form) => {
    const { id, checks } = form.dataset;
    const key = `${id}:code`;
    const { code: textarea, run, stop, indent, outdent, again } = form.elements;
    const [status, printed, traceback, proof] = [".kl-status", ".kl-printed", ".kl-traceback", ".kl-proof"].map((part) => form.querySelector(part));
    const obstacle = !kl.runtime ? ".kl-no-python" : location.protocol === "file:" ? ".kl-on-disk" : null;
    if (obstacle && !checks) return; // an example still reads well as a plain cell
    let editor = textarea;
    const save = () => kl.standing.setCode(id, editor.value);

    async function runCode() {
      if (obstacle || !stop.disabled) return;
      const code = editor.value;
      save();
      printed.textContent = traceback.textContent = "";
      kl.showProofs(proof, []);
      stop.disabled = false;
      const cells = cellsAbove(form);
      const codes = Object.fromEntries(cells.filter((cell) => cell.dataset.id).map((cell) => [cell.dataset.id, codeIn(cell)]));
      const result = await kl.python.run(
        { id, code, checks, above: lent(cells) },
        { onProgress: (text) => (status.textContent = text), onPrint: (text) => printed.append(text) },
      );
      if (document.activeElement === stop) run.focus();
      stop.disabled = true;
      // The code may have changed meanwhile, here or in another tab.
      const isCurrent = codeIn(form) === code;
      status.textContent = isCurrent ? "" : "The code changed while it ran. Run it again.";
      if (!isCurrent) return;
      const { borrowed = { names: [], from: [] }, ...verdict } = verdictOf(result);
      kl.standing.setCode(id, code, { ...verdict, printed: printed.textContent, basis: kl.standing.basis(codes, borrowed) });
    }

    async function upgrade() {
      await (editorLoaded ??= kl.loadScript(`_static/python/editor.js?v=${kl.runtime.stamp}`));
      const hadFocus = document.activeElement === textarea;
      editor = kl.makeEditor({ text: textarea.value, label: textarea.ariaLabel, onChange: save, onRun: runCode });
      textarea.after(editor.element);
      textarea.hidden = true;
      indent.hidden = outdent.hidden = false;
      if (hadFocus) editor.focus(textarea.selectionStart);
    }

    textarea.addEventListener("input", save);
    // The theme would take / and Escape for its search.
    form.addEventListener("keydown", (event) => event.stopPropagation());
    form.addEventListener("submit", (event) => event.preventDefault());
    run.addEventListener("click", runCode);
    stop.addEventListener("click", kl.python.stop);
    for (const button of [indent, outdent])
      button.addEventListener("click", () => {
        editor.indent(button === indent);
        editor.focus();
      });
    again.addEventListener("click", () => {
      if (confirm(`Replace your code for ${id} with what it began as?`)) kl.standing.setCode(id, textarea.defaultValue);
    });

    kl.store.watch(() => {
      const { answer = editor.value, verdict } = kl.store.get(key) ?? {};
      if (editor.value !== answer) editor.value = answer;
      again.hidden = answer === textarea.defaultValue;
      // While an error is being mended, what the last run showed stays in view.
      if (verdict || again.hidden) [printed.textContent, traceback.textContent] = [verdict?.printed ?? "", verdict?.traceback ?? ""];
      if (verdict || again.hidden) kl.showProofs(proof, verdict?.proofs ?? []);
      // An example's printed result stands until the reader changes or runs its code.
      form.classList.toggle("kl-own-result", !again.hidden || !!verdict);
      kl.showVerdict(form, key);
    });

    if (obstacle) {
      form.querySelector(obstacle).hidden = false;
      form.querySelector(".kl-controls").hidden = true;
    }
    if (kl.store.isWork(key)) form.closest("details")?.setAttribute("open", "");
    form.hidden = false;
    if (kl.runtime)
      new IntersectionObserver(
        (entries, observer) => entries.some((entry) => entry.isIntersecting) && (observer.disconnect(), upgrade()),
        { rootMargin: "400px" },
      ).observe(form);
  });
})();
