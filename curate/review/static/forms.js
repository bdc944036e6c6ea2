// A tab that is a form. Python draws it, and draws it again when a button is pressed or a `data-live` field changes.

function save(name, bytes) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A chosen file travels as its name and a data: URL.
async function fieldsOf(form, submitter) {
  const packed = (file) => new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ name: file.name, data_url: reader.result });
    reader.readAsDataURL(file);
  });
  const fields = {};
  for (const [name, value] of new FormData(form, submitter)) fields[name] = value instanceof File ? await packed(value) : value;
  return fields;
}

function draw(model, el) {
  const [root, content, status] = [desk("form"), element("div", "sheet"), statusLine()];
  root.append(content, status);
  el.append(root);
  const call = caller(model, status);

  async function send(name, fields) {
    const focused = content.querySelector(":focus");
    say(status, "Working…");
    content.ariaBusy = "true";
    const reply = await call(name, await fields);
    content.ariaBusy = "false";
    if (!reply.message && !reply.problem) say(status, "");
    if (reply.file) save(reply.data.filename, reply.file);
    if (reply.html === null) return;
    content.innerHTML = reply.html;
    content.scrollTop = 0;
    const namesakes = [...content.querySelectorAll("[name]")].filter((field) => field.name === focused?.name);
    (namesakes.find((field) => field.value === focused.value) ?? namesakes[0])?.focus({ preventScroll: true });
  }

  content.addEventListener("submit", (event) => {
    event.preventDefault();
    const { target, submitter } = event;
    if (content.ariaBusy !== "true") send(submitter?.dataset.call ?? "show", fieldsOf(target, submitter));
  });
  content.addEventListener("change", ({ target }) => {
    if ("live" in target.dataset) send("show", fieldsOf(target.form));
  });
  send("show", {}).then(() => {
    if (session.refusals.length) say(status, "A change was not saved. The Queue tab says why.", true);
  });
}

export default widget(draw);
