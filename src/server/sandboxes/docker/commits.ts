// An environment's changes are in its container, which is therefore kept when it stops. Committing that
// makes its draft image, from which the next container is made. A saved system is a second tag on a draft.
import { createHash } from 'node:crypto';
import { hasCode } from '../../../common/errors.ts';
import type { SandboxFolders } from '../folders.ts';
import { labelOf } from '../labels.ts';
import type { Systems } from '../systems.ts';
import { type Engine, unlessMissing } from './engine.ts';

export const SHAPE_LABEL = 'aether.shape';
const COMMIT_MS = 60 * 60_000;

/** What an engine itself puts in a container, beside its mounts. */
const ENGINE_FILES = /^\/(run|dev|proc|sys)(\/|$)|docker-init$|^\/etc(\/(mtab|hostname|resolv\.conf))?$/;

interface Inspected {
  Config: { Labels: Record<string, string> | null };
  Mounts: { Destination: string }[];
}

/** Containers of one shape differ in nothing but their images. */
export function shapeOf(config: object): string {
  return createHash('sha256').update(JSON.stringify(config)).digest('hex').slice(0, 16);
}

export class Commits implements Systems {
  readonly #engine: Engine;
  readonly #folders: SandboxFolders;
  readonly #deleteContainer: (id: string) => Promise<void>;
  readonly #repository: string;

  constructor(engine: Engine, folders: SandboxFolders, deleteContainer: (id: string) => Promise<void>) {
    this.#engine = engine;
    this.#folders = folders;
    this.#deleteContainer = deleteContainer;
    this.#repository = labelOf(folders.dataDir, 'environments');
  }

  /** Of a saved system or, given an environment's id, of its draft. */
  imageOf(name: string): string {
    return `${this.#repository}:${name}`;
  }

  async obstacle(): Promise<undefined> {
    return undefined;
  }

  /**
   * Whether the environment's stopped container can be started again. If not, it may be deleted: its changes
   * are in the draft. Using it again where possible keeps the draft from gaining a layer at every start.
   */
  async isReusable(id: string, shape: string): Promise<boolean> {
    const container = await this.#engine.find<Inspected>(`/containers/${this.#containerOf(id)}/json`);
    if (!container || !(await this.#hasChanges(id, container))) return false;
    if (container.Config.Labels?.[SHAPE_LABEL] === shape) return true;
    await this.#commit(id);
    return false;
  }

  async save(id: string, name: string): Promise<void> {
    await this.#commit(id);
    await this.#engine.bytes(`POST /images/${this.imageOf(id)}/tag`, {
      query: { repo: this.#repository, tag: name },
    });
  }

  async has(name: string): Promise<boolean> {
    return (await this.#engine.find(`/images/${this.imageOf(name)}/json`)) !== undefined;
  }

  /** Goes by the label that a commit keeps, since an image can also be named by its id. */
  async isSomeones(image: string): Promise<boolean> {
    const found = await this.#engine.find<Pick<Inspected, 'Config'>>(`/images/${image}/json`);
    return found?.Config?.Labels?.[SHAPE_LABEL] !== undefined;
  }

  async discard(id: string): Promise<void> {
    await this.#deleteContainer(id);
    await unlessMissing(this.#engine.bytes(`DELETE /images/${this.imageOf(id)}`));
  }

  async list(): Promise<string[]> {
    const images = await this.#engine.json<{ RepoTags: string[] | null }[]>('GET /images/json');
    const tags = images.flatMap(({ RepoTags }) => RepoTags ?? []);
    // Podman puts a registry before each name.
    return tags.map((tag) => tag.split(`${this.#repository}:`)[1] ?? '').filter((name) => name.includes('-'));
  }

  async delete(name: string): Promise<void> {
    try {
      await this.#engine.bytes(`DELETE /images/${this.imageOf(name)}`);
    } catch (error) {
      // The engine refuses while a container has the image.
      if (!hasCode(error, 'conflict', 'not_found')) throw error;
    }
  }

  #containerOf(id: string): string {
    return labelOf(this.#folders.dataDir, id);
  }

  /** Unpaused, so that a crash of the server cannot leave the environment frozen. */
  async #commit(id: string): Promise<void> {
    const query = { container: this.#containerOf(id), repo: this.#repository, tag: id, pause: 'false' };
    await this.#engine.bytes('POST /commit', { query, body: {}, patienceMs: COMMIT_MS });
  }

  async #hasChanges(id: string, { Mounts }: Inspected): Promise<boolean> {
    const route = `GET /containers/${this.#containerOf(id)}/changes`;
    const changes = (await this.#engine.json<{ Path: string }[] | null>(route)) ?? [];
    const paths = changes.map(({ Path }) => Path);
    const folders = new Set(paths.map((path) => path.replace(/\/[^/]*$/, '')));
    const mounted = new Set(Mounts.map(({ Destination }) => Destination));
    return paths.some((path) => !folders.has(path) && !mounted.has(path) && !ENGINE_FILES.test(path));
  }
}
