import { enableSheet, form } from "./sheet.js";

const focused = () => document.activeElement.closest("[data-dimension]");
enableSheet({ current: () => focused() ?? form.querySelector("[data-dimension]") });
