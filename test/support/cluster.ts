// A real Kubernetes of one node: etcd, API server, controllers, scheduler, kubelet and containerd. All of it is in
// namespaces of its own, with no route out and the kernel's settings read-only, and ends with its first process.
import { execFile, spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createTar } from 'nanotar';
import { programOf } from '../../scripts/conda.js';
import { findProgram } from '../../scripts/system-programs.js';
import { newId } from '../../src/common/ids.ts';
import { digestOf } from '../../src/server/platform/index.ts';
import { listen } from './listening.ts';
import { endProcess, scratchDir } from './processes.ts';
import { rootArchive } from './root-archive.ts';

export const CLUSTER_NEEDS = ['containerd', 'runc', 'cni', 'ip', 'kubernetes'] as const;
const MANIFESTS = join(import.meta.dirname, '../../deploy/kubernetes');
export const POD_IMAGE = 'example.test/sandbox:1';
/** Kubernetes limits processes by the node, not by the pod. */
export const POD_PROCESSES = 128;

/** These exist only in the cluster's own network namespace. */
const NODE_ADDRESS = '10.99.0.1';
const API_PORT = 6443;
const START_MS = 150_000;
/** The kubelet insists on setting these, so it is given copies, and the machine's own stay as they are. */
const KUBELET_SETTINGS = [
  'kernel/panic',
  'kernel/panic_on_oops',
  'kernel/keys/root_maxkeys',
  'kernel/keys/root_maxbytes',
  'vm/overcommit_memory',
  'vm/panic_on_oom',
];

const run = promisify(execFile);

const RELAY = `require('net').createServer({ allowHalfOpen: true }, (outer) => {
  const inner = require('net').connect({ port: ${API_PORT}, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
  inner.on('error', () => outer.destroy()).pipe(outer).on('error', () => inner.destroy()).pipe(inner);
}).listen('api.sock')`;

function nodeScript(dir: string, cgroup: string) {
  const kube = (command: string) => programOf('kubernetes', command);
  const asAdmin = `--kubeconfig ${dir}/inner.json`;
  return `set -e
for settings in kernel vm fs; do mount --bind -o ro /proc/sys/$settings /proc/sys/$settings; done
for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
for setting in ${KUBELET_SETTINGS.join(' ')}; do
  copy=$(mktemp -p /run); cat /proc/sys/$setting >$copy; mount --bind $copy /proc/sys/$setting
done
mount --make-rshared /
ip link set lo up
ip address add ${NODE_ADDRESS}/32 dev lo
${process.execPath} -e "${RELAY}" &
${kube('etcd')} --data-dir /run/etcd --log-level error --logger zap 2>etcd.log &
containerd --config containerd.toml 2>containerd.log &
${kube('kube-apiserver')} --etcd-servers http://127.0.0.1:2379 --cert-dir certs --advertise-address ${NODE_ADDRESS} \\
  --token-auth-file tokens.csv --authorization-mode RBAC --service-cluster-ip-range 10.98.0.0/24 \\
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \\
  --service-account-issuer https://kubernetes.default.svc --kubelet-preferred-address-types InternalIP \\
  --disable-admission-plugins TaintNodesByCondition 2>apiserver.log &
ctr --connect-timeout 60s --namespace k8s.io images import image.tar
until ${kube('kubectl')} ${asAdmin} --cache-dir cache get --raw /readyz >/dev/null 2>&1; do sleep 0.5; done
${kube('kube-controller-manager')} ${asAdmin} --leader-elect=false --secure-port 0 --root-ca-file certs/apiserver.crt \\
  --controllers serviceaccount,persistentvolume-binder,root-ca-cert-publisher 2>controllers.log &
${kube('kube-scheduler')} ${asAdmin} --leader-elect=false --secure-port 0 2>scheduler.log &
for hierarchy in $(awk '$3 ~ /^cgroup/ { print $2 }' /proc/mounts); do mkdir -p $hierarchy/${cgroup}; done
${kube('kubelet')} ${asAdmin} --config kubelet.json --root-dir ${dir}/kubelet --cert-dir ${dir}/kubelet-certs \\
  --hostname-override node --node-ip ${NODE_ADDRESS} 2>kubelet.log`;
}

function nodeFiles(dir: string, cgroup: string) {
  const cni = 'plugins."io.containerd.grpc.v1.cri".cni';
  return {
    'node.sh': nodeScript(dir, cgroup),
    'accounts.key': generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
      type: 'pkcs1',
      format: 'pem',
    }),
    'containerd.toml': `version = 2
root = "${dir}/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${POD_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
[${cni}]
bin_dir = "${dirname(findProgram('cni'))}"
conf_dir = "${dir}/cni"`,
    'cni/pods.conf': JSON.stringify({
      cniVersion: '0.4.0',
      name: 'pods',
      type: 'ptp',
      ipam: { type: 'host-local', subnet: '10.97.0.0/24', routes: [{ dst: '0.0.0.0/0' }] },
    }),
    'kubelet.json': JSON.stringify({
      apiVersion: 'kubelet.config.k8s.io/v1beta1',
      kind: 'KubeletConfiguration',
      authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
      authorization: { mode: 'AlwaysAllow' },
      cgroupRoot: `/${cgroup}`,
      podPidsLimit: POD_PROCESSES,
      singleProcessOOMKill: true,
      failSwapOn: false,
      makeIPTablesUtilChains: false,
      resolvConf: '',
      clusterDNS: ['10.98.0.10'],
      evictionHard: { 'nodefs.available': '0%' },
      imageGCHighThresholdPercent: 100,
    }),
  };
}

