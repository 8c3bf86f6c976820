// Fetching the book's own files, and saying why one did not come.
Object.assign(kl, {
  root: new URL("../..", document.currentScript.src).href,

  // A script, unlike a fetch, also loads in a page opened from disk.
  loadScript: (path) =>
    new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src: kl.root + path, onload, onerror })),
    ),

  // A browser does not say why a script or a worker failed, so ask for each file again. Null if all is well.
  async hostFault(paths) {
    const tell = "Tell whoever runs this site.";
    for (const path of paths) {
      if (location.protocol === "file:") return `${path} is missing from this copy of the book.`;
      const response = await fetch(kl.root + path, { cache: "no-store" }).catch(() => null);
      if (!response) return `${path} could not be fetched: you are offline, or the book’s host does not answer. Reconnect, and try again.`;
      response.body?.cancel();
      const type = response.headers.get("Content-Type")?.split(";")[0] ?? "no type at all";
      if (!response.ok) return `The book’s host ${response.status === 404 ? "does not serve" : "refuses"} ${path} (HTTP ${response.status}). ${tell}`;
      if (type === "text/html") return `The book’s host sends a web page in place of ${path}. You may need to sign in again. Or else tell whoever runs this site.`;
      if (path.endsWith(".js") && !/(java|ecma)script/i.test(type))
        return `The book’s host sends ${path} as ${type}, and a browser runs it only as text/javascript. ${tell}`;
    }
    return null;
  },
});
