// Small mends to the theme's pages.

// Over file:// the search cannot fetch a page to quote from it, so it lists the titles alone.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// A search must not quote the answers to the homework.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const { htmlToText } = Search;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".spoiler").forEach((fold) => fold.remove());
    return page.title.startsWith("Solution to") ? "" : htmlToText(page.documentElement.outerHTML, anchor);
  };
});

// An equation cannot wrap. One that is too wide shrinks, as far as it stays legible, and then scrolls.
function fitEquation(box) {
  const maths = box.firstElementChild;
  const natural = maths.offsetWidth / (parseFloat(maths.style.fontSize || "100%") / 100);
  if (natural) maths.style.fontSize = `${Math.max(60, Math.min(100, (98 * box.clientWidth) / natural))}%`;
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const widths = new WeakMap();
  const watcher = new ResizeObserver((boxes) =>
    requestAnimationFrame(() => {
      for (const { target } of boxes) {
        if (widths.get(target) === target.clientWidth) continue;
        widths.set(target, target.clientWidth);
        if (target.matches("mjx-container")) fitEquation(target);
        const scrolls = target.scrollWidth > target.clientWidth;
        target.classList.toggle("kl-scrolls", scrolls);
        // Whatever scrolls sideways must be within reach of the keyboard.
        if (scrolls) target.tabIndex = 0;
      }
    }),
  );
  const boxes = "div.math, div.math mjx-container, pre, .pst-scrollable-table-container, .output.text_html";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) watcher.observe(box);
});
