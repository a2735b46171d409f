import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../support/processes.ts';

export const HOST = 'aether.example.com';

/** A private certificate authority. What it issues is good for this machine, and for `HOST`. */
export function createAuthority() {
  const dir = scratchDir('authority');
  const openssl = (words: string) => execFileSync('openssl', words.split(' '), { cwd: dir, stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes';
  openssl(`req -x509 ${newKey} -keyout ca.key -out ca.pem -subj /CN=Authority`);
  return {
    dir,
    file: join(dir, 'ca.pem'),
    openssl,
    issue(name: string, days = 1) {
      const names = `subjectAltName=DNS:localhost,DNS:${HOST},IP:127.0.0.1`;
      openssl(`req ${newKey} -keyout ${name}.key -out ${name}.csr -subj /CN=${name} -addext ${names}`);
      openssl(
        `x509 -req -in ${name}.csr -CA ca.pem -CAkey ca.key -copy_extensions copy -days ${days} -out ${name}.pem`,
      );
      return { AETHER_TLS_CERT: join(dir, `${name}.pem`), AETHER_TLS_KEY: join(dir, `${name}.key`) };
    },
    remove: () => rmSync(dir, { recursive: true }),
  };
}

export type Authority = ReturnType<typeof createAuthority>;
export type Pair = ReturnType<Authority['issue']>;
