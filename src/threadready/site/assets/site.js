// Filters, sorting, the reader's place in the contents, and Mermaid. Every page reads without it.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const page = document.querySelector(".tr-page");
  const all = (selector, within = page) => [...within.querySelectorAll(selector)];

  function filter(form) {
    const rows = all("[data-row]");
    const words = rows.map((row) => `${row.dataset.row} ${row.textContent}`.toLowerCase());
    const fields = [...form.elements].filter((field) => field.name);
    const apply = () => {
      const chosen = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
      const matches = (row, index) => chosen.every(([name, value]) => name === "text"
        ? value.toLowerCase().split(/\s+/).every((word) => words[index].includes(word))
        : row.dataset[name] === value);
      rows.forEach((row, index) => { row.hidden = !matches(row, index); });
      form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
      return new URLSearchParams(chosen).toString();
    };
    const remember = () => history.replaceState(null, "", `${location.pathname}?${apply()}`.replace(/\?$/, ""));
    const given = new URLSearchParams(location.search);
    for (const field of fields) field.value = given.get(field.name) ?? "";
    form.addEventListener("input", remember);
    form.addEventListener("submit", (event) => event.preventDefault());
    addEventListener("hashchange", () => {
      const target = document.getElementById(location.hash.slice(1));
      if (!target?.closest("[hidden]")) return;
      form.reset();
      apply();
      target.scrollIntoView();
    });
    form.hidden = false;
    apply();
  }

  function sort(heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const body = heading.closest("table").tBodies[0];
    const key = ({ cells }) => cells[heading.cellIndex].dataset.key ?? cells[heading.cellIndex].textContent.trim();
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((one, other) => sign * compare(key(one), key(other))));
  }

  function followReader(contents) {
    const links = all("a", contents);
    const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
    const mark = () => {
      const place = headings.findLastIndex((heading) => heading?.getBoundingClientRect().top < 140);
      links.forEach((link, index) => link.ariaCurrent = index === place ? "location" : null);
      contents.parentElement.scrollTop = (links[place]?.offsetTop ?? 0) - innerHeight / 2;
    };
    contents.open = getComputedStyle(contents.parentElement).position === "sticky";
    addEventListener("scroll", mark, { passive: true });
    mark();
  }

  // A diagram can name images and styles on other hosts. It is drawn in a frame that may load nothing, and shown as
  // an image, which cannot either.
  async function draw(diagrams) {
    const frame = Object.assign(document.createElement("iframe"), { className: "tr-easel", ariaHidden: "true" });
    const script = new URL("mermaid.js", assets);
    const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src ${script}`;
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${policy}"><body><script src="${script}"></script>`;
    await new Promise((loaded) => { frame.onload = loaded; page.append(frame); });
    const { mermaid, document: easel } = frame.contentWindow;
    for (const [index, diagram] of diagrams.entries()) {
      const source = diagram.querySelector("pre");
      try {
        const pictures = [];
        for (const theme of ["default", "dark"]) {
          mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme });
          const holder = easel.createElement("div");
          holder.innerHTML = (await mermaid.render(`diagram-${index}-${theme}`, source.textContent)).svg;
          pictures.push(picture(holder.firstElementChild, theme));
        }
        const details = document.createElement("details");
        details.append(Object.assign(document.createElement("summary"), { textContent: "Diagram source" }), source);
        diagram.append(...pictures, details);
      } catch (failure) {
        const textContent = `Mermaid cannot draw this diagram: ${failure.message}`;
        diagram.prepend(Object.assign(document.createElement("p"), { className: "tr-muted", textContent }));
      }
    }
    frame.remove();
  }

  function picture(svg, theme) {
    const { width, height } = svg.viewBox.baseVal;
    const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    const alt = svg.querySelector(":scope > title")?.textContent ?? "Diagram; its source follows";
    return Object.assign(new Image(width, height), { src, alt, className: `tr-theme-${theme}` });
  }

  // As on GitHub, a link from another document finds its heading in any letter case.
  const wanted = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
  if (!document.getElementById(wanted)) document.getElementById(wanted.toLowerCase())?.scrollIntoView();
  // Material leaves its search dialog without a name for screen readers.
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
  all("form.tr-filter").forEach(filter);
  all("th button").forEach((button) => button.addEventListener("click", () => sort(button.parentElement)));
  all(".tr-contents details").forEach(followReader);
  if (all(".tr-diagram").length) draw(all(".tr-diagram"));
})();
