// Elements that act as links without being links.
const MOST_CLICKABLES = 2000;
const CONTROLS =
  "input, select, textarea, label, option, summary, video, audio, iframe, [contenteditable], [disabled], [aria-disabled=true], " +
  "[role=switch], [role=checkbox], [role=radio], [role=slider]";
const MENUS = "nav, header, aside, [role=navigation], [role=menubar], [role=menu], [role=banner]";
const HEADINGS = "h1, h2, h3, h4, h5, h6";
const listening = new WeakSet();
const probed = new WeakSet();
let clickables = new Map(); // key: element

function noteListener(event) {
  listening.add(event.composedPath()[0]);
}

// Only a short label is judged by its words, since a post may be about deleting or buying.
function isUnsafe(element, label) {
  const words = plain(label);
  const isShort =
    words.split(" ").length <= 4 && words.length <= 30 && (words.match(/[\u3040-\ud7af]/g) ?? []).length <= 6;
  const names = `${namesOf(element)} ${plain(element.getAttribute("aria-label") ?? "")}`;
  return isShort && (WORDS().unsafe.test(words) || WORDS().unsafe.test(names));
}

function lookOf(element) {
  const describe = (each) => {
    const classes = [...(each?.classList ?? [])].filter(
      (name) => !/active|current|select|focus|hover|open|anim|visible/i.test(name),
    );
    return [each?.localName, ...classes.slice(0, 3)].join(".").replace(/\d+/g, "");
  };
  const handler = (element.getAttribute("onclick") ?? "").match(/^[\s\w.]{0,40}/)[0];
  const traits = [handler, element.querySelector(HEADINGS)?.localName, element.closest(MENUS)?.localName];
  return `${describe(parentOf(element))}>${describe(element)} ${traits}`;
}

function isClickable(element) {
  if (!(element instanceof HTMLElement || element.localName === "svg") || element.matches("html, head, body"))
    return false;
  const pointsAt = (each) => each && getComputedStyle(each).cursor === "pointer";
  const isMeant =
    listening.has(element) ||
    element.matches("a:not([name]), button, [onclick], [role=link], [role=button], [role=menuitem]");
  if (!isMeant && !(pointsAt(element) && !pointsAt(parentOf(element)))) return false;
  if (
    nearest(element, (each) => isLink(each) || omitted.has(each) || each === notice || each.matches(CONTROLS))
  )
    return false;
  if (submitsForm(element)) return false;
  if (element.getElementsByTagName("*").length > 80 || element.querySelector("input, textarea, select"))
    return false;
  // A listener on a list of links is there for the links.
  if (!pointsAt(element) && element.querySelectorAll("a[href]").length > 1) return false;
  return (
    isShown(element) || (listening.has(element) && Boolean(nearest(element, (each) => each.matches(MENUS))))
  );
}

// The text around an element, which tells one "Read more" from another.
function contextOf(element, label) {
  const around = nearest(parentOf(element), (each) => each.textContent.trim().length > label.length + 8);
  return around ? visibleText(around, 80).slice(0, 80) : "";
}

function findClickables(elements = allElements()) {
  const found = elements.filter(isClickable).slice(0, MOST_CLICKABLES);
  const described = found.map((element) => ({ element, label: labelOf(element), look: lookOf(element) }));
  const counts = new Map();
  for (const { label, look } of described) counts.set(look + label, (counts.get(look + label) ?? 0) + 1);
  const titles = new Map(); // for each look, how many more labels are long than short
  for (const { label, look } of described)
    titles.set(look, (titles.get(look) ?? 0) + (label.length >= 20 ? 1 : -1));
  clickables = new Map();
  return described.flatMap(({ element, label, look }) => {
    const isHeading = element.matches(`${HEADINGS}, :has(${HEADINGS}), :is(${HEADINGS}) > a`);
    if (!isHeading && !(label.length < 20 && titles.get(look) > 0) && isUnsafe(element, label)) return [];
    const words = plain(label);
    const picture =
      (element.localName === "img" ? element : element.querySelector("img"))?.getAttribute("src") ?? "";
    const isTitle = words.length >= 25;
    const isInMenu = Boolean(nearest(element, (each) => each.matches(MENUS))) && !element.closest("article");
    const context = isTitle || (isInMenu && counts.get(look + label) === 1) ? "" : contextOf(element, label);
    let key = [look, label, words ? "" : picture.slice(0, 200), context].join("|");
    while (clickables.has(key)) key += "+";
    clickables.set(key, element);
    const isRelative =
      !isTitle && (!/\p{L}/u.test(words) || WORDS().relative.test(`${words} ${namesOf(element)}`));
    return [{ key, look, label, is_constant: isTitle || isHeading || isInMenu, is_relative: isRelative }];
  });
}

function survey() {
  // A button that changes its label when it is clicked is not a new one.
  return {
    links: newLinks(),
    clickables: findClickables().filter(({ key }) => !probed.has(clickables.get(key))),
  };
}

function hasClickable(key) {
  findClickables();
  return clickables.has(key);
}

// The page's URL stays as it is from the first press, and where it would have gone is noted.
function press(element, isProbing = false) {
  performance.dispatchEvent(new CustomEvent("seedloft-probing", { detail: isProbing }));
  [guard, attempt] = ["nothing", null];
  click(element);
}

// A click lands on the title, and rises from there to whichever element listens.
async function probe(key) {
  const element = clickables.get(key);
  probed.add(element);
  const title = element.querySelector(HEADINGS);
  const isFree = title && !nearest(title, (each) => isLink(each) || each.localName === "button");
  const animations = new Set(document.getAnimations());
  let isChanging = false;
  const changes = new MutationObserver(() => (isChanging = true));
  changes.observe(document, { attributes: true, subtree: true });
  press(isFree ? title : element, true);
  await sleep(0);
  // A page may fade out before it goes.
  for (let waits = 0; !attempt && isChanging && waits < 20; waits++) {
    isChanging = document
      .getAnimations()
      .some((each) => each.playState === "running" && !animations.has(each));
    await sleep(50);
  }
  changes.disconnect();
  return routeTaken();
}

function routeTaken() {
  return attempt?.url ?? null;
}

function routerHasMoved() {
  return attempt.isWithinDocument;
}

// A router may have drawn the other page although the URL stayed. It reads the URL again at this event.
function returnRouter() {
  if (isSamePage() && [...clickables.values()].every((element) => element.isConnected)) return false;
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  if (attempt.url.includes("#"))
    dispatchEvent(new HashChangeEvent("hashchange", { oldURL: attempt.url, newURL: location.href }));
  return true;
}

let pageMark = "";

function headings() {
  return allElements()
    .filter((element) => element.localName === "h1")
    .slice(0, 1)
    .map((each) => each.textContent)
    .join();
}

function markPage() {
  pageMark = headings();
}

function isSamePage() {
  return headings() === pageMark;
}
