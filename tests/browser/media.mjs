// Blocks of a tool's result that a browser can really decode.

/** One second of silence: 8-bit mono at 8 kHz. */
function silentWave() {
  const header =
    "52494646641f000057415645" + // RIFF, its length, WAVE
    "666d74201000000001000100401f0000401f000001000800" + // the format
    "64617461401f0000"; // data, its length
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(8000, 128)]).toString("base64");
}

export const sound = { type: "audio", mimeType: "audio/wav", data: silentWave() };

/** One pixel. */
export const picture = {
  type: "image",
  mimeType: "image/gif",
  data: "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7",
};

/** Runs in a page, and gives the bytes of a short WebM video. */
export async function recordVideo() {
  const canvas = document.createElement("canvas");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  recorder.start(50);
  while (pieces.filter(({ size }) => size > 0).length < 4) {
    canvas.getContext("2d").fillRect(Math.random() * 300, 0, 10, 150);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => {
    recorder.onstop = resolve;
    recorder.stop();
  });
  return [...new Uint8Array(await new Blob(pieces).arrayBuffer())];
}
