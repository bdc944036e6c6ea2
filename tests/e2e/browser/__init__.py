"""A package, so that its Chromium is closed before other tests start an event loop."""
