// The answer boxes for numbers and for choices.
kl.each("form.kl-box", (form) => {
  const key = `${form.dataset.id}:box`;
  const table = JSON.parse(form.dataset.rules);
  const fields = table.names.map((_, i) => form.elements[`part${i}`]);
  const answer = () => fields.map((field) => field.value);
  const widen = () => form.querySelectorAll("input[type=text]").forEach((input) => input.style.setProperty("--kl-letters", input.value.length));

  form.addEventListener("input", () => kl.store.set(key, answer()));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    kl.store.set(key, answer(), kl.judge(table, answer()));
  });
  kl.store.watch(() => {
    const saved = kl.store.get(key)?.answer;
    fields.forEach((field, i) => {
      if (!saved || field.value === saved[i]) return;
      if (table.options) field.forEach((radio) => (radio.checked = radio.value === saved[i]));
      else field.value = saved[i] ?? "";
    });
    widen();
    kl.showVerdict(form, key);
  });
  form.hidden = false;
});
