// The views that stay out of the first load. They are fetched together, when one is first shown.
export { RestoreForm } from "../backup/restore-form.tsx";
export { SystemPage } from "../system/system-page.tsx";
