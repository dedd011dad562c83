import { find, setText } from "./page.js";

const zone = find("#zone", HTMLSelectElement);

/** @param {string | undefined} timeZone */
function describeZone(timeZone) {
  try {
    const parts = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "long" }).formatToParts();
    setText("#zone-name", `Now on ${parts.find((part) => part.type === "timeZoneName")?.value}.`);
  } catch (error) {
    console.error(`Could not describe the time zone: ${error}`);
  }
}

describeZone(zone.dataset.saved);
zone.addEventListener("change", () => describeZone(zone.value));
