// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is taken out

/** Where Unicode's pictures of the control characters begin. */
const CONTROL_PICTURES = 0x2400;

/**
 * What a terminal sends when this text is pasted. Control characters become their pictures, so the text can
 * neither end the paste nor press a key. Several lines are always bracketed: nothing else keeps them together.
 */
export function pasteOf(text: string, programTakesBrackets: boolean): Buffer {
  const inert = text
    .replace(/\r\n?/g, '\n')
    .replace(/[\x00-\x08\x0b-\x1f]/g, (control) =>
      String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)),
    )
    .replace(/[\x7f-\x9f]/g, '\ufffd');
  return Buffer.from(programTakesBrackets || inert.includes('\n') ? `\x1b[200~${inert}\x1b[201~` : inert);
}
