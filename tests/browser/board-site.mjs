import { startBoard } from "../support/board.mjs";
import { own } from "../support/cleanup.mjs";

/** A new board with an administrator, and a tab of theirs at this part of the System page. */
export async function openBoard(t, openTab, part, options) {
  const board = await own(t, startBoard(options));
  await board.setUp();
  const tab = await openTab(t, board.url);
  await tab.enter();
  await tab.follow("System");
  await tab.follow(part);
  return { board, tab };
}

/** Holds the board in its next boot, before Patchbay starts. Gives the function that lets it go. */
export async function holdNextBoot(t, board) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  board.onBoot = () => released;
  await own(t, { stop: release });
  return release;
}
