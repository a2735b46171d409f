// Runs a suite on each real runtime.
import { afterAll, beforeAll } from 'vitest';
import { DockerRuntime } from '../../src/server/sandboxes/docker/runtime.ts';
import { BubblewrapRuntime, type Runtime } from '../../src/server/sandboxes/index.ts';
import { KubernetesRuntime } from '../../src/server/sandboxes/kubernetes/runtime.ts';
import { CLUSTER_NEEDS, startCluster, type TestCluster } from '../support/cluster.ts';
import { type EngineName, startEngine, TEST_IMAGE, type TestEngine } from '../support/engines.ts';
import { DIST_DIR } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

export interface RuntimeKind {
  image: string | null;
  /** Set for pods, which have the cluster's network, and their node's limit on processes. */
  isPod?: true;
  create(dataDir: string): Runtime;
}

const NEEDS = { docker: ['docker', 'runc'], podman: ['podman', 'catatonit', 'runc'] } as const;

export function dockerKind(engine: () => TestEngine, options = {}) {
  const common = { distDir: DIST_DIR, socket: () => engine().socket, baseImage: TEST_IMAGE };
  return {
    image: TEST_IMAGE,
    create: (dataDir: string) => new DockerRuntime({ dataDir, ...common, ...options }),
  };
}

export function describeOnEngine(name: EngineName, title: string, body: (engine: () => TestEngine) => void) {
  describeWith([...NEEDS[name]], `${title}, on ${name}`, () => {
    let engine: TestEngine;
    beforeAll(async () => {
      engine = await startEngine(name);
    }, 180_000);
    afterAll(() => engine?.stop());
    body(() => engine);
  });
}

export function podKind(cluster: () => TestCluster): RuntimeKind {
  return {
    image: null,
    isPod: true,
    create: (dataDir) =>
      new KubernetesRuntime({ dataDir, distDir: DIST_DIR, kubeconfig: cluster().kubeconfig }),
  };
}

export function describeOnCluster(title: string, body: (cluster: () => TestCluster) => void, needs = []) {
  describeWith([...needs, ...CLUSTER_NEEDS], `${title}, on Kubernetes`, () => {
    let cluster: TestCluster;
    beforeAll(async () => {
      cluster = await startCluster();
    }, 240_000);
    afterAll(() => cluster?.stop());
    body(() => cluster);
  });
}

export function describeOnEachRuntime(title: string, body: (kind: RuntimeKind) => void) {
  describeWith(['bubblewrap'], `${title}, on bubblewrap`, () =>
    body({ image: null, create: (dataDir) => new BubblewrapRuntime({ dataDir, distDir: DIST_DIR }) }),
  );
  for (const name of ['docker', 'podman'] as const)
    describeOnEngine(name, title, (engine) => body(dockerKind(engine)));
}
