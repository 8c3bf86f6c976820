// Starts, feeds and stops the worker that runs Python. Nothing is loaded before the first run.
kl.python = (() => {
  "use strict";
  let worker, finish, isReady;

  // Only ending the worker is sure to stop it: an interrupt needs headers that a host may not send.
  function stop(why) {
    worker?.terminate();
    worker = null;
    finish?.(why);
  }

  async function fail(cause) {
    const failing = worker;
    const fault = !isReady && (await kl.hostFault([...kl.runtime.scripts, ...Object.keys(kl.runtime.files)]));
    const crash = `Python failed in this page (${cause}). Run it again, or try a newer browser.`;
    if (worker === failing) stop({ failed: fault ? `Python could not be loaded. ${fault}` : crash });
  }

  // Resolves to {verdict}, or else to what was found {soFar} and {stopped: true}, {tooLong: true} or {failed: why}.
  function run(job, { onProgress, onPrint }) {
    if (finish) stop({ stopped: true });
    return new Promise((resolve) => {
      let timer, soFar;
      finish = (result) => {
        clearTimeout(timer);
        finish = null;
        resolve({ soFar, ...result });
      };
      if (!worker) {
        isReady = false;
        onProgress("Loading Python…");
        worker = new Worker(`${kl.root}_static/exercises/worker.js?v=${kl.runtime.stamp}`, { type: "module" });
      }
      worker.onerror = (error) => fail(error.message ?? "its worker did not start");
      worker.onmessage = ({ data }) => {
        isReady ||= data.started;
        soFar = data.soFar ?? soFar;
        if (data.started) timer = setTimeout(() => stop({ tooLong: true }), 1000 * kl.seconds);
        if (data.progress) onProgress(data.progress);
        if (data.printed) onPrint(data.printed);
        if (data.failed) fail(data.failed);
        if (data.verdict) finish(data);
      };
      worker.postMessage({ job, root: kl.root, runtime: kl.runtime });
    });
  }

  return { run, stop: () => stop({ stopped: true }) };
})();
