// QEMU's Pi 3 B has the processor, the SD slot, the serial port and the screen. It has no Ethernet,
// no working watchdog and none of the Pi's own firmware.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { output } from "../support/process.mjs";
import { startBoard } from "./support/board.mjs";
import { writeCard } from "./support/card.mjs";
import { alsoStarting, buildImage, newFolder, plainImage } from "./support/images.mjs";

const copyScreenToSerial = `#!/bin/sh
until grep -q 'Setup code' /dev/vcs1; do sleep 1; done
echo "Screen $(cat /proc/fb): $(tr -s ' ' </dev/vcs1) End of screen" >/dev/ttyS1
`;

test("a slot on trial is confirmed, and the setup code is on serial and on the screen", async (t) => {
  const files = await alsoStarting(copyScreenToSerial);
  const card = await writeCard(t, await buildImage(t, { board: "rpi-arm64", files }));
  const fresh = await card.state();
  await card.changeState({ BOOT_TRIAL: "A", BOOT_A_LEFT: "2" });

  const started = performance.now();
  const board = await startBoard(t, card);
  assert.equal(await board.nextSlot(), "A");
  assert.equal((await card.state()).BOOT_A_LEFT, "1");
  await board.shows(/Slot A is confirmed\./);
  t.diagnostic(`Confirmed after ${Math.round((performance.now() - started) / 1000)} s`);

  const screen = await board.until("the screen's text", () =>
    /Screen 0 simple: (.*) End of screen/s.exec(board.console),
  );
  const [, code] = /^Setup code: (\S+)/m.exec(board.console);
  assert.ok(screen[1].includes(`Setup code: ${code}`), screen[1]);
  await board.stop();
  assert.deepEqual(await card.state(), fresh);
});

test("the image has the drivers for what QEMU does not emulate", async (t) => {
  const card = await writeCard(t, plainImage("rpi-arm64"));
  const initrd = join(await newFolder(t), "initrd");
  await card.mtools("kernelA", "mcopy", "::initrd.gz", `${initrd}.gz`);
  await output(["gunzip", initrd]);
  const loaded = [
    await output(["cpio", "--extract", "--to-stdout", "--file", initrd, "etc/modules"]),
    await output(["cat", join(await card.unpackRoot(), "etc/modules")]),
  ].flatMap((text) => text.split("\n"));

  const needs = {
    "Pi 3 B Ethernet": ["dwc2", "smsc95xx", "smsc"],
    "Pi 3 B+ Ethernet": ["lan78xx", "microchip"],
    "Pi 4 Ethernet": ["genet", "mdio-bcm-unimac", "broadcom"],
    "Pi 4 SD": ["sdhci-iproc", "gpio-regulator", "fixed"],
    "Pi 4 USB": ["xhci-pci", "reset-raspberrypi"],
    "USB sticks": ["usb-storage", "uas", "sd_mod"],
    "the watchdog": ["bcm2835_wdt"],
    "the temperature": ["bcm2835_thermal", "bcm2711_thermal"],
  };
  for (const [purpose, modules] of Object.entries(needs)) {
    const missing = modules.filter((name) => !loaded.includes(name));
    assert.deepEqual(missing, [], `Drivers are missing for ${purpose}`);
  }
});
