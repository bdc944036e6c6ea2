// Draws the blog from JSON, and moves between its pages without loading another.
const app = document.getElementById("app");
const read = async (path) => (await fetch(path)).json();
const blog = await read("/api/blog.json");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function byline({ author, published, day }) {
  const name = make("span", { className: "author" }, author);
  return make("p", { className: "small" }, name, ", ", make("time", { dateTime: published }, day));
}

function teaser(post) {
  const heading = make("h2", {}, make("a", { href: post.path }, post.title));
  return make("article", {}, heading, byline(post), make("p", {}, post.excerpt));
}

function comment(each) {
  const text = make("p", { className: "comment-text" }, each.text);
  const properties = { className: "comment", id: `comment-${each.id}` };
  return make("div", properties, byline(each), text, ...each.replies.map(comment));
}

async function drawList(main, path) {
  const { posts, next } = await read(path);
  main.append(...posts.map(teaser));
  if (!next) return;
  const more = main.appendChild(make("button", {}, "Load more"));
  more.onclick = () => {
    more.remove();
    drawList(main, next);
  };
}

async function drawPost(main, path) {
  const post = await read(`/api${path}post.json`);
  document.title = `${post.title} – ${blog.title}`;
  const body = make("div", { className: "prose", innerHTML: post.html });
  main.append(make("article", {}, make("h1", {}, post.title), byline(post), body));
  const comments = await read(`/api${path}comments.json`);
  if (comments.length) {
    main.append(make("section", { id: "comments" }, make("h2", {}, "Comments"), ...comments.map(comment)));
  }
}

function draw() {
  const main = make("main", {});
  const header = make("header", {}, make("a", { href: "/" }, blog.title), make("p", {}, blog.tagline));
  app.replaceChildren(header, main, make("footer", {}, "The kitchen and its cooks are made up."));
  document.title = blog.title;
  if (location.pathname === "/") drawList(main, blog.posts);
  else drawPost(main, location.pathname);
}

app.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.origin !== location.origin) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  draw();
});
addEventListener("popstate", draw);
draw();
