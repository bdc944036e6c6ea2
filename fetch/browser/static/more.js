// Buttons that show more of a list: "load more" and "next".
let spent = new WeakSet(); // buttons that brought nothing
let spentLabels = new Map();
let seen = new Set(); // the lines, links and pictures of every state so far
let pageNumber = 1;
let more = null;

function startAgain() {
  [spent, spentLabels, seen, pageNumber] = [new WeakSet(), new Map(), new Set(), 1];
  forgetScrolling();
}

function isNextNumber(element, label) {
  if (label !== String(pageNumber + 1)) return false;
  const row = nearest(element, (each) => each.textContent.trim() !== label);
  const numbers = row
    ? [...row.querySelectorAll("*")].slice(0, 100).map((each) => each.textContent.trim())
    : [];
  return numbers.includes(String(pageNumber)) && !element.closest("td");
}

// 0 for a button that adds to a list, 1 for "next", 2 for the next page's number, and -1 for any other element.
function rankAsMore(element) {
  const mayBeButton =
    listening.has(element) || element.matches(`${BUTTONS}, [role=link], [class*=more], [id*=more]`);
  if ((!mayBeButton && element.childElementCount > 0) || element.textContent.length > 200) return -1;
  const isButtonLike = () => mayBeButton || getComputedStyle(element).cursor === "pointer";
  if (!mayBeButton && !(element.textContent.length < 50 && isButtonLike())) return -1;
  const link = nearest(element, isLink);
  const label = plain(link ? element.textContent : labelOf(element));
  const names = namesOf(element);
  if (label.length > 50 || (link && link !== element)) return -1;
  if (WORDS().more.test(label) || (/\bload ?more\b/.test(names) && element.matches("a, button"))) {
    return !link || listening.has(link) || /load/.test(`${label} ${names}`) || link.hash ? 0 : -1;
  }
  const isArrow = /^[›»→>❯]$/.test(element.textContent.trim()) || (!label && /\bnext\b/.test(names));
  if (link) return -1;
  return WORDS().next.test(label) || isArrow ? 1 : isNextNumber(element, label) ? 2 : -1;
}

function findMore() {
  const isOut = (each) =>
    omitted.has(each) || each === notice || each.matches("[disabled], [aria-disabled=true], .disabled");
  const ranked = allElements(document.body ?? document)
    .map((element) => ({ element, rank: spent.has(element) ? -1 : rankAsMore(element) }))
    .filter(({ element, rank }) => rank >= 0 && isShown(element) && !nearest(element, isOut))
    .map((each) => ({ ...each, label: labelOf(each.element), look: lookOf(each.element) }))
    .filter(
      ({ element, label, look }) =>
        !submitsForm(element) && !isUnsafe(element, label) && (spentLabels.get(look + label) ?? 0) < 2,
    );
  const innermost = ranked.filter(
    ({ element }) => !ranked.some((other) => other.element !== element && element.contains(other.element)),
  );
  more = innermost.sort((one, other) => one.rank - other.rank)[0] ?? null;
  return more !== null;
}

function contents() {
  const elements = allElements();
  const addresses = elements.flatMap((each) =>
    isLink(each) ? [each.href] : each.localName === "img" ? [each.src] : [],
  );
  return { lines: new Set(visibleText(document.body).split("\n")), addresses };
}

function pressMore() {
  more.before = contents();
  more.key = [...clickables].find(([, element]) => element.contains(more.element))?.[0] ?? "";
  for (const each of [...more.before.lines, ...more.before.addresses]) seen.add(each);
  press(more.element);
}

function giveUpMore() {
  spent.add(more.element);
  spentLabels.set(more.look + more.label, (spentLabels.get(more.look + more.label) ?? 0) + 1);
}

function effectOfMore() {
  const { lines, addresses } = contents();
  const size = (some) => some.join("").length;
  const lost = size([...more.before.lines].filter((line) => !lines.has(line) && line !== more.label));
  const gained = [...lines].filter((line) => !seen.has(line) && !WORDS().more.test(plain(line)));
  const hasNewAddress = addresses.some((address) => !seen.has(address));
  // A list whose lines give way to others has been swapped. A counter or a calendar changes only short lines.
  const isSwap = lost > size(gained) / 3 || (lost > 40 && Boolean(attempt || more.rank > 0));
  const isNew = hasNewAddress || (isSwap ? gained.some((line) => line.length > 16) : size(gained) > 0);
  if (!isNew || (attempt && (isSwap || more.rank > 0))) giveUpMore();
  if (isSwap && isNew) forgetScrolling();
  if (isNew && more.rank > 0) pageNumber++;
  const { key, label } = more;
  return {
    key,
    label,
    route: routeTaken(),
    hasNewAddress,
    hasAdded: isNew && !isSwap,
    hasSwapped: isNew && isSwap,
  };
}
