// What the boxes, the editors and the downloads share. A reader's text only ever becomes text.
Object.assign(kl, {
  root: new URL("../..", document.currentScript.src).href,

  each(selector, setUp) {
    document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(selector).forEach(setUp));
  },

  // A script, unlike a fetch, also loads in a page opened from disk.
  loadScript: (path) =>
    new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src: kl.root + path, onload, onerror })),
    ),

  showVerdict(form, key) {
    const output = form.querySelector("output");
    const { heading = "", message = "" } = kl.store.get(key)?.verdict ?? {};
    const bold = Object.assign(document.createElement("b"), { textContent: heading.replace(/^(.)(.*)/, (_, a, b) => `${a.toUpperCase()}${b}.`) });
    // Unchanged text is left alone, or a screen reader would say it again.
    if (output.textContent !== `${bold.textContent} ${message}`) output.replaceChildren(...(heading ? [bold, ` ${message}`] : []));
    output.dataset.heading = heading;
    form.querySelector(".kl-unsaved").hidden = kl.store.isKept(key);
  },
});
