// Calling a tab's Python functions. desk.py puts IN_EDITOR before this script, and the tab's own scripts after it.

const REPEAT_MS = 5000;

const number = (count) => count.toLocaleString("en");
const notSaved = (count) => `${number(count)} ${count === 1 ? "change is" : "changes are"} not saved yet.`;

// What belongs to this browser tab, and is shared by all the notebook's tabs in it.
const session = (globalThis.seedloftSession ??= startSession());

function startSession() {
  // Keep it in sessionStorage only during a reload, or a duplicated browser tab would get a copy of it.
  const stored = JSON.parse(sessionStorage.getItem("seedloft session"));
  sessionStorage.removeItem("seedloft session");
  const session = {
    last: Promise.resolve(), // calls go one by one, so an export holds every decision made before it
    isLate: false, // the call that is under way has had to be repeated
    pending: [], // the queue's changes that have had no reply, oldest first
    refusals: [], // why changes were not saved, until that is dismissed
    actions: stored?.actions ?? [], // the ids of what it added to decisions.jsonl
    places: stored?.places ?? {}, // by action, where in the queue it was made
    drafts: stored?.drafts ?? {}, // by seed, what was typed and is not saved
    onChange() {},
  };
  addEventListener("pagehide", () => {
    const { actions, places, drafts, pending } = session;
    for (const change of pending) Object.assign(drafts, change.typed);
    sessionStorage.setItem("seedloft session", JSON.stringify({ actions, places, drafts }));
  });
  addEventListener("beforeunload", (event) => session.pending.length && event.preventDefault());
  return session;
}

function exchange(model, request, onDelay) {
  return new Promise((resolve) => {
    const repeater = setInterval(() => {
      onDelay();
      model.send(request);
    }, REPEAT_MS);
    const listener = (reply, buffers) => {
      if (reply.id !== request.id) return;
      clearInterval(repeater);
      model.off("msg:custom", listener);
      resolve({ ...reply, file: buffers?.[0] });
    };
    model.on("msg:custom", listener);
    model.send(request);
  });
}

function say(status, text, isProblem = false) {
  status.textContent = status.title = text;
  status.classList.toggle("problem", isProblem);
}

// Gives `call(name, fields)`, which shows the reply's words in `status`.
// Fields that depend on earlier replies can be a function, which is called when their turn comes.
function caller(model, status) {
  const waiting = "Still working. If this goes on, check that “seedloft review” is running, and reload.";
  function onDelay() {
    session.isLate = true;
    session.onChange();
    say(status, `${session.pending.length ? notSaved(session.pending.length) : ""} ${waiting}`.trim());
  }
  async function ask(call, fields) {
    const request = { id: crypto.randomUUID(), call, fields: fields instanceof Function ? fields() : fields };
    const reply = await exchange(model, request, onDelay);
    session.isLate = false;
    if (reply.action) session.actions.push(reply.action);
    return reply;
  }
  return async (call, fields = {}) => {
    if (session.isLate) onDelay();
    const reply = await (session.last = session.last.then(() => ask(call, fields)));
    const words = `${reply.problem} ${reply.message}`.trim();
    if (words || status.textContent.endsWith(waiting)) say(status, words, Boolean(reply.problem));
    return reply;
  };
}

// A view's own model stops listening when its tab is left, so replies come through the widget's.
function widget(draw) {
  return () => {
    let lasting;
    return {
      initialize({ model }) {
        lasting = model;
      },
      render: ({ el }) => draw(lasting, el),
    };
  };
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function desk(kind) {
  return element("div", `desk ${kind}${IN_EDITOR ? " in-editor" : ""}`);
}

function statusLine() {
  return Object.assign(element("p", "status"), { role: "status" });
}
