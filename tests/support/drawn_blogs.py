"""A made-up blog whose pages are empty until a script draws them."""

from support.blogs import prose
from support.server import Reply, as_json

_SCRIPT = """
const hashed = HASHED, root = document.getElementById("app");
const go = path => { history.pushState(null, "", path); draw() };
async function draw() {
  const path = hashed ? location.hash.slice(1) || "/" : location.pathname;
  const answer = await fetch(`/data${path === "/" ? "/index" : path}.json`);
  if (!answer.ok) return void (root.innerHTML = "<h1>Page not found</h1>");
  const data = await answer.json();
  if (path !== "/") {
    const said = data.comments.map(([who, text], n) => `<li class="comment" id="comment-${n}">
      <cite class="fn">${who}</cite><time datetime="2024-03-02T10:00:00Z">2 March</time>
      <div class="comment-content"><p>${text}</p></div>`);
    root.innerHTML = `<div><h1>${data.title}</h1><div>${data.html}</div></div>
      <div id="comments"><ol class="comment-list">${said.join("")}</ol></div>`;
    return;
  }
  root.innerHTML = "<h1>Sluice diary</h1>" + data.map(([path, title]) => hashed
    ? `<p><a href="#${path}">${title}</a></p>` : `<div class="card">${title}</div>`).join("");
  root.querySelectorAll(".card").forEach((card, n) => card.addEventListener("click", () => go(data[n][0])));
}
addEventListener("popstate", draw);
draw();
"""
_SHELL = '<!doctype html><title>Sluice diary</title><div id="app"></div><script src="/app.js"></script>'


class DrawnBlog:
    """With `hashed` its routes are `#/…`. Otherwise clicks open them, and its 404 page serves them."""

    def __init__(self, web, home, posts=3, *, hashed):
        self.web, self.home, self.hashed, self.texts = web, home, hashed, {}
        self._index = []
        web.pages[home] = _SHELL
        script = _SCRIPT.replace("HASHED", str(hashed).lower())
        web.pages[f"{home}app.js"] = Reply(script, content_type="text/javascript")
        for _ in range(posts):
            self.write()

    def write(self, comments=()):
        name = f"notes/entry-{len(self._index)}"
        url, text = f"{self.home}{'#/' * self.hashed}{name}", prose(f"{self.home}{name}")
        title = prose(name, 4)[:-1]
        self._index.insert(0, [f"/{name}", title])
        self.texts[url] = text
        post = {"title": title, "html": f"<p>{text}</p>", "comments": list(comments)}
        self.web.pages[f"{self.home}data/{name}.json"] = as_json(post)
        self.web.pages[f"{self.home}data/index.json"] = as_json(self._index)
        if not self.hashed:
            self.web.pages[url] = Reply(_SHELL, 404)
        return url
