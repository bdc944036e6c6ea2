// The DOM as HTML, in the parts that dom.py joins. Open shadow roots become ordinary children.
const VOID = new Set("area base br col embed hr img input link meta param source track wbr frame".split(" "));
const RAW = new Set(["script", "style", "xmp", "noembed", "noframes"]);
const ROUTE = "\x01";

function escapeHtml(text) {
  return text.replace(/[&<>]/g, (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[character]);
}

function attribute(name, value) {
  return ` ${name}="${escapeHtml(value).replaceAll('"', "&quot;")}"`;
}

function isLeftOut(element) {
  return (
    omitted.has(element) || element.matches("noscript, base, meta[charset], meta[http-equiv=content-type i]")
  );
}

function snapshot(askedUrl, mostCharacters) {
  if (!document.documentElement) return { parts: [], ending: "", text: "", links: [] };
  const keys = new Map([...clickables].map(([key, element]) => [element, key]));
  const parts = [];
  const shown = [];
  let html = "";
  let size = 0;
  const flush = (...others) => {
    parts.push(html, ...others);
    size += html.length;
    html = "";
  };

  const write = (node) => {
    if (node.nodeType === Node.TEXT_NODE || node.nodeType === Node.CDATA_SECTION_NODE)
      html += escapeHtml(node.data);
    else if (node.nodeType === Node.COMMENT_NODE) html += `<!--${node.data.replace(/^-?>|--!?>/g, "")}-->`;
    else if (node.nodeType === Node.ELEMENT_NODE && !isLeftOut(node)) writeElement(node);
  };

  const writeElement = (element) => {
    const name = element.localName;
    if (element.getRootNode() !== document && (name === "slot" || name === "style")) {
      if (name === "slot") for (const child of childrenOf(element)) write(child);
      return;
    }
    if (element instanceof HTMLAnchorElement) shown.push(element.href);
    // A link cannot hold another, nor a table's cells. Such an element's route goes at the end of the page.
    const key = keys.has(element) && !element.matches("tr, tbody, table") ? keys.get(element) : undefined;
    const isWrapped =
      key && name !== "a" && !element.querySelector("a") && !nearest(parentOf(element), isAnchor);
    const isOutside = VOID.has(name) || name === "svg" || name === "button";
    const wrap = (tag) => isWrapped && flush([key, tag, ""]);
    if (isWrapped) wrapped.add(element);
    if (isOutside) wrap(`<a href="${ROUTE}">`);
    html += `<${name}`;
    for (const each of element.attributes) {
      if (!(key && name === "a" && each.name === "href")) html += attribute(each.name, each.value);
    }
    if (key && name === "a") {
      flush([
        key,
        ` href="${ROUTE}"`,
        element.hasAttribute("href") ? attribute("href", element.getAttribute("href")) : "",
      ]);
    }
    html += ">";
    if (element === document.head) html += headStart();
    if (!isOutside) wrap(`<a href="${ROUTE}">`);
    if (RAW.has(name) && element instanceof HTMLElement) {
      html += element.textContent.replace(new RegExp(`</(?=${name})`, "gi"), "<\\/");
    } else if (name === "template") html += element.innerHTML;
    else if (!VOID.has(name) && name !== "iframe") for (const child of childrenOf(element)) write(child);
    if (!isOutside) wrap("</a>");
    if (element === document.body) flush();
    if (element === document.body) bodyEnd = parts.length;
    if (!VOID.has(name)) html += `</${name}>`;
    if (isOutside) wrap("</a>");
  };

  const wrapped = new Set();
  const isAnchor = (element) => element.localName === "a" || wrapped.has(element);
  const headStart = () => {
    const base = document.baseURI.split("#")[0];
    const differs = base !== askedUrl.split("#")[0] && /^https?:/.test(base);
    return `<meta charset="utf-8">${differs ? `<base${attribute("href", base)}>` : ""}`;
  };
  let bodyEnd;
  write(document.documentElement);
  flush();
  if (size > mostCharacters) return null;
  const ending = parts
    .splice(bodyEnd ?? parts.length)
    .map((part) => (typeof part === "string" ? part : part[2]));
  return { parts, ending: ending.join(""), text: visibleText(document.body), links: shown };
}
