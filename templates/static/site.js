// Small comforts for the web pages, all of which read well without them.
"use strict";

const SMALLEST = 0.7;

// On a narrow screen a wide formula or table shrinks a little, and past that it scrolls.
function fitWideBlocks() {
  for (const box of document.querySelectorAll(".display:not(.numbered > .display + *), .rows")) {
    const numbers = box.matches(".numbered > *") ? box.nextElementSibling : box;
    box.style.fontSize = numbers.style.fontSize = "";
    const share = box.clientWidth / box.scrollWidth;
    if (share < 1) box.style.fontSize = numbers.style.fontSize = `${Math.max(SMALLEST, share * 0.97)}em`;
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

addEventListener("load", () => document.fonts.ready.then(fitWideBlocks));
addEventListener("resize", fitWideBlocks);
if (!matchMedia("(min-width: 64rem)").matches) {
  document.querySelector(".contents details")?.removeAttribute("open");
}

const { home, id: ownId } = document.body.dataset;
const sectionsByPage = new Map();
let pages = [];

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function showNeighbours() {
  const nav = document.querySelector(".neighbours");
  const position = pages.findIndex(([id]) => id === ownId);
  if (!nav || position < 0) return;
  for (const [step, rel, label] of [[-1, "prev", nav.dataset.previous], [1, "next", nav.dataset.next]]) {
    const [id, title] = pages[position + step] ?? [];
    if (!id) continue;
    const link = element("a", title, { href: `${home}${id}/index.html`, rel });
    link.prepend(element("span", label));
    nav.append(link);
    nav.hidden = false;
  }
}

// Search. Each letter folds to one letter, so positions in folded text hold for the original.
const MOST_RESULTS = 30;
const form = document.querySelector("form[role=search]");
const folded = (text) => text.replace(/[^\0-~]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();

function matches(terms) {
  return pages.flatMap(([id, title]) =>
    (sectionsByPage.get(id) ?? []).flatMap(([anchor, heading, text]) => {
      const name = heading ? `${title} › ${heading}` : title;
      const [inName, inText] = [folded(heading || title), folded(text)];
      if (!terms.every((term) => inName.includes(term) || inText.includes(term))) return [];
      const start = Math.max(0, inText.indexOf(terms[0]) - 40);
      const excerpt = (start ? "…" : "") + text.slice(start, start + 150);
      const rank = terms.filter((term) => inName.includes(term)).length;
      return [{ href: `${home}${id}/index.html#${anchor}`, name, excerpt, rank }];
    }),
  );
}

function search() {
  const found = form.querySelector(".found");
  const terms = folded(form.querySelector("input").value.normalize()).split(/\s+/).filter(Boolean);
  const best = terms.length ? matches(terms).sort((a, b) => b.rank - a.rank) : [];
  found.replaceChildren(
    ...best.slice(0, MOST_RESULTS).map(({ href, name, excerpt }) => {
      const link = element("a", name, { href });
      link.append(element("span", excerpt));
      return link;
    }),
  );
  if (terms.length && !best.length) found.append(element("p", found.dataset.none));
}

function loadSearchText() {
  for (const [id] of pages) document.head.append(element("script", "", { src: `${home}${id}/search.js` }));
}

function closeSearch() {
  form.querySelector(".found").replaceChildren();
}

// Called by assets/pages.js and by each page's search.js.
window.reportgen = {
  list(listed) {
    pages = listed;
    showNeighbours();
    if (form) form.hidden = !pages.length;
  },
  index(id, sections) {
    sectionsByPage.set(id, sections);
    search();
  },
};

if (form) {
  form.addEventListener("focusin", loadSearchText, { once: true });
  form.addEventListener("input", search);
  form.addEventListener("keydown", (event) => event.key === "Escape" && closeSearch());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    form.querySelector(".found a")?.click();
  });
  addEventListener("click", (event) => event.target.matches("input") || setTimeout(closeSearch));
}
