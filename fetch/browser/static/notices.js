// Consent notices: finding one by its buttons and its words, and closing it.
const BUTTONS =
  "button, a, [role=button], input[type=button], input[type=submit], [onclick], [class*=btn], [class*=button]";
const NOTICE_CHARACTERS = 4000;
const WALL_CHARACTERS = 1200; // a page that says no more than this may be nothing but a notice
const pressedInNotices = new WeakSet();
let notice = null;
let noticeButton = null;
let framedOverlay = null;

function floats(element) {
  if (element.matches("html, body")) return false;
  return (
    element.matches("dialog, [role=dialog], [role=alertdialog]") ||
    /fixed|sticky/.test(getComputedStyle(element).position)
  );
}

function isInView(element) {
  if (!element.checkVisibility({ opacityProperty: true, checkOpacity: true }) || !isShown(element))
    return false;
  const box = element.getBoundingClientRect();
  return (
    !nearest(element, floats) ||
    (box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth)
  );
}

function asksConsent(element, most) {
  const text = visibleText(element, most);
  return text.length <= most && WORDS().consent.test(text.toLowerCase());
}

function noticeAround(button) {
  const isNamed = (element) =>
    !element.matches("html, body, main, article") && /cookie|consent|gdpr/.test(namesOf(element));
  let found = null;
  for (let element = parentOf(button); element; element = parentOf(element)) {
    if (!floats(element) && !isNamed(element)) continue;
    if (element.querySelector("main, article")) break;
    if (asksConsent(element, NOTICE_CHARACTERS)) found = element;
    if (found && floats(element)) break;
  }
  return found;
}

// Whether the middle of the window is behind the overlay, or behind its backdrop.
function isCovered(overlay) {
  const box = overlay.getBoundingClientRect();
  const fills = ({ width, height }) => width * height > (innerWidth * innerHeight) / 2;
  if (overlay.matches(":modal") || (floats(overlay) && fills(box))) return true;
  return document.elementsFromPoint(innerWidth / 2, innerHeight / 2).some((element) => {
    const isBackdrop = () =>
      fills(element.getBoundingClientRect()) && (element.contains(overlay) || !visibleText(element, 1));
    const { position, zIndex } = getComputedStyle(element);
    return position === "fixed" && zIndex > 0 && isBackdrop() && !element.querySelector("main, article");
  });
}

function findNotice() {
  if (!document.body) return null;
  const elements = allElements();
  const texts = [document.body, ...elements.map((element) => element.shadowRoot).filter(Boolean)];
  if (!texts.some((root) => WORDS().consent.test(root.textContent.toLowerCase()))) return null;
  const choices = [];
  for (const button of elements) {
    if (!button.matches(BUTTONS) || button.textContent.length > 200 || button.querySelector("button, a"))
      continue;
    const label = plain(labelOf(button));
    const rank = [WORDS().reject, WORDS().accept, WORDS().dismiss].findIndex((words) => words.test(label));
    if (rank < 0 || !isShown(button)) continue;
    const isAlone =
      rank < 2 && asksConsent(document.body, window === top ? WALL_CHARACTERS : NOTICE_CHARACTERS);
    const around = noticeAround(button) ?? (isAlone ? document.body : null);
    if (!around || !(around === document.body || isInView(around) || isInView(button))) continue;
    const leaves = isLink(button) && !button.getAttribute("href").startsWith("#") && around === document.body;
    const isUsable =
      !submitsForm(button) && !leaves && !pressedInNotices.has(button) && !WORDS().paying.test(label);
    choices.push({ button, around, rank: isUsable ? rank : Infinity });
  }
  if (!choices.length) return null;
  const best = choices.reduce((one, other) => (other.rank < one.rank ? other : one));
  [notice, noticeButton] = [best.around, best.button];
  return {
    canClose: best.rank < Infinity,
    covers: notice === document.body ? isOnlyNotice() : isCovered(notice),
  };
}

// Whether the notice's own words are most of what the page says.
function isOnlyNotice() {
  const lines = visibleText(document.body).split("\n");
  const about = lines.filter((line) => WORDS().consent.test(line.toLowerCase()));
  const length = about.join("").length;
  return length > 40 && length > lines.filter((line) => line.length > 60).join("").length / 2;
}

function closeNotice() {
  pressedInNotices.add(noticeButton);
  click(noticeButton);
}

function findFramedOverlay() {
  const frames = allElements().filter((element) => element.localName === "iframe" && isInView(element));
  framedOverlay = frames
    .map((frame) => nearest(frame, floats))
    .find((found) => found && visibleText(found, 200).length < 200);
  return framedOverlay ? { covers: isCovered(framedOverlay) } : null;
}

function takeOverlayAsNotice() {
  notice = framedOverlay;
}

async function awaitNoticeGone() {
  if (!notice || notice === document.body) return;
  for (let pauses = 0; pauses < 8 && isInView(notice); pauses++) {
    for (const fading of document.getAnimations()) {
      if (fading.playbackRate && fading.effect?.getComputedTiming().endTime < Infinity) fading.finish();
    }
    await sleep(100);
  }
  if (isInView(notice)) return;
  omitted.add(notice);
  for (const element of allElements(notice)) links.delete(element.href);
}
