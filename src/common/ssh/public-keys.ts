// A public key as people paste it: a line of a `.pub` file, or the block that PuTTY exports.
import { createHash, createPublicKey, type JsonWebKey } from 'node:crypto';
import { AetherError } from '../errors.ts';
import { PRIVATE_KEY } from './names.ts';
import { WireReader } from './wire.ts';

export interface PublicKey {
  type: string;
  /** The type and the key, as in `authorized_keys`. */
  line: string;
  fingerprint: string;
  comment: string;
}

const RSA_BITS = { least: 2048, most: 16_384 };
const CURVES: Record<string, string> = { nistp256: 'P-256', nistp384: 'P-384', nistp521: 'P-521' };
const BLOCK = /^-+ BEGIN SSH2 PUBLIC KEY -+$(?<body>.*?)^-+ END SSH2 PUBLIC KEY -+$/ms;
const LINE = /^[\w@.-]+\s+(?<base64>AAAA[\w+/=]+)(?:[ \t]+(?<comment>.*))?$/;
const MAKE_ONE = 'Make one with `ssh-keygen -t ed25519`, and give the contents of the .pub file.';

/** As `ssh-keygen -l` prints it. */
export function keyFingerprint(blob: Buffer): string {
  return `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`;
}

export function parsePublicKey(given: string): PublicKey {
  if (PRIVATE_KEY.test(given))
    throw refusal('That is a private key, which must stay on your machine.', 'Give the .pub file beside it.');
  const { base64, comment = '' } = partsOf(given.replace(/\r\n?/g, '\n').trim());
  const blob = Buffer.from(base64, 'base64');
  const type = typeOf(blob);
  return { type, line: `${type} ${blob.toString('base64')}`, fingerprint: keyFingerprint(blob), comment };
}

function partsOf(text: string): { base64: string; comment?: string | undefined } {
  if ((text.match(/^[\w@.-]+ +AAAA|BEGIN SSH2/gm) ?? []).length > 1)
    throw refusal('That is more than one key.', 'Add them one at a time.');
  const lines = BLOCK.exec(text)?.groups?.body?.replaceAll('\\\n', '');
  if (lines !== undefined)
    return { base64: lines.replace(/^.*:.*$/gm, ''), comment: /^Comment: *"?(.*?)"?$/im.exec(lines)?.[1] };
  // A terminal or a mail may have wrapped the key.
  const { base64, comment } = LINE.exec(text.replace(/ *\n/g, ''))?.groups ?? {};
  if (!base64) throw refusal('That is not an SSH public key, which starts with a type such as ssh-ed25519.');
  return { base64, comment };
}

function typeOf(blob: Buffer): string {
  const reader = new WireReader(blob);
  try {
    const type = reader.text();
    const key = createPublicKey({ format: 'jwk', key: jwkOf(type, reader) });
    if (!reader.isDone) throw new RangeError('It goes on past its end.');
    const bits = key.asymmetricKeyDetails?.modulusLength ?? RSA_BITS.least;
    if (bits >= RSA_BITS.least && bits <= RSA_BITS.most) return type;
    throw refusal(`An RSA key needs ${RSA_BITS.least} to ${RSA_BITS.most} bits, and that one has ${bits}.`);
  } catch (error) {
    if (error instanceof AetherError) throw error;
    throw refusal('That key is cut short or damaged.', 'Copy the whole of its .pub file.');
  }
}

function jwkOf(type: string, reader: WireReader): JsonWebKey {
  const next = (): string => reader.bytes().toString('base64url');
  if (type === 'ssh-ed25519') return { kty: 'OKP', crv: 'Ed25519', x: next() };
  if (type === 'ssh-rsa') return { kty: 'RSA', e: next(), n: next() };
  if (!/^ecdsa-sha2-nistp\d+$/.test(type))
    throw refusal('Only Ed25519, ECDSA and RSA keys are taken: no certificate, security key or DSA.');
  const crv = CURVES[reader.text()];
  const point = reader.bytes().subarray(1);
  const half = point.length / 2;
  return { kty: 'EC', crv, x: point.toString('base64url', 0, half), y: point.toString('base64url', half) };
}

function refusal(cause: string, remedy = MAKE_ONE): AetherError {
  return new AetherError('invalid_input', cause, { remedy });
}
