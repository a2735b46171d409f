// Browsers keep cookies by host, whatever the port. So where Aether is on the member's own machine, a
// forwarded dev server would be sent their sign-in, and an agent could act as them.
import { Transform } from 'node:stream';
import { SESSION_COOKIE } from '../platform/index.ts';

const HEADER_START = '\r\ncookie:';
const HEADER = /\r\ncookie:[^\r\n]*/gi;
const SIGN_IN = new RegExp(`(?<=${SESSION_COOKIE}=aether_ses_)[\\w-]+`, 'g');
/** Above the cookie's name and value together. */
const KEPT_LENGTH = 100;

/** Blanks the sign-in in every `Cookie` header. It holds nothing back, and changes no length. */
export function withoutSignIns(): Transform {
  /** As much of what has passed as it takes to understand what follows. */
  let passed = '';
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      const text = passed + chunk.toString('latin1');
      let openHeader = '';
      const blanked = text.replace(HEADER, (header, start: number) => {
        if (start + header.length === text.length) openHeader = header.slice(HEADER_START.length);
        return header.replace(SIGN_IN, (secret) => 'x'.repeat(secret.length));
      });
      const output = blanked === text ? chunk : Buffer.from(blanked.slice(passed.length), 'latin1');
      passed = openHeader ? HEADER_START + openHeader.slice(-KEPT_LENGTH) : text.slice(-HEADER_START.length);
      done(null, output);
    },
  });
}
