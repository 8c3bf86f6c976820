// Mends to Sphinx's search: the glossary comes first, and excerpts are plain prose.
(() => {
  "use strict";

  // One spelling for British and American, singular and plural, with accents or without.
  const plain = (name) =>
    name
      .toLowerCase()
      .normalize("NFD")
      .replace(/\p{M}|['’]s\b/gu, "")
      .split(/[^\p{L}\d]+/u)
      .filter((word) => word && !["the", "a", "an"].includes(word))
      .map((word) => word.replace(/iz/g, "is").replace(/^center(ing)?/, (_, ing) => (ing ? "centring" : "centre")))
      .map((word) => word.replace(/rices$/, "rix").replace(/ies$/, "y").replace(/([^s])(ses|s)$/, (_, last, end) => (end === "s" ? last : `${last}s`)))
      .join("");

  kl.lookUp = (query) => Object.entries(kl.glossary).find(([, names]) => names.some((name) => plain(name) === plain(query)));

  const SYMBOLS = { alpha: "α", beta: "β", gamma: "γ", varepsilon: "ε", eta: "η", theta: "θ", kappa: "κ", lambda: "λ", Lambda: "Λ", mu: "μ", nu: "ν", xi: "ξ", sigma: "σ", varphi: "φ", omega: "ω", le: "≤", ge: "≥", ne: "≠", times: "×", pm: "±", dots: "…", langle: "⟨", rangle: "⟩", "|": "‖", ",": " " };
  const LOWERED = { 0: "₀", 1: "₁", 2: "₂", i: "ᵢ", j: "ⱼ", l: "ₗ", n: "ₙ", r: "ᵣ" };

  // A short formula reads well enough in plain letters. Any other is left out.
  kl.withoutTeX = (tex) => {
    const text = tex
      .trim()
      .replace(/^\\\(|\\\)$/g, "")
      .replace(/\^\\top ?/g, "ᵀ")
      .replace(/\^2/g, "²")
      .replace(/\\([a-zA-Z]+|.)/g, (command, name) => SYMBOLS[name] ?? command)
      .replace(/_\{(\w+)\}|_(\w)/g, (_, many, one) => [...(many ?? one)].map((letter) => LOWERED[letter] ?? "_").join(""));
    return /[\\_^{}]/.test(text) ? "…" : text;
  };

  function prose(html, anchor) {
    const page = new DOMParser().parseFromString(html, "text/html");
    if (page.title.startsWith("Solution to")) return "";
    const hidden = "article :is(details, form, .headerlink, .toctree-wrapper, .cell_input, .doctest, .kl-slider, script, style)";
    page.querySelectorAll(hidden).forEach((part) => part.remove());
    page.querySelectorAll(".math").forEach((maths) => maths.replaceWith(kl.withoutTeX(maths.textContent)));
    const found = (anchor && page.getElementById(anchor.slice(1))) || page.querySelector("article");
    return (found.matches("dt") ? found.nextElementSibling : found).textContent.replace(/\s+/g, " ");
  }

  // A result that names no section opens at the top of its page, far above the words sought.
  function showBestMatch() {
    const wordsIn = (block) => new Set([...block.querySelectorAll(".highlighted")].map((word) => word.textContent.toLowerCase())).size;
    const blocks = [...document.querySelectorAll("article :is(h1, h2, h3, p, dt):has(.highlighted)")].filter((block) => !block.closest("details"));
    if (!location.hash) blocks.sort((a, b) => wordsIn(b) - wordsIn(a))[0]?.scrollIntoView({ block: "center", behavior: "instant" });
  }

  document.addEventListener("DOMContentLoaded", () => {
    // Over file:// the search cannot fetch a page to quote from it, so it lists the titles alone.
    if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
    if (typeof Search === "undefined") return;
    const { _performSearch, makeSearchSummary } = Search;
    Search.htmlToText = prose;
    // A glossary entry is quoted from its first word.
    Search.makeSearchSummary = (html, words, anchor) => makeSearchSummary(html, kl.glossary[anchor.slice(1)] ? [""] : words, anchor) ?? document.createElement("p");
    Search._performSearch = (query, ...terms) => {
      const results = _performSearch(query, ...terms);
      const [anchor, names] = kl.lookUp(query) ?? [];
      if (!anchor) return results;
      // The best result is the last.
      const page = "book/appendix/glossary";
      return [...results.filter(([found]) => found !== page), [page, `Glossary > ${names[0]}`, `#${anchor}`, null, 1000, ""]];
    };
  });

  window.addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    showBestMatch();
  });
})();
