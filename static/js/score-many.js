import { enableSheet, form } from "./sheet.js";

if (form) {
  enableSheet({ current: () => form.querySelector("[data-dimension]") });

  form.addEventListener("click", ({ target }) => {
    const which = target.dataset.tick;
    if (!which) return;
    for (const box of form.querySelectorAll("[name=subjects]")) {
      box.checked = which === "all" || (which === "unscored" && "unscored" in box.dataset);
    }
  });
}
