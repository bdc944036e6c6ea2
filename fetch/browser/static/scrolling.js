// Scrolling the page, and boxes within it, a screen at a time.
const STEPS_IN_A_CALL = 25;
const DEBOUNCE_SECONDS = 0.35;
let reached = new WeakMap(); // for each box: how far it was scrolled, and how long it was then

function scrollBoxes() {
  const scrolls = (element) =>
    element.clientHeight > 150 &&
    element.scrollHeight > element.clientHeight + 20 &&
    !element.matches("html, pre, code, textarea, select") &&
    /auto|scroll/.test(getComputedStyle(element).overflowY);
  return [...new Set([document.scrollingElement, ...allElements().filter(scrolls)])].filter(Boolean);
}

function hasMoreBelow(box) {
  const last = reached.get(box);
  return !last || !last.isAtEnd || box.scrollHeight > last.height;
}

function canScroll() {
  return scrollBoxes().some(hasMoreBelow);
}

async function scrollStep(box, top) {
  const before = box.scrollTop;
  box.scrollTo({ top, behavior: "instant" });
  if (box.scrollTop === before) return;
  await nextFrame();
  await nextFrame();
  // A script that loads what is in view often waits until the scrolling stops.
  for (let waits = 0; waits < 8 && runningTimers().some((delay) => delay <= DEBOUNCE_SECONDS); waits++) {
    await sleep(50);
  }
}

async function scrollDown(jumps = false) {
  let steps = 0;
  keepLinks();
  let hasChanged = false;
  const changes = new MutationObserver(() => (hasChanged = true));
  changes.observe(document, { childList: true, subtree: true });
  for (const box of scrollBoxes().filter(hasMoreBelow)) {
    const screen = Math.min(box.clientHeight, innerHeight) || innerHeight;
    const height = box.scrollHeight;
    const end = Math.max(0, height - screen);
    let top = jumps ? end : Math.min(reached.get(box)?.top ?? 0, end);
    if (box !== document.scrollingElement) box.scrollIntoView({ block: "nearest", behavior: "instant" });
    for (; ; top = Math.min(top + screen, end)) {
      await scrollStep(box, top);
      if (hasChanged) keepLinks();
      hasChanged = false;
      if (top >= end || ++steps >= STEPS_IN_A_CALL) break;
    }
    reached.set(box, { top, height, isAtEnd: top >= end });
  }
  changes.disconnect();
}

// A notice may have kept the page from scrolling, and a list may have been put in another's place.
function forgetScrolling() {
  reached = new WeakMap();
}

async function scrollToTop() {
  const scrolled = scrollBoxes().filter((box) => box.scrollTop > 0);
  for (const box of scrolled) await scrollStep(box, 0);
}
