// Reading elements as a reader sees them, through open shadow roots.
const UNSEEN = new Set(["script", "style", "noscript", "template", "select", "textarea", "iframe", "canvas"]);
const omitted = new WeakSet(); // notices that were closed

function allElements(root = document, found = []) {
  for (const element of root.querySelectorAll("*")) {
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : node.childNodes;
}

function parentOf(element) {
  return element.assignedSlot ?? element.parentElement ?? element.getRootNode().host ?? null;
}

function nearest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true, checkVisibilityCSS: true })) return false;
  const box = element.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

// Like innerText, which leaves out shadow roots. It stops soon after `most` characters.
function visibleText(root, most = Infinity) {
  let text = "";
  let length = 0;
  const read = (element) => {
    if (UNSEEN.has(element.localName) || omitted.has(element)) return;
    const { display, visibility, whiteSpace } = getComputedStyle(element);
    if (display === "none") return;
    const isInline = /^(inline|contents|ruby|math)/.test(display) && element.localName !== "br";
    const edge = isInline ? "" : display === "table-cell" ? " " : "\n";
    const isFolded = element.localName === "details" && !element.open;
    text += edge;
    for (const child of childrenOf(element)) {
      if (length > most) break;
      if (isFolded && child.localName !== "summary") continue;
      if (child.nodeType === Node.ELEMENT_NODE) read(child);
      else if (child.nodeType === Node.TEXT_NODE && visibility === "visible") {
        text += whiteSpace.startsWith("pre") ? child.data : child.data.replace(/\s+/g, " ");
        length += child.data.trim().length;
      }
    }
    text += edge;
  };
  if (root) read(root);
  const lines = text.split("\n").map((line) => line.replace(/\s+/g, " ").trim());
  return lines.filter(Boolean).join("\n");
}

function labelOf(element) {
  const text = visibleText(element, 200) || element.textContent.slice(0, 2000);
  const named = element.getAttribute("aria-label") || element.getAttribute("title");
  const other = element.localName === "input" ? element.value : element.querySelector("img[alt]")?.alt;
  const label = plain(text) ? text : named || other || text;
  return label.replace(/\s+/g, " ").trim().slice(0, 200);
}

function namesOf(element) {
  const names = `${element.getAttribute("id") ?? ""} ${element.getAttribute("class") ?? ""}`;
  return plain(names.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

function isLink(element) {
  const href = element.matches("a, area") ? element.getAttribute("href") : null;
  return href !== null && !/^\s*(#!?\s*$|#0$|javascript:|$)/i.test(href);
}

function submitsForm(element) {
  const control = nearest(element, (each) => each.matches("button, input"));
  return Boolean(control?.form) && control.type !== "button";
}

function click(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const where = { clientX: left + width / 2, clientY: top + height / 2 };
  const options = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, ...where };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const Kind = type.startsWith("mouse") ? MouseEvent : PointerEvent;
    element.dispatchEvent(new Kind(type, { ...options, pointerType: "mouse", isPrimary: true }));
  }
}

// The links of every state of the page, since a list may drop its items as it shows others.
const links = new Map();
let linksReported = 0;

function keepLinks(elements = allElements()) {
  for (const element of elements) {
    if (!(element instanceof HTMLAnchorElement) || links.has(element.href) || !isLink(element)) continue;
    if (/^https?:/.test(element.href) && !nearest(element, (each) => omitted.has(each) || each === notice)) {
      links.set(element.href, element.textContent.slice(0, 2000).replace(/\s+/g, " ").trim().slice(0, 200));
    }
  }
}

function newLinks() {
  keepLinks();
  const found = [...links].slice(linksReported);
  linksReported = links.size;
  return found;
}
