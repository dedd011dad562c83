import { find } from "./page.js";

const sort = find("#sort", HTMLSelectElement);
sort.addEventListener("change", () => sort.form?.requestSubmit());
