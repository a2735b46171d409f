// The private certificate authority, if any, that vouches for a server.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { AetherError, messageOf } from '../common/errors.ts';
import { caFileOf } from './saved-login.ts';

/** Undefined where Node's own authorities are to be used. */
export function authorityOf(url: string): Buffer | undefined {
  const file = caFileOf(url);
  if (!file) return undefined;
  try {
    const pem = readFileSync(file);
    // TLS would take any bytes, and then trust nobody. As text, only PEM passes.
    new X509Certificate(pem.toString());
    return pem;
  } catch (cause) {
    throw new AetherError('bad_config', `Cannot read a certificate from ${file}: ${messageOf(cause)}.`, {
      remedy: "Set AETHER_CA_FILE to the authority's certificate, as PEM.",
    });
  }
}
