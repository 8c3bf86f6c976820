// Just enough of a browser for the scripts that touch no page. open(storage, address) gives another tab.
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

const [settings, ...scripts] = sources;
const open = (localStorage = storage(), root = "/book/", navigator = {}) =>
  runInNewContext(`${settings}; kl.root = root; ${scripts.join("\n")}; kl`, { localStorage, root, navigator, addEventListener() {} });
console.log(JSON.stringify(runInNewContext(code, { ...given, open, storage, kl: open() })));
