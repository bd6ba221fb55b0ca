/** The weights of red and blue in the luma of each colour space that a VP9 frame can name. 0 is "unknown". */
const WEIGHTS = { 0: [0.299, 0.114], 1: [0.299, 0.114], 2: [0.2126, 0.0722], 3: [0.299, 0.114] };
const KEY_FRAME_SYNC = Buffer.from([0x49, 0x83, 0x42]);

/** The width of a VP9 video, and its first pixel as a player shows it that goes by the frames' own tags, as ffmpeg does. */
export async function readVideo(page, webm) {
  const { width, yuv } = await page.evaluate(async (base64) => {
    const element = Object.assign(document.createElement("video"), { src: `data:video/webm;base64,${base64}` });
    await new Promise((resolve, reject) => Object.assign(element, { onloadeddata: resolve, onerror: reject }));
    await element.play();
    await new Promise((resolve) => element.requestVideoFrameCallback(resolve));
    const frame = new VideoFrame(element);
    const bytes = new Uint8Array(frame.allocationSize());
    const planes = await frame.copyTo(bytes);
    return { width: element.videoWidth, yuv: planes.map(({ offset }) => bytes[offset]) };
  }, webm.toString("base64"));

  // After the sync code come three bits of colour space and one of range.
  const tags = webm[webm.indexOf(KEY_FRAME_SYNC, webm.indexOf("V_VP9")) + KEY_FRAME_SYNC.length];
  const [kr, kb] = WEIGHTS[tags >> 5];
  const isFull = (tags & 0x10) !== 0;
  const y = isFull ? yuv[0] : ((yuv[0] - 16) * 255) / 219;
  const [u, v] = [yuv[1], yuv[2]].map((value) => (value - 128) * (isFull ? 1 : 255 / 224));
  const [red, blue] = [y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u];
  return { width, corner: [red, (y - kr * red - kb * blue) / (1 - kr - kb), blue] };
}
