// Runs in the page's own world with the console's getEventListeners, which sees only that world's listeners.
(function report(root, listenersOf) {
  const elements = root.querySelectorAll("*");
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index];
    const listeners = listenersOf(element);
    if (listeners.click || listeners.mousedown || listeners.mouseup || listeners.pointerup) {
      element.dispatchEvent(new Event("seedloft-listens", { composed: true }));
    }
    if (element.shadowRoot) report(element.shadowRoot, listenersOf);
  }
})(document, getEventListeners);
