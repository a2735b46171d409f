// Git's wire framing: four hex digits of length, then the text.

export const FLUSH = '0000';
export const NO_COMMIT = '0'.repeat(40);

export function packetLine(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, '0') + text;
}
