// Watching a page: whether it is quiet, and where it tries to go.
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), sleep(1000)]);
const largest = { elements: 0, characters: 0 };
let timers = [];

performance.addEventListener("seedloft-timers", (event) => {
  timers = String(event.detail)
    .split(" ")
    .filter(Boolean)
    .map((delay) => delay / 1000);
});

// The delays of the page's running timers, in seconds.
function runningTimers() {
  performance.dispatchEvent(new Event("seedloft-ask-timers"));
  return timers;
}

// Waiting for a page's timers would take seconds, so they are fired early, in their order.
async function hurryTimers(seconds) {
  const count = runningTimers().filter((delay) => delay <= seconds).length;
  for (let fired = 0; fired < Math.min(count, 100); fired++) {
    performance.dispatchEvent(new CustomEvent("seedloft-hurry", { detail: seconds * 1000 }));
    await sleep(5);
  }
}

// How many seconds to wait for a page that shows next to no text, since its scripts may yet draw it.
function patience() {
  if (!document.querySelector("script:not([type*=json])") || document.body?.localName !== "body") return 0;
  const characters = visibleText(document.body, 120).length;
  return characters < 20 ? 4 : characters < 120 ? 2 : 0;
}

async function pause(seconds) {
  addEventListener("seedloft-listens", noteListener, true); // again each time, since document.open() drops it
  await sleep(seconds * 1000);
  await new Promise((wake) => requestIdleCallback(wake, { timeout: 200 }));
  const elements = document.getElementsByTagName("*").length;
  const characters = document.body?.textContent.length ?? 0;
  const hasGrown = elements > largest.elements || characters > largest.characters + 20;
  largest.elements = Math.max(largest.elements, elements);
  largest.characters = Math.max(largest.characters, characters);
  const hasScripts = document.querySelector("script:not([type*=json]), [onload], iframe, frame") !== null;
  return {
    hasGrown,
    hasScripts,
    isLoaded: document.readyState === "complete",
    patience: patience(),
    timers: runningTimers(),
  };
}

// What the page may do: go to another on its "host", "reload", change its URL within the "document",
// or "nothing". A navigation that is cancelled here leaves the page loading, as a refused request does not.
let guard = "host";
let attempt = null; // the first place that the page tried to go to since the last click

function setGuard(value) {
  guard = value;
  return location.href;
}

function noteAttempt(address, isWithinDocument) {
  if (!URL.canParse(address, document.baseURI)) return;
  const url = new URL(address, document.baseURI);
  const [page, fragment = ""] = url.href.split("#");
  const namesPlace =
    /^(!|0|top)?$/.test(fragment) ||
    document.getElementById(fragment) ||
    document.getElementsByName(fragment)[0];
  const isHere = url.href === location.href || (page === location.href.split("#")[0] && namesPlace);
  if (/^https?:$/.test(url.protocol) && !isHere) attempt ??= { url: url.href, isWithinDocument };
}

function mayGo({ destination, formData, downloadRequest }) {
  const host = (url) => new URL(url).hostname.replace(/^www\./, "");
  if (destination.sameDocument) return guard !== "nothing" || destination.url === location.href;
  if (formData || downloadRequest !== null) return false;
  if (guard === "reload") return destination.url.split("#")[0] === location.href.split("#")[0];
  return guard === "host" && host(destination.url) === host(location.href);
}

if (window === top) {
  performance.addEventListener("seedloft-open", (event) => noteAttempt(String(event.detail), false));
  window.navigation?.addEventListener("navigate", (event) => {
    if (mayGo(event) || location.href === "about:blank") return;
    event.preventDefault();
    if (!event.formData) noteAttempt(event.destination.url, event.destination.sameDocument);
  });
}
