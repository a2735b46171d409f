// The certificate and key that the server is given for HTTPS.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, unwatchFile, watchFile } from 'node:fs';
import { isIP } from 'node:net';
import { createSecureContext } from 'node:tls';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Config } from '../config.ts';
import type { Log } from '../log.ts';

const LOOK_EVERY_MS = 1000;

export interface Certificate {
  pair: { cert: Buffer; key: Buffer };
  /** Why clients will refuse it. That stops no server: runs and schedules go on, and a renewal mends it. */
  fault: string | undefined;
}

/** Undefined where HTTPS is not asked for. Throws `bad_config`, naming the cause, unless the two can serve. */
export function readCertificate({ tlsCert, tlsKey, publicUrl }: Config): Certificate | undefined {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey)
    throw refusal(`AETHER_TLS_${tlsCert ? 'KEY' : 'CERT'} is not set.`, 'Set both for HTTPS, or neither.');
  const cert = read('AETHER_TLS_CERT', tlsCert);
  const key = read('AETHER_TLS_KEY', tlsKey);
  if (!cert.includes('-----BEGIN CERTIFICATE-----'))
    throw refusal(
      `AETHER_TLS_CERT: ${tlsCert} holds no PEM certificate.`,
      'Check that the two are not swapped.',
    );
  if (!key.includes('PRIVATE KEY-----'))
    throw refusal(
      `AETHER_TLS_KEY: ${tlsKey} holds no PEM private key.`,
      'Give the key that the certificate was made for.',
    );
  if (/BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(key.toString()))
    throw refusal(
      `AETHER_TLS_KEY: ${tlsKey} needs a passphrase.`,
      'Write a copy without one, with `openssl pkey`.',
    );

  const leaf = usable('AETHER_TLS_CERT', () => new X509Certificate(cert));
  if (!leaf.checkPrivateKey(usable('AETHER_TLS_KEY', () => createPrivateKey(key)))) {
    throw refusal(
      `The key in ${tlsKey} does not belong to the first certificate in ${tlsCert}.`,
      "Give a matching pair, with the server's own certificate before the rest of its chain.",
    );
  }
  usable('AETHER_TLS_CERT', () => createSecureContext({ cert, key }));
  return { pair: { cert, key }, fault: faultOf(leaf, publicUrl) };
}

/**
 * Hands on each good pair that comes to be in the files. It looks at the paths, not at their first files, since
 * certbot and Kubernetes renew by moving a link. Returns the function that stops it.
 */
export function followRenewals(config: Config, log: Log, use: (renewed: Certificate) => void): () => void {
  const paths = [config.tlsCert, config.tlsKey].filter((path) => path !== undefined);
  function reread(): void {
    try {
      use(readCertificate(config) as Certificate);
      log.info('the renewed certificate is in use');
    } catch (error) {
      log.warn(`the last good certificate stays in use. ${messageOf(error)}`);
    }
  }
  for (const path of paths) watchFile(path, { interval: LOOK_EVERY_MS, persistent: false }, reread);
  return () => {
    for (const path of paths) unwatchFile(path, reread);
  };
}

function faultOf(leaf: X509Certificate, publicUrl: string | undefined): string | undefined {
  if (Date.parse(leaf.validTo) < Date.now()) return `The certificate expired on ${leaf.validTo}.`;
  if (!publicUrl) return undefined;
  const host = new URL(publicUrl).hostname.replace(/^\[|\]$/g, '');
  const match = isIP(host) ? leaf.checkIP(host) : leaf.checkHost(host);
  return match ? undefined : `The certificate is not for ${host}, the host of AETHER_PUBLIC_URL.`;
}

function read(variable: string, path: string): Buffer {
  return usable(variable, () => readFileSync(path));
}

function usable<Value>(variable: string, attempt: () => Value): Value {
  try {
    return attempt();
  } catch (cause) {
    throw refusal(
      `${variable} cannot be used: ${messageOf(cause)}.`,
      'Give a whole PEM file that this user may read.',
    );
  }
}

function refusal(message: string, remedy: string): AetherError {
  return new AetherError('bad_config', message, { remedy });
}
