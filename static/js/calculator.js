// Keep the result true to the form beside it.

const form = document.getElementById("calculator");
const isAltered = (field) =>
  field.options
    ? field.selectedIndex !== Math.max([...field.options].findIndex((option) => option.defaultSelected), 0)
    : field.checked !== field.defaultChecked || field.value !== field.defaultValue;

// After Back or a reload, the browser refills the form but not the result.
addEventListener("pageshow", () =>
  setTimeout(() => [...form.querySelectorAll("input, select")].some(isAltered) && htmx.trigger(form, "recalculate")),
);

// A browser sends what is not a number as empty, which would count as 0.
form.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const field of form.elements) if (field.validity.badInput) detail.formData.set(field.name, "?");
});

for (const type of ["htmx:responseError", "htmx:sendError"]) {
  form.addEventListener(type, () => (document.getElementById("outcome").textContent = "This could not be calculated."));
}
