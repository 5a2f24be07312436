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
// Each page's title by its id, in the course's order.
let pages = new Map();

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function showNeighbours() {
  const nav = document.querySelector(".neighbours");
  const listed = [...pages];
  const position = listed.findIndex(([id]) => id === ownId);
  if (!nav || position < 0) return;
  for (const [step, rel, label] of [[-1, "prev", nav.dataset.previous], [1, "next", nav.dataset.next]]) {
    const [id, title] = listed[position + step] ?? [];
    if (!id) continue;
    const link = element("a", title, { href: `${home}${id}/index.html`, rel });
    link.prepend(element("span", label));
    nav.append(link);
    nav.hidden = false;
  }
}
