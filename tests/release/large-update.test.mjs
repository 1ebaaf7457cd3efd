import { randomBytes } from "node:crypto";
import { truncate } from "node:fs/promises";
import test from "node:test";
import { enterOwnNetwork } from "../support/addresses.mjs";
import { startBoard } from "../support/board.mjs";
import { mebibyte } from "../support/files.mjs";
import { asGateway } from "../support/gateway.mjs";
import { startMock } from "../support/mock.mjs";
import { assertPeakWithin, besideSmallCalls } from "./large-work.mjs";

enterOwnNetwork();

for (const mebibytes of [32, 320]) {
  test(`an update of ${mebibytes} MiB installs in a small board's memory`, async (t) => {
    const gateway = await asGateway(t, startBoard({ args: ["--memory-budget", "32"] }));
    const { patchbay: board } = gateway;
    await gateway.add(t, "small", startMock());
    await truncate(board.file("root-B"), mebibytes * mebibyte);
    const update = await board.pack({ root: randomBytes(mebibytes * mebibyte) });
    await besideSmallCalls(t, gateway.wire("modern", "small"), "install", () => {
      return board.install(update, { reboot: false });
    });
    assertPeakWithin(t, board, 32);
  });
}
