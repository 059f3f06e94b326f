// Autosave the draft. Changes that the server has not stored yet are also kept in localStorage.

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

  // Signing in again in another tab changes the CSRF token.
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
    // Send no idempotency key: a save must be stored even if it repeats an earlier one.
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

  // Save one at a time, so that an older save never overwrites a newer one.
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
  // Errors go in the "unsaved" message, and must not replace the rail.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap = detail.xhr.status === 200));
  form.addEventListener("input", ({ target }) => target.name === "_start_from" || changed());
  addEventListener("focus", save);
  addEventListener("online", save);

  // Finish saving first. A save still in flight would recreate the draft after the review is submitted.
  form.addEventListener("submit", async (event) => {
    if (leaving) return void (leaving = false);
    event.preventDefault();
    await save();
    // Submit an invalid draft, so the server shows its errors. After any other error, stay to keep the input.
    if (unsent && status !== 422) return notice.scrollIntoView({ block: "nearest" });
    local.clear();
    csrfToken();
    // A form ignores requestSubmit() during its own submit event.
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

// A browser may block storage. Then only the server has the draft.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
