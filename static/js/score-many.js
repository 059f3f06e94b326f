// Score many. The sheet is kept in sessionStorage until it is sent, so that it outlasts a sign-in or a link.

import { enableSheet, form } from "./sheet.js";
import { addHiddenFields, attempt, notice, parse, post, refreshCsrfToken, serialize, showFailure } from "./unsaved.js";

/** Have the server draw the kept sheet again, under the filters of this address if it has any. */
function restore(kept) {
  const fields = new URLSearchParams(kept);
  if (location.search) fields.delete("q");
  for (const [name, value] of new URLSearchParams(location.search)) fields.set(name, value);
  fields.set("_then", "show");
  const carrier = Object.assign(document.createElement("form"), { method: "post", action: form.action });
  addHiddenFields(carrier, fields);
  document.body.appendChild(carrier).submit();
}

function enable() {
  const key = `score-many:${form.elements._account.value}:${location.pathname}`;
  const keep = () => attempt(() => sessionStorage.setItem(key, serialize(form)));
  const kept = attempt(() => sessionStorage.getItem(key));
  if (form.dataset.posted) {
    history.replaceState(history.state, "", form.dataset.posted);
    keep();
  } else if (kept) {
    // Forget it first, so that a sheet that can no longer be drawn does not block the page.
    sessionStorage.removeItem(key);
    return restore(kept);
  }

  enableSheet({ current: () => form.querySelector("[data-dimension]") });
  form.addEventListener("input", keep);
  form.addEventListener("click", ({ target }) => {
    const which = target.dataset.tick;
    if (!which) return;
    for (const box of form.querySelectorAll("[name=subjects]")) {
      box.checked = which === "all" || (which === "unscored" && "unscored" in box.dataset);
    }
    keep();
  });

  // The sheet must never show one dimension while the menu names another.
  const menu = form.elements.dimension;
  const shown = menu.value;
  menu.addEventListener("change", () => form.requestSubmit(document.getElementById("show")));

  document.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap = detail.xhr.status === 200));
  document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.status >= 400) showFailure(xhr.status, parse(xhr.responseText));
    else notice.hidden = true;
  });

  // Leave the page only once the server is known to take the sheet from this account.
  let leaving = false;
  form.addEventListener("submit", async (event) => {
    if (leaving) return void (leaving = false);
    event.preventDefault();
    const { status, answer } = await post(form.action, new URLSearchParams(`${serialize(form)}&_then=show`));
    if (status !== 200) {
      menu.value = shown;
      showFailure(status, answer);
      return notice.scrollIntoView({ block: "nearest" });
    }
    attempt(() => sessionStorage.removeItem(key));
    refreshCsrfToken();
    leaving = true;
    form.requestSubmit(event.submitter);
  });
}

if (form) enable();
