// Where package managers install, and where they cache. A variable outranks a tool's settings file, so none
// is set where the member, the image or the workspace has chosen a path in either way.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { INSIDE } from '../../common/supervisor/layout.ts';

interface Default {
  variable: string;
  path: string;
  /** Other variables that move it. */
  movedBy?: string[];
  /** Settings files, and what in them moves it. */
  files?: string[];
  setting?: RegExp;
  /** A file without which it is not set. */
  needs?: string;
}

const MAX_SETTINGS_BYTES = 1024 * 1024;
const LOCAL = `${INSIDE.home}/.local`;

const inHome = (...names: string[]): string[] => names.map((name) => `${INSIDE.home}/${name}`);
const inBoth = (...names: string[]): string[] => [
  ...inHome(...names),
  ...names.map((name) => `${INSIDE.checkout}/${name}`),
];

/** nvm refuses to work beside a prefix, and keeps its own in the home. */
const NPM = {
  movedBy: ['NPM_CONFIG_PREFIX', 'NVM_DIR'],
  files: inHome('.npmrc', '.nvm/nvm.sh'),
  setting: /^[ \t]*prefix\s*=|^nvm\(\)/m,
};
const SYSTEM_NPMRC = join(process.execPath, '../../etc/npmrc');

const INSTALLS: Default[] = [
  { ...NPM, variable: 'NPM_CONFIG_PREFIX', path: LOCAL },
  // npm looks for these settings under its prefix, so it would lose the system's registry and certificates.
  { ...NPM, variable: 'NPM_CONFIG_GLOBALCONFIG', path: SYSTEM_NPMRC, needs: SYSTEM_NPMRC },
  {
    variable: 'CARGO_INSTALL_ROOT',
    path: LOCAL,
    files: inHome('.cargo/config.toml'),
    setting: /^[ \t]*(install\.)?root\s*=/m,
  },
];

const PNPM = {
  path: '/pnpm',
  movedBy: ['PNPM_CONFIG_STORE_DIR', 'NPM_CONFIG_STORE_DIR'],
  files: [
    ...inBoth('.npmrc', 'pnpm-workspace.yaml'),
    ...inHome('.config/pnpm/rc', '.config/pnpm/config.yaml'),
  ],
  setting: /^[ \t]*store-?dir\s*[=:]/im,
};

/** Each path is under the cache's mount. */
const CACHES: Default[] = [
  { variable: 'AETHER_CACHE_DIR', path: '' },
  { variable: 'NPM_CONFIG_CACHE', path: '/npm', files: inBoth('.npmrc'), setting: /^[ \t]*cache\s*=/m },
  { ...PNPM, variable: 'pnpm_config_store_dir' },
  // Before version 11, pnpm reads npm's variables, and npm warns of this one. So only pnpm's projects get it.
  { ...PNPM, variable: 'npm_config_store_dir', needs: `${INSIDE.checkout}/pnpm-lock.yaml` },
  {
    variable: 'YARN_CACHE_FOLDER',
    path: '/yarn',
    movedBy: ['XDG_CACHE_HOME'],
    // A project on Yarn 2 or later may keep its cache in its checkout.
    files: inBoth('.yarnrc', '.yarnrc.yml'),
    setting: /cache-?folder|enableGlobalCache|yarnPath/i,
  },
  {
    variable: 'BUN_INSTALL_CACHE_DIR',
    path: '/bun',
    files: inBoth('.bunfig.toml', 'bunfig.toml'),
    setting: /^[ \t]*(\[install\.cache\]|cache\b)/m,
  },
  {
    variable: 'PIP_CACHE_DIR',
    path: '/pip',
    movedBy: ['XDG_CACHE_HOME'],
    files: [...inHome('.config/pip/pip.conf', '.pip/pip.conf'), '/etc/pip.conf'],
    setting: /^[ \t]*cache[-_]dir\s*[=:]/m,
  },
  {
    variable: 'UV_CACHE_DIR',
    path: '/uv',
    movedBy: ['XDG_CACHE_HOME'],
    files: inBoth('.config/uv/uv.toml', 'uv.toml', 'pyproject.toml'),
    setting: /^[ \t]*cache-dir\s*=/m,
  },
  {
    variable: 'GOCACHE',
    path: '/go-build',
    movedBy: ['XDG_CACHE_HOME'],
    files: inHome('.config/go/env'),
    setting: /^GOCACHE=/m,
  },
  {
    variable: 'GOMODCACHE',
    path: '/go-mod',
    movedBy: ['GOPATH'],
    files: inHome('.config/go/env'),
    setting: /^GO(MODCACHE|PATH)=/m,
  },
];

const DEFAULTS = [
  ...INSTALLS,
  ...(existsSync(INSIDE.cache) ? CACHES.map((cache) => ({ ...cache, path: INSIDE.cache + cache.path })) : []),
];

/** The variables to add to `given`. npm reads its own in any case, so names are compared that way. */
export function toolPaths(given: NodeJS.ProcessEnv): Record<string, string> {
  const names = new Set(Object.keys(given).map((name) => name.toUpperCase()));
  const isChosen = ({ variable, movedBy = [], files = [], setting }: Default): boolean =>
    [variable, ...movedBy].some((name) => names.has(name)) ||
    files.some((file) => setting?.test(settingsIn(file)));
  return Object.fromEntries(
    DEFAULTS.filter((one) => !isChosen(one) && (!one.needs || existsSync(one.needs))).map(
      ({ variable, path }) => [variable, path],
    ),
  );
}

/** Empty for whatever is not a readable file: a checkout may hold anything under these names. */
function settingsIn(path: string): string {
  if (!existsSync(path)) return '';
  try {
    const found = statSync(path);
    return found.isFile() && found.size <= MAX_SETTINGS_BYTES ? readFileSync(path, 'utf8') : '';
  } catch (error) {
    if (['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}
