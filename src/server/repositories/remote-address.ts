import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AetherError } from '../../common/errors.ts';

/** Where a repository is copied from. `location` never holds credentials, so it can be stored and shown. */
export type Remote =
  | { kind: 'path'; location: string }
  | {
      kind: 'http';
      location: string;
      authorization: string | null;
      /** Who gave an address that has no credentials. Their account at that host is used, while they have one. */
      lenderId?: string;
    };

const SSH_FORM = /^(ssh:\/\/|[\w.-]+@[\w.-]+:(?!\/\/))/;
const UPLOAD_INSTEAD = 'or clone it yourself and run `aether workspace add NAME PATH`';

/** No message quotes the text, which may hold a password. */
export function parseRemote(text: string): Remote {
  if (/\p{Cc}/u.test(text)) throw invalid('The address holds a control character.');
  if (isAbsolute(text)) return { kind: 'path', location: text };
  if (SSH_FORM.test(text)) throw invalid('The server does not fetch over SSH.');
  const url = URL.parse(text);
  if (url?.protocol === 'file:' && url.host === '' && !/%2f|%00/i.test(url.pathname)) {
    return { kind: 'path', location: decoded(() => fileURLToPath(url)) };
  }
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw invalid('The address does not start with https:// or http://.');
  }
  if (url.search) throw invalid("A repository's address has no ? part.");
  const credentials = decoded(() => decodeURIComponent(`${url.username}:${url.password}`));
  return {
    kind: 'http',
    location: url.origin + url.pathname.replace(/\/+$/, ''),
    authorization: credentials === ':' ? null : `Basic ${Buffer.from(credentials).toString('base64')}`,
  };
}

function decoded(decode: () => string): string {
  try {
    return decode();
  } catch {
    throw new AetherError('invalid_input', 'The address holds a % that starts no escape.', {
      remedy: 'Write a percent sign as %25.',
    });
  }
}

function invalid(message: string): AetherError {
  return new AetherError('invalid_input', message, {
    remedy: `Give the repository's https address, ${UPLOAD_INSTEAD}.`,
  });
}
