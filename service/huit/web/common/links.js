// The pages' addresses. All that they say is in the fragment, which no server receives.

import { ROOT } from "./root.js";

// A server that listens to the network tells its own machine where other devices find it.
const networkOrigin = document.querySelector("meta[name=network-origin]")?.content;
const isLoopback = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

export const worksOnlyHere = isLoopback && !networkOrigin;

export const tableLink = (fields) => `${ROOT}/#${query(fields)}`;

export const viewerLink = (fields) => `${ROOT}/replay#${query(fields)}`;

/** The whole address of a link, for another device. */
export const forOthers = (link) => ((isLoopback && networkOrigin) || location.origin) + link;

/** Fields that have no value are left out. */
export const query = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null && value !== ""));

/** The fields of a link's fragment. One that ended a sentence may have been copied with the punctuation. */
export const fieldsIn = (link) => new URLSearchParams(link.split("#")[1]?.replace(/[\s.,;:!?)>»”']+$/, ""));

/** People paste a whole link as often as a game's id. */
export const idIn = (typed) =>
  (typed.match(/(?:game=|\/games\/)(\w+)/)?.[1] ?? typed).trim().replace(/\.$/, "").toLowerCase();
