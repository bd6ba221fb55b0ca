// Stills and videos of the picture.
import { download } from "../../../lib/download.ts";
import type { Viewport } from "../../../view/viewport.ts";

const BACKDROP = "#f1ece1";
/** A video is held in memory until it ends. */
const LONGEST_VIDEO_MS = 5 * 60_000;
/**
 * Chromium records full-range BT.709 colours. Its default, VP8, cannot say so in its frames, and ffmpeg then takes them for
 * limited-range BT.601, which washes them out.
 */
const VP9 = "video/webm;codecs=vp9";

/** The viewport's canvas is see-through, and empty except just after it is drawn. This one keeps each picture. */
function mirror(viewport: Viewport): { copy: HTMLCanvasElement; end(): void } {
  const copy = document.createElement("canvas");
  let sized = false;
  const end = viewport.watch((picture) => {
    // Video encoders want even sizes, which must not change.
    if (!sized) [copy.width, copy.height] = [picture.width & ~1, picture.height & ~1];
    sized = true;
    const pen = copy.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, copy.width, copy.height);
    const width = Math.round((picture.width * copy.height) / picture.height);
    pen.drawImage(picture, (copy.width - width) >> 1, 0, width, copy.height);
  });
  return { copy, end };
}

export async function savePicture(viewport: Viewport, stem: string): Promise<void> {
  const { copy, end } = mirror(viewport);
  end();
  const png = await new Promise<Blob | null>((resolve) => copy.toBlob(resolve));
  if (!png) throw new Error("There is not enough memory for the picture.");
  download(`${stem}.png`, png.type, png);
}

/** Records what is shown until `signal` is aborted, and then saves it. */
export async function saveVideo(viewport: Viewport, stem: string, signal: AbortSignal): Promise<void> {
  if (typeof MediaRecorder === "undefined") throw new Error("This browser cannot record video.");
  const { copy, end } = mirror(viewport);
  try {
    const mimeType = MediaRecorder.isTypeSupported(VP9) ? VP9 : undefined;
    const recorder = new MediaRecorder(copy.captureStream(), { mimeType, videoBitsPerSecond: 8e6 });
    const video = await new Promise<Blob>((resolve, reject) => {
      recorder.ondataavailable = ({ data }) => resolve(data);
      recorder.onerror = () => reject(new Error("The browser could not record the video."));
      recorder.start();
      signal.addEventListener("abort", () => recorder.stop());
      setTimeout(() => recorder.stop(), LONGEST_VIDEO_MS);
    });
    if (video.size === 0) throw new Error("Nothing moved during the recording, so there is no video.");
    download(`${stem}.${video.type.includes("mp4") ? "mp4" : "webm"}`, video.type, video);
  } finally {
    end();
  }
}
