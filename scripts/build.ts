// Builds `dist/`. With `programs` or `web` as its argument, builds that half alone.
import { chmod, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { MOST_SHELL_KILOBYTES, shellKilobytes } from './shell-size.ts';
import { BUILD_STAMP, digestOf, record } from './stamps.js';

/** Each of these is one file, with no chunks. */
const SINGLE_FILES = {
  helper: 'src/helper/main.ts',
  proxy: 'src/proxy/main.ts',
  javascript: 'src/worker/javascript/thread.ts',
};

/** ssh2 tries these, and does without them. */
const SSH_NATIVES = ['cpu-features', '*/sshcrypto.node'];

// Bundling is what keeps start-up short. Only the package's `dependencies` stay outside.
const shared: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  outdir: 'dist',
  external: [...Object.keys(manifest.dependencies), 'pg-native', ...SSH_NATIVES],
  banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  logLevel: 'warning',
};

/** The command line gets what it needs of the contracts as data, so it loads none of their schemas. */
const catalogAsData: Plugin = {
  name: 'catalog',
  setup(bundler) {
    bundler.onLoad({ filter: /src.cli.catalog\.ts$/ }, async () => ({
      contents: JSON.stringify({ ...(await import('../src/cli/catalog.ts')) }),
      loader: 'json',
    }));
  },
};

async function buildPrograms(): Promise<void> {
  await Promise.all([
    build({
      ...shared,
      entryPoints: { aether: 'src/cli/main.ts' },
      splitting: true,
      plugins: [catalogAsData],
    }),
    build({
      ...shared,
      entryPoints: { worker: 'src/worker/main.ts' },
      splitting: true,
      chunkNames: 'worker-[name]-[hash]',
    }),
    build({ ...shared, entryPoints: SINGLE_FILES }),
    // It is mounted alone into each sandbox. As CommonJS it starts 10 ms sooner.
    build({
      ...shared,
      entryPoints: { supervisor: 'src/supervisor/main.ts' },
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
      banner: {},
      define: { 'import.meta.url': '__filename' },
    }),
  ]);
  await chmod('dist/aether.js', 0o755);
}

async function buildWeb(): Promise<void> {
  const vite = await import('vite');
  await vite.build({ logLevel: 'warn' });
  await build({
    entryPoints: ['src/web/service-worker/main.ts'],
    outfile: 'dist/web/service-worker.js',
    bundle: true,
  });
  for (const name of await readdir('dist/web/assets')) {
    const path = `dist/web/assets/${name}`;
    if (/\.(js|css)$/.test(name)) await writeFile(`${path}.gz`, gzipSync(await readFile(path)));
  }
  const size = shellKilobytes('dist/web');
  if (size > MOST_SHELL_KILOBYTES) {
    throw new Error(
      `The web shell is ${size.toFixed(1)} KB gzipped, above ${MOST_SHELL_KILOBYTES}. Load more of it with import().`,
    );
  }
}

const only = process.argv[2];
const digest = digestOf(BUILD_STAMP);
if (!only) await rm('dist', { recursive: true, force: true });
if (only !== 'web') await buildPrograms();
if (only !== 'programs') await buildWeb();
if (!only) record(BUILD_STAMP, digest);
