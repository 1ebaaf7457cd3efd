// The boot script under the real U-Boot. Each test ends before Linux could change the card.
import assert from "node:assert/strict";
import test from "node:test";
import { startBoard } from "./support/board.mjs";
import { writeCard } from "./support/card.mjs";
import { plainImage } from "./support/images.mjs";

const counterOffset = 4;
const trialOfB = {
  BOOT_ORDER: "B A",
  BOOT_B_LEFT: "2",
  BOOT_TRIAL: "B",
  RELEASE_B: "2.0.0+gabc1234 7",
  TRIAL_NEEDS: "network",
};

/** A card whose copy 1 has a trial of the empty slot B, and whose copy 0 is the fresh state. */
async function cardOnTrial(t) {
  const card = await writeCard(t, plainImage());
  await card.changeState(trialOfB);
  return card;
}

async function chosenSlot(t, card, qemuArgs) {
  const board = await startBoard(t, card, { qemuArgs });
  const slot = await board.nextSlot();
  await board.stop();
  return slot;
}

test("a slot whose kernel does not load gets two tries, and all else in the state is kept", async (t) => {
  const card = await cardOnTrial(t);
  const before = await card.state();
  const board = await startBoard(t, card);
  const slots = [await board.nextSlot(), await board.nextSlot(), await board.nextSlot()];
  await board.stop();
  assert.deepEqual(slots, ["B", "B", "A"]);
  assert.deepEqual(await card.state(), { ...before, BOOT_B_LEFT: "0" });
});

test("a slot that is not on trial starts with no write", async (t) => {
  const card = await writeCard(t, plainImage());
  const before = await card.digest("state");
  assert.equal(await chosenSlot(t, card), "A");
  assert.equal(await card.digest("state"), before);
});

test("a try is written over the older copy", async (t) => {
  const card = await cardOnTrial(t);
  const before = await card.state();
  assert.equal(await chosenSlot(t, card), "B");
  assert.equal((await card.state()).BOOT_B_LEFT, "1");
  await card.overwriteState(0, 100, "torn");
  assert.deepEqual(await card.state(), before);
});

test("a torn copy yields to the other", async (t) => {
  const card = await cardOnTrial(t);
  await card.overwriteState(1, 2000, "torn");
  assert.equal(await chosenSlot(t, card), "A");
});

test("with no valid copy, slot A starts", async (t) => {
  const card = await cardOnTrial(t);
  await card.overwriteState(0, 2000, "torn");
  await card.overwriteState(1, 2000, "torn");
  assert.equal(await chosenSlot(t, card), "A");
});

for (const [first, second, slot, left] of [
  [255, 0, "B", "1"],
  [0, 255, "A", undefined],
  [254, 255, "B", "1"],
  [9, 16, "B", "1"],
  [7, 7, "A", undefined],
]) {
  test(`of the counters ${first} and ${second}, U-Boot and libubootenv take the same`, async (t) => {
    const card = await cardOnTrial(t);
    await card.overwriteState(0, counterOffset, [first]);
    await card.overwriteState(1, counterOffset, [second]);
    assert.equal(await chosenSlot(t, card), slot);
    const { BOOT_TRIAL, BOOT_B_LEFT } = await card.state();
    assert.equal(BOOT_TRIAL && BOOT_B_LEFT, left);
  });
}

test("a trial that cannot be counted does not start", async (t) => {
  const card = await cardOnTrial(t);
  assert.equal(await chosenSlot(t, card, ["-set", "drive.disk.readonly=on"]), "A");
});
