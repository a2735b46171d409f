// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them

/** ECMA-48's three shapes: a control sequence, a string such as a title or an image, and a plain escape. */
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*\x07?|[ -/]*[0-~])/g;

/** Node's `stripVTControlCharacters` leaves parts of many, such as those that set a keyboard protocol. */
export function withoutEscapeSequences(text: string): string {
  return text.replace(SEQUENCE, '');
}
