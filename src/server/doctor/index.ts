// `aether doctor`: whether this host can run Aether with these settings. It changes nothing, so it works
// before the first start and beside a running server.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { AetherError, messageOf } from '../../common/errors.ts';
import { type Config, readCertificate } from '../platform/index.ts';
import { checkDataDir, checkDisk, checkKeys } from './data.ts';
import { type Finding, failed, ok, type Verdict, warning } from './finding.ts';
import { checkSandboxes } from './sandboxes.ts';
import { serviceChecks } from './services.ts';

export type { Finding } from './finding.ts';

const OLDEST = { node: '20.19', git: '2.38' };

export async function diagnose(config: Config, distDir: string): Promise<Finding[]> {
  const checks: Record<string, () => Verdict | Promise<Verdict>> = {
    node: checkNode,
    git: checkGit,
    'data directory': () => checkDataDir(config),
    disk: () => checkDisk(config),
    keys: () => checkKeys(config),
    ...serviceChecks(config),
    ...((config.tlsCert || config.tlsKey) && { certificate: () => checkCertificate(config) }),
  };
  const findings: Finding[] = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      findings.push({ name, ...(await check()) });
    } catch (error) {
      const remedy = error instanceof AetherError ? error.remedy : "Run this as the server's user.";
      findings.push({ name, ...failed(messageOf(error), remedy) });
    }
  }
  return [...findings, ...(await checkSandboxes(config, distDir))];
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

function checkCertificate(config: Config): Verdict {
  const fault = readCertificate(config)?.fault;
  return fault ? warning(fault, 'Replace it. The server need not restart.') : ok('It matches its key.');
}

function checkNode(): Verdict {
  const version = process.versions.node;
  if (!isOlder(version, OLDEST.node)) return ok(`Node ${version}.`);
  return failed(`Node ${version} is too old.`, `Install Node ${OLDEST.node} or newer, then Aether again.`);
}

async function checkGit(): Promise<Verdict> {
  const remedy = `Install git ${OLDEST.git} or newer: \`sudo apt-get install git\`, or \`brew install git\` on macOS.`;
  const { stdout } = await promisify(execFile)('git', ['--version']).catch((cause: unknown) => {
    throw new AetherError('unavailable', 'git is not installed, so workspaces do not work.', {
      cause,
      remedy,
    });
  });
  const version = stdout.match(/\d+(\.\d+)+/)?.[0] ?? '0';
  return isOlder(version, OLDEST.git) ? failed(`git ${version} is too old.`, remedy) : ok(`git ${version}.`);
}
