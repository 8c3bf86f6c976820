// The page that shows what is solved, and loads answers from a file or from another copy of the book.
kl.each(".kl-progress", (page) => {
  kl.store.watch(() => {
    for (const item of page.querySelectorAll("[data-id]")) {
      item.dataset.state = kl.standing.state(item.dataset.id);
      item.querySelector("a").ariaLabel = `${item.dataset.id}, ${item.dataset.state || "not begun"}`;
    }
    for (const count of page.querySelectorAll(".kl-count")) {
      const within = (selector) => count.closest("li, .kl-progress").querySelectorAll(selector).length;
      count.textContent = `${within("[data-state=solved]")} of ${within("[data-id]")} solved`;
    }
  });
});

kl.each("form.kl-files", (form) => {
  const { file, load, replace, said } = form.elements;
  const plural = (count) => `${count} answer${count === 1 ? "" : "s"}`;
  let source; // loads the answers that were last chosen

  function take(replacing) {
    replace.hidden = true;
    try {
      const { count, differing } = source(replacing);
      const ids = [...new Set(differing.map((key) => key.split(":")[0]))];
      said.value = `Loaded ${plural(count - differing.length)}.`;
      if (ids.length) said.value += ` This browser already has other work for ${ids.join(", ")}, and has kept it.`;
      if (!Object.keys(kl.store.all()).every(kl.store.isKept)) said.value = "This browser refuses to store answers, so the other pages will not have them. Allow this site to store data, and load the file again.";
      replace.hidden = !ids.length;
    } catch (error) {
      said.value = error.message;
    }
  }

  load.addEventListener("click", () => file.click());
  replace.addEventListener("click", () => take(true));
  file.addEventListener("change", async () => {
    const text = await file.files[0].text();
    source = (replacing) => kl.store.fromFile(text, replacing);
    file.value = ""; // so that the same file can be chosen again
    take(false);
  });
  for (const [address, records] of kl.store.otherCopies()) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: `Load those from ${new URL(address).pathname}` });
    button.addEventListener("click", () => {
      source = (replacing) => kl.store.take(records, replacing);
      take(false);
    });
    load.after(button);
  }
  kl.store.watch(() => {
    const count = kl.store.notInFile().length;
    form.querySelector(".kl-note").textContent = count ? `Not yet saved to a file: ${plural(count)}.` : "";
  });
  form.hidden = false;
});
