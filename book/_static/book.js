// What the theme leaves undone: wide tables, enlarged figures, names of controls, and printing from dark mode.
(() => {
  const MANY_COLUMNS = 8;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A row's first cell stands in the first column, unless a cell above reaches down into that.
  function markFirstColumn(table) {
    let covered = 0;
    for (const { cells: [first] } of table.rows) {
      if (covered > 0) covered--;
      else if (first) {
        first.classList.toggle("first-column", first.colSpan <= 2);
        covered = first.rowSpan - 1;
      }
    }
  }

  function boxTable(table) {
    const box = make("div", { className: "table-box" });
    const hint = make("p", { className: "table-hint", textContent: "Scroll sideways for more →" });
    table.before(hint, box);
    box.append(table);
    markFirstColumn(table);
    box.classList.toggle("many-columns", [...table.rows].some((row) => row.cells.length > MANY_COLUMNS));
    const update = () => {
      const hidden = box.scrollWidth - box.clientWidth;
      box.classList.toggle("is-wide", hidden > 1);
      box.classList.toggle("has-more", hidden - box.scrollLeft > 1);
      box.tabIndex = hidden > 1 ? 0 : -1;
    };
    box.onscroll = update;
    const observer = new ResizeObserver(update);
    observer.observe(box);
    observer.observe(table);
  }

  function boxNewTables(article) {
    article.querySelectorAll("table:not(.table-box > table)").forEach(boxTable);
  }

  function enlarge(image) {
    const dialog = make("dialog", { className: "enlarged", ariaLabel: "Enlarged figure" });
    dialog.append(make("button", { textContent: "Close" }), make("img", { src: image.src, alt: image.alt }));
    dialog.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    document.body.appendChild(dialog).showModal();
  }

  function offerToEnlarge(image) {
    const button = make("button", { className: "enlarge", title: "Enlarge", onclick: () => enlarge(image) });
    (image.closest("a") ?? image).replaceWith(button);
    button.append(image);
  }

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article.bd-article");
    if (!article) return;
    // Screen readers no longer know the role that docutils gives an entry of the bibliography.
    for (const entry of article.querySelectorAll(".citation")) entry.role = "listitem";
    // People who steer by voice say what they see, so a control's name must hold its own words.
    for (const control of document.querySelectorAll("details.hide > summary, .search-button-field")) control.ariaLabel = null;
    for (const button of document.querySelectorAll(".theme-switch-button")) button.ariaLabel = "Colour mode: light, dark or system settings";
    boxNewTables(article);
    article.querySelectorAll("figure img:not(figure-explorer img)").forEach(offerToEnlarge);
    // A figure with controls replaces its tables and pictures.
    article.addEventListener("input", () => boxNewTables(article));
    article.addEventListener("click", ({ target }) => target.matches("figure-explorer img") && enlarge(target));
  });

  const root = document.documentElement.dataset;
  let themeOnScreen;
  matchMedia("print").addEventListener("change", ({ matches }) => {
    if (matches) themeOnScreen = root.theme;
    root.theme = matches ? "light" : themeOnScreen;
  });
})();
