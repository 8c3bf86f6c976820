// The reader's work, in the browser's storage. docs/page.md gives the format.
// Each answer has an entry of its own, so that two tabs never write over each other's exercises.
kl.store = (() => {
  "use strict";
  const VERSION = 1;
  const FORMAT = "kernel-methods-checked answers";
  const PREFIX = "kernel-methods-checked:";
  const unsaved = new Map(); // what the browser refused, kept until the page closes
  const watchers = [];
  const announce = () => watchers.forEach((watcher) => watcher());

  const isText = (value) => typeof value === "string";
  const isRecord = (key, record) =>
    record?.version === VERSION &&
    (key.endsWith(":code") ? isText(record.answer) : key.endsWith(":box") && Array.isArray(record.answer) && record.answer.every(isText)) &&
    (!record.verdict || ["status", "heading", "message"].every((part) => isText(record.verdict[part])));

  function stored(key) {
    try {
      return JSON.parse(localStorage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  function get(key) {
    const record = unsaved.get(key) ?? stored(key);
    return isRecord(key, record) ? record : null;
  }

  function put(key, record) {
    unsaved.set(key, record);
    if (stored(key)?.version > VERSION) return; // a later edition's work is left whole
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(record));
      unsaved.delete(key);
    } catch {} // the reader is told, through isKept
  }

  // An exercise once solved stays so while its reader tries other things.
  function set(key, answer, verdict = null) {
    put(key, { version: VERSION, answer, verdict, solved: verdict?.status === "correct" || !!get(key)?.solved });
    announce();
  }

  function all() {
    const keys = [...unsaved.keys()];
    try {
      keys.push(...Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)));
    } catch {}
    return Object.fromEntries(keys.sort().map((key) => [key, get(key)]).filter(([, record]) => record));
  }

  const toFile = () => `${JSON.stringify({ format: FORMAT, version: VERSION, answers: all() }, null, 1)}\n`;

  // Returns the number of answers, and the keys at which this browser holds a different one.
  // Those are left alone unless `replace`.
  function fromFile(text, replace = false) {
    let file;
    try {
      file = JSON.parse(text);
    } catch {}
    if (file?.format !== FORMAT || !file.answers)
      throw new Error("That is not a whole file of answers. Choose one that “Save my answers” made, as it was saved.");
    if (file.version > VERSION) throw new Error("That file comes from a later edition of the book. Load it there.");
    const records = Object.entries(file.answers);
    const damaged = records.find(([key, record]) => !isRecord(key, record));
    if (damaged) throw new Error(`That file is damaged at ${damaged[0]}, so nothing was loaded. Save it again.`);
    const differing = [];
    for (const [key, record] of records) {
      const here = get(key);
      const isBlank = !here || ![here.answer].flat().join("").trim();
      const isSame = !isBlank && JSON.stringify(here.answer) === JSON.stringify(record.answer);
      const solved = !!(record.solved || here?.solved);
      if (isSame) put(key, { ...record, verdict: here.verdict ?? record.verdict, solved });
      else if (isBlank || replace) put(key, { ...record, solved });
      else differing.push(key);
    }
    announce();
    return { count: records.length, differing };
  }

  // Another tab has written, or this page has come back from the browser's history.
  addEventListener("storage", announce);
  addEventListener("pageshow", announce);

  function watch(watcher) {
    watchers.push(watcher);
    watcher();
  }

  return { get, set, all, toFile, fromFile, watch, isKept: (key) => !unsaved.has(key) };
})();