/** An image whose own command does nothing, so that it also holds each pod's namespaces. */
export function imageArchive(
  name: string,
  layers: Buffer[],
  config: object = { Cmd: ['sleep', 'infinity'], Env: ['PATH=/usr/bin'] },
) {
  const described = {
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    os: 'linux',
    config,
    rootfs: { type: 'layers', diff_ids: layers.map((layer) => `sha256:${digestOf(layer)}`) },
  };
  const files = layers.map((data, index) => ({ name: `${index}.tar`, data }));
  const manifest = [{ Config: 'config.json', RepoTags: [name], Layers: files.map((file) => file.name) }];
  return createTar([
    { name: 'manifest.json', data: JSON.stringify(manifest) },
    { name: 'config.json', data: JSON.stringify(described) },
    ...files,
  ]);
}

export async function startCluster() {
  const dir = scratchDir('cluster');
  const cgroup = `aether-test-${newId()}`;
  const adminToken = newId();
  const relay = await listen(
    createServer({ allowHalfOpen: true, noDelay: true }, (outer) => {
      const inner = connect({ path: join(dir, 'api.sock'), allowHalfOpen: true });
      inner.on('error', () => outer.destroy()).pipe(outer);
      outer.on('error', () => inner.destroy()).pipe(inner);
    }),
  );
  function kubeconfig(name: string, token: string, port = relay.port, namespace = 'aether') {
    const authority = {
      'certificate-authority': join(dir, 'certs/apiserver.crt'),
      'tls-server-name': 'kubernetes',
    };
    const config = {
      clusters: [{ name, cluster: { server: `https://127.0.0.1:${port}`, ...authority } }],
      users: [{ name, user: { token } }],
      contexts: [{ name, context: { cluster: name, user: name, namespace } }],
      'current-context': name,
    };
    writeFileSync(join(dir, `${name}.json`), JSON.stringify(config));
    return join(dir, `${name}.json`);
  }

  mkdirSync(join(dir, 'cni'));
  const files = {
    ...nodeFiles(dir, cgroup),
    'tokens.csv': `${adminToken},admin,admin,system:masters`,
    'image.tar': imageArchive(POD_IMAGE, [await rootArchive()]),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  kubeconfig('inner', adminToken, API_PORT);
  const admin = kubeconfig('admin', adminToken);
  const log = openSync(join(dir, 'node.log'), 'a');
  const apart = ['--mount', '--net', '--uts', '--ipc', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const child = spawn('unshare', [...apart, 'sh', 'node.sh'], {
    cwd: dir,
    env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: dir },
    stdio: ['ignore', log, log],
  });

  /** As the cluster's admin. An object at the end is given on the standard input. */
  async function kubectl(...words: (string | object)[]) {
    const args = words.map((word) => (typeof word === 'string' ? word : '--filename=-'));
    const running = run(programOf('kubernetes', 'kubectl'), ['--kubeconfig', admin, ...args], {
      env: { HOME: dir },
    });
    const input = words.find((word) => typeof word === 'object');
    running.child.stdin.end(input && JSON.stringify(input));
    const { stdout, stderr } = await running;
    return stdout + stderr;
  }

  async function stop() {
    await endProcess(child, 'SIGKILL');
    await relay.stop();
    const hierarchies = ['', ...readdirSync('/sys/fs/cgroup')].map((name) =>
      join('/sys/fs/cgroup', name, cgroup),
    );
    // A group can be removed only once the kernel has ended all that was in it.
    for (let tries = 0; tries < 100 && hierarchies.some(existsSync); tries++) {
      const deleting = run('find', [...hierarchies.filter(existsSync), '-depth', '-type', 'd', '-delete']);
      await Promise.allSettled([deleting, delay(100)]);
    }
    await run('rm', ['-rf', dir]);
  }

  async function untilReady() {
    const deadline = Date.now() + START_MS;
    const isReady = async () =>
      existsSync(join(dir, 'kubelet.log')) && /\sReady\s/.test(await kubectl('get', 'nodes').catch(String));
    while (!(await isReady())) {
      if (child.exitCode === null && Date.now() < deadline) await delay(500);
      else throw new Error(`The cluster did not start.\n${lastLines(dir)}`);
    }
  }

  try {
    await untilReady();
    const applied = await installAether(kubectl);
    const token = (await kubectl('create', 'token', 'aether')).trim();
    /** `kubeconfig` has the rights of Aether's own service account. */
    return { dir, pid: child.pid, kubectl, applied, kubeconfig: kubeconfig('aether', token), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function lastLines(dir: string) {
  const logs = readdirSync(dir).filter((name) => name.endsWith('.log'));
  return logs.map((name) => `${name}:\n${readFileSync(join(dir, name), 'utf8').slice(-1500)}`).join('\n');
}

/** The shipped manifests, with the tests' image, and the folder of every test's data directory as the volume. */
async function installAether(kubectl: (...words: (string | object)[]) => Promise<string>) {
  const applied = await kubectl('apply', '--kustomize', MANIFESTS);
  await kubectl('apply', {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'shared' },
    spec: {
      accessModes: ['ReadWriteMany'],
      capacity: { storage: '1Ti' },
      hostPath: { path: tmpdir() },
      claimRef: { namespace: 'aether', name: 'aether' },
    },
  });
  const container = '/template/spec/containers/0';
  const changes = [
    { op: 'replace', path: `${container}/image`, value: POD_IMAGE },
    { op: 'replace', path: `${container}/volumeMounts/0/mountPath`, value: tmpdir() },
  ];
  await kubectl('patch', 'podtemplate', 'aether-sandbox', '--type=json', '--patch', JSON.stringify(changes));
  await kubectl('wait', 'pvc/aether', '--for=jsonpath={.status.phase}=Bound', '--timeout=60s');
  return applied;
}

export type TestCluster = Awaited<ReturnType<typeof startCluster>>;
