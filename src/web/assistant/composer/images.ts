/** Anthropic refuses more, in bytes for any image and in pixels once a chat has many. No model sees finer detail. */
const LONGEST_EDGE = 2000;
const MAX_BYTES = 3_500_000;

/** A photograph or a large screenshot, made small enough for every provider. */
export async function fitForModels(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_EDGE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && file.size <= MAX_BYTES) return file;
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(Math.min(width, LONGEST_EDGE), Math.min(height, LONGEST_EDGE));
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  // JPEG would turn what is transparent black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
}
