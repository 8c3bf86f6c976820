// Starts, feeds and stops the worker that runs Python. Nothing is loaded before the first run.
kl.python = (() => {
  "use strict";
  let worker, finish;

  // Only ending the worker is sure to stop it: an interrupt needs headers that a host may not send.
  function stop(why) {
    worker?.terminate();
    worker = null;
    finish?.(why);
  }

  // Resolves to {verdict}, {stopped: true}, {tooLong: true} or {failed: why}.
  function run(job, { onProgress, onPrint }) {
    if (finish) stop({ stopped: true });
    return new Promise((resolve) => {
      let timer;
      finish = (result) => {
        clearTimeout(timer);
        finish = null;
        resolve(result);
      };
      if (!worker) {
        onProgress("Loading Python…");
        worker = new Worker(`${kl.root}_static/exercises/worker.js?v=${kl.runtime.stamp}`, { type: "module" });
      }
      worker.onerror = (error) => stop({ failed: error.message ?? "its worker did not start" });
      worker.onmessage = ({ data }) => {
        if (data.started) timer = setTimeout(() => stop({ tooLong: true }), 1000 * kl.seconds);
        if (data.progress) onProgress(data.progress);
        if (data.printed) onPrint(data.printed);
        if (data.failed) stop(data);
        if (data.verdict) finish(data);
      };
      worker.postMessage({ job, root: kl.root, runtime: kl.runtime });
    });
  }

  return { run, stop: () => stop({ stopped: true }) };
})();
