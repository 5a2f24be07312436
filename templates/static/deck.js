// Presents the slides: keys, clicker, touch, full screen, step-by-step reveals and an overview.
"use strict";

const WIDTH = 1280, HEIGHT = 720, SWIPE = 40, IDLE_AFTER = 2500;
const slides = [...document.querySelectorAll(".slide")];
const modes = document.body.classList;
let current = 0;
let revealed = 0;

const pauses = (slide) => [...slide.querySelectorAll(".body .pause")];

// Hides all that follows the next pause, at each level up to the slide's body.
function reveal(slide) {
  for (const hidden of slide.querySelectorAll(".unrevealed")) hidden.classList.remove("unrevealed");
  for (let from = pauses(slide)[revealed]; from && !from.matches(".body"); from = from.parentElement) {
    for (let next = from.nextElementSibling; next; next = next.nextElementSibling) {
      next.classList.add("unrevealed");
    }
  }
}

function show(position, steps = 0) {
  current = Math.max(0, Math.min(slides.length - 1, position));
  revealed = Math.min(steps, pauses(slides[current]).length);
  slides.forEach((slide, index) => slide.classList.toggle("current", index === current));
  reveal(slides[current]);
  history.replaceState({ revealed }, "", `#${slides[current].id}`);
  if (modes.contains("overview")) slides[current].scrollIntoView({ block: "nearest" });
}

function followAddress() {
  const name = decodeURIComponent(location.hash.slice(1));
  const target = document.getElementById(name) ?? document.getElementById(`slide-${name}`);
  show(target ? slides.indexOf(target.closest(".slide")) : current, history.state?.revealed ?? 0);
}

const actions = {
  forward() {
    const waiting = modes.contains("presenting") && revealed < pauses(slides[current]).length;
    if (waiting) show(current, revealed + 1);
    else if (current < slides.length - 1) show(current + 1);
  },
  back() {
    if (modes.contains("presenting") && revealed > 0) show(current, revealed - 1);
    else if (current > 0) show(current - 1, Infinity);
  },
  first: () => show(0),
  last: () => show(slides.length - 1, Infinity),
  overview() {
    modes.toggle("presenting", !modes.toggle("overview"));
    show(current, revealed);
  },
  enter: () => (modes.contains("overview") ? actions.overview() : actions.forward()),
  fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  notes: () => modes.toggle("with-notes"),
  blank: () => modes.toggle("blank"),
};

// Clickers send Page Down and Page Up, and a full stop or B to blank the screen.
const KEYS = {
  ArrowRight: "forward", ArrowDown: "forward", PageDown: "forward", " ": "forward", Enter: "enter",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Backspace: "back", Home: "first", End: "last",
  o: "overview", Escape: "overview", f: "fullscreen", n: "notes", b: "blank", ".": "blank",
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const pressesControl = [" ", "Enter"].includes(event.key) && event.target.matches("a, button");
  if (!action || pressesControl || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[event.shiftKey && event.key === " " ? "back" : action]();
});

addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  const slide = event.target.closest(".slide");
  if (button) {
    actions[button.dataset.action]();
    if (event.detail) button.blur(); // so that the space bar goes on to the next slide
  } else if (slide && modes.contains("overview")) {
    event.preventDefault();
    show(slides.indexOf(slide));
    actions.overview();
  }
});

let touch = null;
addEventListener("touchstart", (event) => (touch = event.touches.length === 1 ? event.touches[0] : null));
addEventListener("touchend", (event) => {
  if (!touch || !modes.contains("presenting") || visualViewport.scale > 1.05) return;
  const { clientX, clientY } = event.changedTouches[0];
  const across = clientX - touch.clientX;
  if (Math.abs(across) > Math.max(SWIPE, Math.abs(clientY - touch.clientY))) actions[across < 0 ? "forward" : "back"]();
});

let idleTimer;
function wake() {
  modes.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => modes.add("idle"), IDLE_AFTER);
}

function scaleToWindow() {
  document.body.style.setProperty("--scale", Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
}

// The build has fitted every slide, but each browser sets formulas a little differently.
function tighten(body) {
  const room = Number(body.dataset.room);
  const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const overflows = () => body.offsetHeight > room + 4 || [body, ...body.querySelectorAll(".display, .rows")].some(tooWide);
  for (let step = 0; step < 12 && overflows(); step++) {
    body.style.fontSize = `${parseFloat(body.style.fontSize) * 0.97}px`;
  }
}

addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);
addEventListener("resize", scaleToWindow);
addEventListener("hashchange", followAddress);
addEventListener("load", () => document.fonts.ready.then(() => document.querySelectorAll(".body").forEach(tighten)));
document.querySelector(".controls").hidden = false;
modes.add("presenting");
scaleToWindow();
followAddress();
wake();
