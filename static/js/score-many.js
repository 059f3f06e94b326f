import { enableSheet, form } from "./sheet.js";

if (form) {
  enableSheet({ current: () => form.querySelector("[data-dimension]") });

  // The sheet must never show one dimension while the menu names another.
  const filters = document.getElementById("filters");
  filters.elements.dimension.addEventListener("change", () => filters.submit());
  filters.addEventListener("submit", (event) => event.preventDefault());

  form.addEventListener("click", ({ target }) => {
    const which = target.dataset.tick;
    if (!which) return;
    for (const box of form.querySelectorAll("[name=subjects]")) {
      box.checked = which === "all" || (which === "unscored" && "unscored" in box.dataset);
    }
  });
}
