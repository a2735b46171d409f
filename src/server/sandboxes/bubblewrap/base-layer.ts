// The layer between the host's folders and a member's changes. An overlay takes each folder's owner from its
// topmost layer, so empty copies of the host's folders, owned by the sandbox, are what makes them writable.
// It also holds the sandbox's own /etc and /var, since nothing may be mounted where a member can put a link.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { etcStandIns } from '../folders.ts';
import { fittingOut, writing } from '../systems.ts';
import { AGENT } from './command.ts';
import type { Mount } from './mounts.ts';

/** Where a layered sandbox finds the host's name servers, if it is on the host's network. */
export const RESOLVER = '/aether/resolv.conf';

/** The host's records of its packages, which the sandbox's /var links to. */
export const DPKG = { host: '/var/lib/dpkg', inside: '/dpkg' };

/** What installing a Debian package reads. apt's own settings and logins are left out: they may hold secrets. */
const PACKAGING = [
  ...['sources.list', 'sources.list.d', 'preferences.d', 'keyrings', 'trusted.gpg', 'trusted.gpg.d'].map(
    (name) => `/etc/apt/${name}`,
  ),
  ...['dpkg', 'debconf.conf', 'ucf.conf', 'ca-certificates.conf', 'login.defs', 'adduser.conf'].map(
    (name) => `/etc/${name}`,
  ),
  DPKG.host,
];

/** dpkg links to each file that it is about to replace, and only a file's owner may. */
const ADOPT = `#!/bin/sh
while read -r deb; do dpkg-query -L "$(dpkg-deb -f "$deb" Package)" 2>/dev/null; done | while read -r file; do
  if [ -f "$file" ] && [ ! -L "$file" ]; then
    cp --preserve=mode,timestamps "$file" "$file.adopted" && mv -f "$file.adopted" "$file"
  fi
done
exit 0`;

/** A package that adds an account names it with chfn, which refuses to work with no rules at all. */
const PERMIT = 'auth required pam_permit.so\naccount required pam_permit.so';

const { hosts, 'nsswitch.conf': nameServices } = etcStandIns(AGENT);

/** Runs in a sandbox, which has the layer at /to. Outside /usr/share, deep folders are one program's own, and many. */
export const BASE_SCRIPT = `set -e
cd /
find usr etc var -type d \\( ! -readable -prune -o -name __pycache__ -prune -o \\
  -path 'usr/*/*/*/*/*/*' ! -path 'usr/share/*' -prune -o -name node_modules -print0 -prune -o -print0 \\) |
  (cd /to && xargs -0 mkdir)
find etc var \\( -type d ! -readable -o -path var/lib/dpkg/info \\) -prune -o \\( -type l -o -type f -readable \\) -exec cp -P --parents -t /to {} +
cd /to
chmod -R u+w etc var
mkdir -p opt var/spool var/log/apt var/cache/debconf var/cache/ldconfig var/cache/apt/archives/partial var/lib/apt/lists/partial var/lib/ucf
for list in etc/apt/sources.list etc/apt/sources.list.d/*; do
  if [ -f "$list" ] && [ ! -L "$list" ]; then sed -i 's#://[^/ ]*@#://#g' "$list"; fi
done
if [ -d .${DPKG.host} ]; then
  mv .${DPKG.host} .${DPKG.inside}
  ln -s ${DPKG.inside} .${DPKG.host}
  for file in lock lock-frontend triggers/Lock statoverride; do : >.${DPKG.inside}/$file; done
fi
rm -rf var/tmp
ln -s /tmp var/tmp
ln -s /run var/run
ln -s /run var/lock
ln -s ${RESOLVER} etc/resolv.conf
for file in passwd group; do cp /usr/share/base-passwd/$file.master etc/$file 2>/dev/null || true; done
${writing('etc/pam.d/chfn', PERMIT)}
${writing('etc/hosts', hosts)}
${writing('etc/nsswitch.conf', nameServices)}
${writing('usr/local/libexec/aether-adopt', ADOPT, '755')}
${writing('etc/apt/apt.conf.d/98aether', 'DPkg::Pre-Install-Pkgs { "/usr/local/libexec/aether-adopt"; };')}
${fittingOut(AGENT)}`;

export function packagingMounts(): Mount[] {
  return PACKAGING.filter((path) => existsSync(path)).map((path) => ({
    kind: 'read',
    source: path,
    target: path,
  }));
}

/** Changes when the host's packages or settings do, so that a new layer is made. */
export function baseNameOf(mounts: Mount[]): string {
  const copied = mounts.map(({ target }) => target).filter((path) => path.startsWith('/etc/'));
  const times = [...copied, `${DPKG.host}/status`].map(
    (path) => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs,
  );
  return `base-${createHash('sha256').update(`${BASE_SCRIPT}${times}`).digest('hex').slice(0, 16)}`;
}
