// The draft saves itself. Whatever the server has not taken yet is also kept in this browser.

const PAUSE_MS = 300;

export async function enableDraft(form) {
  const key = `draft:${form.dataset.owner}:${form.dataset.draft}`;
  const state = document.getElementById("draft-state");
  const notice = document.getElementById("unsaved");
  let unsent = false;
  let leaving = false;
  let timer;
  let status;
  let cause;
  let saving = Promise.resolve();

  const local = {
    read: () => attempt(() => localStorage.getItem(key)),
    write: () => attempt(() => localStorage.setItem(key, new URLSearchParams(new FormData(form)))),
    clear: () => attempt(() => localStorage.removeItem(key)),
  };

  // Signing in again, in another tab, changes the token.
  function csrfToken() {
    const field = form.elements.csrfmiddlewaretoken;
    field.value = document.cookie.match(/(?:^|; )anchorline_csrf=([^;]+)/)?.[1] ?? field.value;
    return field.value;
  }

  async function send() {
    if (!unsent) return;
    unsent = false;
    status = 0;
    csrfToken();
    // Each save must be stored, even one that repeats an earlier one, so it goes without the form's key.
    const request = { source: form, target: "#rail", values: { _once: "" } };
    await htmx.ajax("POST", form.dataset.draft, request).catch(() => {});
    const saved = status === 200;
    if (saved && !unsent) local.clear();
    unsent ||= !saved;
    state.textContent = saved ? "Draft saved" : "Draft not saved";
    notice.hidden = saved;
    document.getElementById("signed-out").hidden = status !== 401;
    document.getElementById("other-cause").textContent = status === 401 ? "" : cause;
  }

  // One at a time, so that an older save never lands on a newer one.
  function save() {
    clearTimeout(timer);
    return (saving = saving.then(send));
  }

  function changed() {
    unsent = true;
    local.write();
    state.textContent = "Saving…";
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }

  form.addEventListener("htmx:afterRequest", ({ detail, target }) => {
    if (target !== form) return;
    status = detail.xhr.status;
    const answer = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
    cause = answer.getElementById("detail")?.textContent ?? "Check your connection. It saves again as you type.";
  });
  // A refusal is told in the notice, and must not take the rail's place.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap = detail.xhr.status === 200));
  form.addEventListener("input", ({ target }) => target.name === "_start_from" || changed());
  addEventListener("focus", save);
  addEventListener("online", save);

  // A save that was still under way would bring the draft back after the review had settled it.
  form.addEventListener("submit", async (event) => {
    if (leaving) return void (leaving = false);
    event.preventDefault();
    await save();
    // Only a draft that is invalid goes on, to be told where. Any other refusal would take the typing off the screen.
    if (unsent && status !== 422) return notice.scrollIntoView({ block: "nearest" });
    local.clear();
    csrfToken();
    // A form ignores a request to submit while it is still handling the first.
    setTimeout(() => {
      leaving = true;
      form.requestSubmit(event.submitter);
    });
  });

  const left = local.read();
  if (left && !("refused" in form.dataset)) {
    const body = new URLSearchParams(left);
    body.set("csrfmiddlewaretoken", csrfToken());
    body.delete("_once");
    const response = await fetch(form.dataset.draft, { method: "POST", body }).catch(() => null);
    if (response?.ok) {
      local.clear();
      location.reload();
    }
  }
}

// A browser may refuse storage altogether. The server's copy then has to do.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
