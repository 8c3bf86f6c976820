// Drives the book's worker.js, with the disk for a server.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const { root, runtime, jobs } = JSON.parse(await text(process.stdin));
const results = [];
globalThis.fetch = async (url) => new Response(readFileSync(url.split("?")[0]));
await import(`${root}_static/exercises/worker.js`);

for (const job of jobs) {
  const result = { printed: "", reports: [] };
  globalThis.postMessage = ({ printed = "", soFar, verdict, failed }) => {
    if (failed) throw new Error(failed);
    if (soFar) result.reports.push(soFar);
    Object.assign(result, verdict).printed += printed;
  };
  await globalThis.onmessage({ data: { job, root, runtime } });
  results.push(result);
}
console.log(JSON.stringify(results));
