// Starting the page.

import { Desk } from "./desk.js";
import { ask } from "./requests.js";

const desk = new Desk(await ask("overview"));
const place = Number(location.hash.slice(1)) - 1; // where a reload left off

addEventListener("beforeunload", (event) => {
  if ([...desk.works.values()].some((work) => !work.isSaved)) event.preventDefault();
});
addEventListener("focus", () => desk.catchUp().catch(() => {})); // the next change tells what is wrong
await desk.open(place in desk.overview.names ? place : 0);
await desk.images.follow();
