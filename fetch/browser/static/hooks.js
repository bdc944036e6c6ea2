// Runs in the page's own world before its scripts. It reports to the isolated world by events on
// `performance`, whose listeners outlast document.open().
(() => {
  const { CustomEvent, Number, String, performance, clearTimeout, setTimeout, setInterval } = window;
  const MOST_LINKS = 4; // in a chain of timers that ends
  const now = performance.now.bind(performance);
  const tell = (name, detail) => performance.dispatchEvent(new CustomEvent(name, { detail }));

  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  window.alert = window.print = () => {};
  for (const name of ["log", "info", "debug", "warn", "error", "trace", "dir", "table"]) {
    console[name] = () => {}; // each message would be sent to the driver
  }
  window.confirm = () => false;
  window.prompt = () => null;
  window.open = (url) => {
    if (url) tell("seedloft-open", String(url));
    return null;
  };

  const { click } = HTMLElement.prototype;
  HTMLAnchorElement.prototype.click = function () {
    if (this.target === "_blank" && !this.download) tell("seedloft-open", this.href);
    click.call(this);
  };

  // Going back would leave the page. A router that is told that its push failed draws nothing in its place.
  History.prototype.back = History.prototype.forward = History.prototype.go = () => {};
  const { pushState } = History.prototype;
  let isProbing = false;
  performance.addEventListener("seedloft-probing", ({ detail }) => (isProbing = detail));
  History.prototype.pushState = function (state, title, url) {
    pushState.call(this, state, title, url);
    if (isProbing && url && new URL(url, document.baseURI).href !== location.href) throw new Error("Refused");
  };

  // Answers come at a polite pace, so a page's time limits, such as a module loader's, are stretched.
  const stretched = (delay) => (delay > 5000 ? Math.min(delay * 20, 2 ** 31 - 1) : delay);
  const pending = Object.create(null); // the timers that are worth waiting for, by id
  let fired = { delay: -1, depth: 0, end: 0 };

  function fire(handler, values, delay, depth) {
    fired = { delay, depth, end: Infinity };
    try {
      typeof handler === "function" ? handler.apply(window, values) : (0, eval)(String(handler));
    } finally {
      fired.end = now();
    }
  }

  window.setTimeout = function (handler, delay, ...values) {
    delay = Number(delay) || 0;
    // A timer that is set again as it fires is a clock or an animation, and would never be done.
    const isChained = now() - fired.end < 4;
    const depth = isChained ? fired.depth + 1 : 0;
    const run = () => {
      delete pending[id];
      fire(handler, values, delay, depth);
    };
    const id = setTimeout(run, stretched(delay));
    if (delay > 0 && depth < MOST_LINKS && !(isChained && delay === fired.delay)) {
      pending[id] = { run, delay, due: now() + delay };
    }
    return id;
  };
  window.setInterval = function (handler, delay, ...values) {
    delay = Number(delay) || 0;
    const run = () => {
      delete pending[id];
      fire(handler, values, -1, MOST_LINKS);
    };
    const id = setInterval(run, stretched(delay));
    if (now() - fired.end >= 4) pending[id] = { run, delay, due: now() + delay, repeats: true };
    return id;
  };
  window.clearTimeout = window.clearInterval = function (id) {
    delete pending[id];
    clearTimeout(id);
  };

  performance.addEventListener("seedloft-ask-timers", () => {
    let delays = "";
    for (const id in pending) delays += ` ${pending[id].delay}`;
    tell("seedloft-timers", delays);
  });
  // Fires the next timer that is no longer than so many milliseconds.
  performance.addEventListener("seedloft-hurry", ({ detail }) => {
    let next;
    for (const id in pending) {
      if (pending[id].delay <= detail && !(pending[next]?.due <= pending[id].due)) next = id;
    }
    if (!next) return;
    if (!pending[next].repeats) clearTimeout(Number(next));
    pending[next].run();
  });
})();
