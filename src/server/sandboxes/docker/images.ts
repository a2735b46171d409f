// Gets an image that the engine lacks: the standard one is built, and any other is pulled.
import { once } from 'node:events';
import { createTar } from 'nanotar';
import { AetherError, messageOf } from '../../../common/errors.ts';
import { withoutEscapeSequences } from '../../../common/escape-sequences.ts';
import type { Account } from '../folders.ts';
import { oneLine } from '../local-runtime.ts';
import type { SandboxSpec } from '../runtime.ts';
import type { Engine } from './engine.ts';
import { environmentImage, type Recipe, STANDARD_NAME, standardImage } from './standard-image.ts';

/** A build or a pull that says nothing for this long has stalled. */
const PATIENCE_MS = 15 * 60_000;
const PROGRESS_MS = 1000;
/** Longer ones would make the page's steps jump about. */
const MAX_DETAIL_LENGTH = 32;
const LINES_OF_CAUSE = 3;
/** How apt and npm say what went wrong, amid their progress. */
const COMPLAINT = /^(E:|npm error) /;
const PROXY_VARIABLES = /^(https?|no)_proxy$/i;

interface Report {
  stream?: string;
  status?: string;
  progressDetail?: { current?: number; total?: number };
  error?: string;
}

interface Fetch {
  done: Promise<void>;
  /** How far it is, for people. */
  line: string;
}

export class Images {
  readonly #engine: Engine;
  readonly #standard: Recipe;
  #environment: Recipe | undefined;
  readonly #fetches = new Map<string, Fetch>();

  constructor(engine: Engine, baseImage: string) {
    this.#engine = engine;
    this.#standard = standardImage(baseImage);
  }

  get standardName(): string {
    return this.#standard.name;
  }

  async has(name: string): Promise<boolean> {
    return (await this.#engine.find(`/images/${name}/json`)) !== undefined;
  }

  /** Gives the name of the image that environments start from. */
  async ensureEnvironment(account: Account, spec: SandboxSpec): Promise<string> {
    this.#environment ??= environmentImage(this.standardName, account);
    await this.ensure(this.standardName, spec);
    await this.ensure(this.#environment.name, spec);
    return this.#environment.name;
  }

  /** All who need an image at once share one build or pull, which goes on if some of them give up. */
  async ensure(
    name: string,
    { onProgress, signal }: Pick<SandboxSpec, 'onProgress' | 'signal'>,
  ): Promise<void> {
    if (!this.#fetches.has(name) && (await this.has(name))) return;
    signal?.throwIfAborted();
    const fetch = this.#fetches.get(name) ?? this.#begin(name);
    let told = '';
    const tell = (): void => {
      if (fetch.line !== told) onProgress?.(fetch.line);
      told = fetch.line;
    };
    const timer = setInterval(tell, PROGRESS_MS);
    const over = new AbortController();
    const givenUp = signal ? [once(signal, 'abort', { signal: over.signal })] : [];
    try {
      tell();
      await Promise.race([fetch.done, ...givenUp]);
      signal?.throwIfAborted();
    } finally {
      clearInterval(timer);
      over.abort();
    }
  }

  #begin(name: string): Fetch {
    const recipe = [this.#standard, this.#environment].find((known) => known?.name === name);
    const built =
      recipe === this.#standard
        ? 'the standard image (first run only)'
        : "the environments' image (first time only)";
    const what = recipe ? `Building ${built}` : `Pulling the image ${name}`;
    const fetch: Fetch = { line: what, done: Promise.resolve() };
    const reports = recipe ? this.#build(recipe) : this.#pull(name);
    fetch.done = follow(reports, (progress) => {
      fetch.line = what + progress;
    })
      .catch((cause: unknown) => {
        throw recipe ? notBuilt(cause) : notPulled(name, cause);
      })
      .finally(() => this.#fetches.delete(name));
    this.#fetches.set(name, fetch);
    return fetch;
  }

  /** On the host's network and through its proxy, the build reaches what the server reaches. */
  #build(recipe: Recipe): AsyncGenerator<Report> {
    const proxies = Object.entries(process.env).filter(([name]) => PROXY_VARIABLES.test(name));
    const query = [
      ['t', recipe.name],
      ...(recipe === this.#standard ? [['t', `${STANDARD_NAME}:latest`]] : []),
      ['networkmode', 'host'],
      ['forcerm', '1'],
      ['buildargs', JSON.stringify(Object.fromEntries(proxies))],
    ];
    const body = Buffer.from(createTar([{ name: 'Dockerfile', data: recipe.dockerfile }]));
    return this.#engine.reports('POST /build', { query, body, patienceMs: PATIENCE_MS });
  }

  #pull(name: string): AsyncGenerator<Report> {
    // Asked for no tag, the engine would pull them all.
    const fromImage = /[:@][^/]*$/.test(name) ? name : `${name}:latest`;
    return this.#engine.reports('POST /images/create', { query: { fromImage }, patienceMs: PATIENCE_MS });
  }
}

async function follow(reports: AsyncIterable<Report>, onProgress: (progress: string) => void): Promise<void> {
  let step = '';
  let printed: string[] = [];
  for await (const report of reports) {
    if (report.error) throw new Error(causeAmong(printed) || report.error);
    for (const line of linesOf(report)) {
      const begun = line.match(/^step (\d+)\/(\d+)/i);
      if (begun) [step, printed] = [`, step ${begun[1]} of ${begun[2]}`, []];
      else if (report.stream) printed.push(line);
      onProgress(begun ? step : `${step}: ${shortened(line)}`);
    }
  }
}

function causeAmong(printed: string[]): string {
  const complaints = printed.filter((line) => COMPLAINT.test(line));
  return (complaints.length > 0 ? complaints.slice(0, LINES_OF_CAUSE) : printed.slice(-LINES_OF_CAUSE)).join(
    ' ',
  );
}

/** The address of a download says less than the name that follows it. */
function shortened(line: string): string {
  const brief = line.replace(/^Get:\d+ \S+ \S+ \S+ (?=\S+ \S+ \S+ \[)/, 'Downloading ');
  return brief.length > MAX_DETAIL_LENGTH ? `${brief.slice(0, MAX_DETAIL_LENGTH).trimEnd()}…` : brief;
}

function linesOf({ stream, status = '', progressDetail: { current = 0, total } = {} }: Report): string[] {
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  const said = stream ?? (total ? `${status} ${megabytes(current)} of ${megabytes(total)} MB` : status);
  return withoutEscapeSequences(said)
    .split(/[\r\n]/)
    .map(oneLine)
    .filter((line) => line && !/^(-+>|Remov(ing|ed) intermediate)/.test(line));
}

function notBuilt(cause: unknown): AetherError {
  return new AetherError('unavailable', `The standard image could not be built: ${sentence(cause)}`, {
    cause,
    remedy:
      "The build needs Docker Hub (or the image in AETHER_BASE_IMAGE), Debian's packages and npm. Launch again once Docker reaches them, or name an image in the workspace's settings.",
  });
}

function notPulled(name: string, cause: unknown): AetherError {
  return new AetherError('unavailable', `The image ${name} could not be pulled: ${sentence(cause)}`, {
    cause,
    remedy: `Check its name in the workspace's settings. If it is private, run \`docker pull ${name}\` on the server.`,
  });
}

function sentence(cause: unknown): string {
  return `${oneLine(messageOf(cause)).replace(/\.$/, '')}.`;
}
