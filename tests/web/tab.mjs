// Just enough of a browser for the scripts that touch no page. open(storage) gives another tab.
import { text } from "node:stream/consumers";
import { runInNewContext } from "node:vm";

const { sources, code, given } = JSON.parse(await text(process.stdin));

function storage(entries = {}) {
  const methods = {
    getItem: (key) => entries[key] ?? null,
    setItem: (key, value) => void (entries[key] = value),
  };
  return Object.setPrototypeOf(entries, methods);
}

const open = (localStorage = storage()) => runInNewContext(`${sources.join("\n")}; kl`, { localStorage, addEventListener() {} });
console.log(JSON.stringify(runInNewContext(code, { ...given, open, storage, kl: open() })));
