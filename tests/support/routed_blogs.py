"""Two blogs that only scripts draw: one with pushState routes and JSON, one with #/ routes and Markdown."""

import json

from support.blogs import prose
from support.server import Reply, as_json

PICTURE = Reply(
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>', content_type="image/svg+xml"
)
_SHELL = """<!doctype html><html lang=en><meta charset=utf-8><title>{}</title>
<link rel=icon href="data:,"><div id=app></div><script src="/app.js"></script>"""
_ARTICLE = """
const article = (title, day, body) => `
  <header><a href="${HOME}">Home</a></header><main><article><h1>${title}</h1>
  <time datetime="${day}">${day}</time><div class=entry-content>${body}</div></article></main>`;
const app = document.getElementById("app");
"""
_WITH_JSON = """const HOME = "/";
const get = url => fetch(url).then(response => response.json());
async function draw() {
  const index = await get("/api/posts.json"), slug = location.pathname.split("/")[2];
  if (!slug) {
    index.posts.forEach(post => fetch(`/api/${post.slug}.json`));  // a prefetch
    app.innerHTML = index.posts.map(post => `<h2><a href="/posts/${post.slug}">${post.title}</a></h2>
      <p>${post.excerpt}`).join("");
    return;
  }
  const post = await get(`/api/${slug}.json`);
  const asked = await fetch("http://talk.example/graphql", {method: "POST",
    body: JSON.stringify({query: "query { comments }", variables: {slug}})});
  const comments = (await asked.json()).comments.map((one, n) => `<li class=comment id=comment-${slug}-${n}>
    <cite class=fn>${one.author}</cite><div class=comment-content><p>${one.text}</p></div>`).join("");
  document.title = post.title;
  app.innerHTML = article(post.title, post.day, `<p>${post.text}</p><img src="${post.picture}" alt="">`)
    + `<div id=comments><ol class=comment-list>${comments}</ol></div>`;
}
addEventListener("click", event => {
  event.preventDefault();
  history.pushState(null, "", event.target.getAttribute("href"));
  draw();
});
"""
_WITH_MARKDOWN = """const HOME = "#/";
async function draw() {
  const slug = location.hash.split("/")[2];
  const source = await (await fetch(slug ? `/${slug}.md` : "/index.md")).text();
  if (!slug) return app.innerHTML = source.replace(/\\* \\[(.*)\\]\\((.*)\\)/g, '<p><a href="#$2">$1</a>');
  const [title, day, text, picture] = source.slice(2).split("\\n\\n");
  document.title = title;
  app.innerHTML = article(title, day, `<p>${text}</p><img src="${picture.slice(4, -1)}" alt="">`);
}
addEventListener("hashchange", draw);
"""


class _Drawn:
    def __init__(self, web, home, route, script):
        self.home = home
        self.posts = [
            {
                "slug": (slug := f"note-from-the-{name}"),
                "url": f"{home}{route}/{slug}",
                "title": prose(f"{home} {name} title", 4)[:-1],
                "day": f"2024-03-0{n + 1}",
                "text": prose(f"{home} {name}", 150),
                "picture": f"{home}{name}.svg",
            }
            for n, name in enumerate(("weir", "mill", "ferry"))
        ]
        web.pages[home] = _SHELL.format("Notes")
        web.pages[f"{home}app.js"] = Reply(f"{_ARTICLE}{script}draw();", content_type="text/javascript")
        web.pages |= {post["picture"]: PICTURE for post in self.posts}


class JsonBlog(_Drawn):
    """Its posts' URLs give its 404 page, as on a static host. Its comments come by POST from another host."""

    def __init__(self, web):
        super().__init__(web, "http://json.example/", "posts", _WITH_JSON)
        self.comments = {
            post["slug"]: [{"author": name, "text": prose(post["slug"] + name, 20)} for name in ("Ada", "Bo")]
            for post in self.posts
        }
        index = [{"slug": p["slug"], "title": p["title"], "excerpt": p["text"][:150]} for p in self.posts]
        web.pages[f"{self.home}api/posts.json"] = as_json({"posts": index})
        for post, previous in zip(self.posts, [None, *index], strict=False):
            web.pages[post["url"]] = Reply(web.pages[self.home], 404)
            web.pages[f"{self.home}api/{post['slug']}.json"] = as_json(post | {"previous": previous})
        web.pages["http://talk.example/graphql"] = lambda handler: as_json(
            {"comments": self.comments[json.loads(handler.body)["variables"]["slug"]]},
            Access_Control_Allow_Origin="*",
        )


class MarkdownBlog(_Drawn):
    def __init__(self, web):
        super().__init__(web, "http://markdown.example/", "#/posts", _WITH_MARKDOWN)
        files = {"index": "\n".join(f"* [{post['title']}](/posts/{post['slug']})" for post in self.posts)}
        for post in self.posts:
            files[post["slug"]] = "# {title}\n\n{day}\n\n{text}\n\n![]({picture})".format(**post)
        for name, text in files.items():
            web.pages[f"{self.home}{name}.md"] = Reply(text, content_type="text/markdown")
