import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../platform/index.ts';
import { faultOf, Runtimes, staysOnBubblewrap } from '../sandboxes/index.ts';
import { type Finding, failed, ok, type Verdict, warning } from './finding.ts';

const CHECKS = {
  bubblewrap: checkBubblewrap,
  docker: checkDocker,
  kubernetes: checkKubernetes,
  off: (): Record<string, Verdict> => ({ runtime: ok('Runs are off, as AETHER_RUNTIME says.') }),
};

/** The runtimes are given a folder of their own, so that the data directory is left as it is. */
export async function checkSandboxes(config: Config, distDir: string): Promise<Finding[]> {
  const dataDir = mkdtempSync(join(tmpdir(), 'aether-doctor-'));
  try {
    const runtime = config.runtime ?? (staysOnBubblewrap(config.dataDir) ? 'bubblewrap' : undefined);
    const runtimes = new Runtimes({ ...config, dataDir, runtime }, distDir);
    const check = CHECKS[await runtimes.chosen()];
    return Object.entries(await check(runtimes, config)).map(([name, verdict]) => ({ name, ...verdict }));
  } finally {
    rmSync(dataDir, { recursive: true });
  }
}

async function checkBubblewrap(runtimes: Runtimes, config: Config): Promise<Record<string, Verdict>> {
  const unasked = staysOnBubblewrap(config.dataDir)
    ? 'as earlier ones did. AETHER_RUNTIME=docker changes that'
    : 'since Docker does not answer';
  const why = config.runtime ? 'as AETHER_RUNTIME says' : unasked;
  const runtime = ok(`Runs use bubblewrap, ${why}.`);
  const fault = await faultOf(runtimes.check());
  if (!fault) return { runtime, 'user namespaces': ok('A trial sandbox started, with git and Node in it.') };
  const verdict = failed(fault.message, fault.remedy);
  return fault.details?.lacks === 'user namespaces'
    ? { runtime, 'user namespaces': verdict }
    : { runtime: verdict };
}

async function checkDocker({ docker }: Runtimes, config: Config): Promise<Record<string, Verdict>> {
  const fault = await faultOf(docker.check().then(() => docker.describe()));
  if (fault) return { runtime: failed(fault.message, fault.remedy) };
  const host = await docker.describe();
  const { standardName } = docker.images;
  return {
    runtime: ok(`Runs use ${host.product}.`),
    image: (await docker.images.has(standardName))
      ? ok(`The standard image is ${standardName}.`)
      : ok(`The first run will build the standard image from ${config.baseImage}, which takes some minutes.`),
    limits:
      host.limitsMemory && host.limitsProcesses
        ? ok('The kernel enforces the limits on memory and processes.')
        : warning(
            'The engine lacks control groups, so memory is only watched, and processes may be unlimited.',
            "Use control groups of version 2, and delegate `memory` and `pids` to the engine's user.",
          ),
    network: ok(`Sandboxes leave through Aether's proxy${host.isLocal ? '' : ', which is a container too'}.`),
  };
}

async function checkKubernetes({ kubernetes }: Runtimes, config: Config): Promise<Record<string, Verdict>> {
  const fault = await faultOf(kubernetes.templateFor(config.dataDir));
  if (fault) return { runtime: failed(fault.message, fault.remedy) };
  return { runtime: ok('Runs are pods. Their template and their network policy are in place.') };
}
