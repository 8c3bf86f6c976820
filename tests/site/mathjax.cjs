// Reads formulas as JSON, and prints those that the built book's own MathJax cannot typeset.
const { folder, formulas } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

require(`${folder}/node-main.js`)
  .init({
    loader: { load: ["input/tex"], paths: { mathjax: folder } },
    tex: {
      packages: { "[-]": ["noundefined"] }, // which would only paint an unknown macro red
      formatError: (_, error) => { throw error; },
    },
  })
  .then(async (MathJax) => {
    const faults = [];
    for (const tex of formulas) {
      await MathJax.tex2mmlPromise(tex.slice(2, -2), { display: tex[1] === "[" }).catch((error) => faults.push([tex, error.message]));
    }
    console.log(JSON.stringify(faults));
  });
