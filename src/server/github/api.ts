// GitHub's REST API, with one member's token.
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { digestOf, guardedFetch, iso, MINUTE, type Platform } from '../platform/index.ts';
import type { Site } from './site.ts';

export const CONNECT_AGAIN = 'Connect GitHub again, in Settings or with `aether github connect`.';
export const PAGE_SIZE = 100;

const PATIENCE_MS = 30_000;
const MOST_REDIRECTS = 3;
const MOST_PAGES = 10;
const MOST_REMEMBERED = 500;

export interface Answer<Body> {
  body: Body;
  hasNext: boolean;
  /** Null for a token that has permissions in place of scopes. */
  scopes: string[] | null;
}

interface Access {
  token: string;
  limitedUntil?: number;
  onLimited?(until: number): Promise<unknown>;
  signal: AbortSignal;
}

/** An answer that has not changed does not count against the rate limit. */
const remembered = new Map<string, { etag: string; at: number; answer: Answer<unknown> }>();

const complaint = z.object({
  message: z.string(),
  errors: z
    .array(
      z.union([z.string(), z.looseObject({ message: z.string().optional(), field: z.string().optional() })]),
    )
    .default([]),
});

export class GitHubApi {
  readonly #platform: Platform;
  readonly #site: Site;
  readonly #access: Access;

  constructor({ platform, site }: { platform: Platform; site: Site }, access: Access) {
    this.#platform = platform;
    this.#site = site;
    this.#access = access;
  }

  /** Each path must always be read with one schema. An answer younger than `maxAgeMs` is not asked for again. */
  async get<Body>(path: string, schema: z.ZodType<Body>, maxAgeMs = 0): Promise<Answer<Body>> {
    const at = this.#platform.now();
    const key = `${digestOf(this.#access.token)} ${this.#site.apiUrl}${path}`;
    const known = remembered.get(key);
    if (known && at - known.at < maxAgeMs) return known.answer as Answer<Body>;
    const response = await this.#send(path, { headers: known ? { 'if-none-match': known.etag } : {} });
    const { headers } = response;
    const answer = {
      body: response.status === 304 ? (known?.answer.body as Body) : await this.#parse(response, schema),
      hasNext:
        response.status === 304
          ? Boolean(known?.answer.hasNext)
          : /rel="next"/.test(headers.get('link') ?? ''),
      scopes: headers.get('x-oauth-scopes')?.split(/,\s*/) ?? known?.answer.scopes ?? null,
    };
    const etag = headers.get('etag');
    remembered.delete(key);
    if (etag) remembered.set(key, { etag, at, answer });
    if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
    return answer;
  }

  /** The first thousand of a list. */
  async list<Item>(path: string, page: z.ZodType<Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    for (let number = 1; number <= MOST_PAGES; number++) {
      const { body, hasNext } = await this.get(`${path}?per_page=${PAGE_SIZE}&page=${number}`, page);
      items.push(...body);
      // A full page that has not changed says nothing of what has been added after it.
      if (!hasNext && body.length < PAGE_SIZE) break;
    }
    return items;
  }

  async post<Body>(path: string, fields: object, schema: z.ZodType<Body>): Promise<Body> {
    const headers = { 'content-type': 'application/json' };
    return this.#parse(
      await this.#send(path, { method: 'POST', headers, body: JSON.stringify(fields) }),
      schema,
    );
  }

  async #send(path: string, request: { method?: string; headers: object; body?: string }): Promise<Response> {
    const { token, limitedUntil = 0 } = this.#access;
    if (limitedUntil > this.#platform.now()) throw limited(limitedUntil);
    // The host is the choice of whoever runs the server, so it may be on a private network.
    const fetch = guardedFetch(this.#platform.guard, { platformAdmin: true });
    const headers = {
      ...request.headers,
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${token}`,
      'user-agent': 'Aether',
      'x-github-api-version': '2022-11-28',
    };
    const late = AbortSignal.timeout(PATIENCE_MS);
    const signal = AbortSignal.any([this.#access.signal, late]);
    let url = new URL(this.#site.apiUrl + path);
    for (let redirects = 0; ; redirects++) {
      const response = await fetch(url, { ...request, headers, signal }).catch((error: unknown) => {
        throw late.aborted ? this.#unanswered('did not answer in time') : error;
      });
      if (response.ok || response.status === 304) return response;
      // A repository that was renamed or moved.
      const next = URL.parse(response.headers.get('location') ?? 'none:', url.href);
      if (next?.origin !== url.origin || redirects === MOST_REDIRECTS) throw await this.#refusalOf(response);
      await response.body?.cancel();
      url = next;
    }
  }

  async #parse<Body>(response: Response, schema: z.ZodType<Body>): Promise<Body> {
    const parsed = schema.safeParse(await response.json().catch(() => undefined));
    if (parsed.success) return parsed.data;
    throw new AetherError('connection_failed', `${this.#site.apiUrl} did not answer as GitHub's API does.`, {
      remedy: 'Try again. If it stays so, ask whoever runs this server to check AETHER_GITHUB_URL.',
    });
  }

  async #refusalOf(response: Response): Promise<AetherError> {
    const { status, headers } = response;
    const said = wordsOf(await response.json().catch(() => undefined)) ?? `status ${status}`;
    const until = this.#limitIn(response, said);
    if (until) {
      await this.#access.onLimited?.(until);
      return limited(until);
    }
    const refusal = (message: string, remedy: string): AetherError =>
      new AetherError('connection_failed', message, { remedy, details: { githubStatus: status } });
    if (status === 401) return refusal('GitHub no longer accepts the login.', CONNECT_AGAIN);
    const singleSignOn = /url=(\S+)/.exec(headers.get('x-github-sso') ?? '')?.[1];
    if (singleSignOn)
      return refusal(
        'The organisation requires its single sign-on.',
        `Authorise the login at ${singleSignOn}`,
      );
    if (status >= 500) return this.#unanswered(`answered with status ${status}`);
    return refusal(
      `GitHub refused: ${said}.`,
      'Check on GitHub that your account may do this, then try again.',
    );
  }

  /** Until when GitHub wants to be left alone, if that is why it refused. */
  #limitIn({ status, headers }: Response, said: string): number | undefined {
    if (status !== 403 && status !== 429) return undefined;
    const now = this.#platform.now();
    const seconds = Number(headers.get('retry-after'));
    if (seconds > 0) return now + seconds * 1000;
    const reset = Number(headers.get('x-ratelimit-reset')) * 1000;
    if (headers.get('x-ratelimit-remaining') === '0' && reset > now) return reset;
    return status === 429 || /rate limit/i.test(said) ? now + MINUTE : undefined;
  }

  #unanswered(how: string): AetherError {
    return new AetherError('connection_failed', `${this.#site.host} ${how}.`, { remedy: 'Try again later.' });
  }
}

/** Whether GitHub answered with one of these statuses. */
export function isRefusal(error: unknown, ...statuses: number[]): error is AetherError {
  return error instanceof AetherError && statuses.includes(error.details?.githubStatus as number);
}

function wordsOf(body: unknown): string | undefined {
  const said = complaint.safeParse(body).data;
  const faults = said?.errors.map((fault) =>
    typeof fault === 'string' ? fault : (fault.message ?? `${fault.field} is not valid`),
  );
  return (faults?.join('; ') || said?.message)
    ?.slice(0, 500)
    .replace(/\p{Cc}/gu, ' ')
    .replace(/\.$/, '');
}

function limited(until: number): AetherError {
  return new AetherError('rate_limited', "The account has used up GitHub's rate limit.", {
    remedy: `Try again after ${iso(until + MINUTE - 1).slice(11, 16)} UTC.`,
    details: { until: iso(until) },
  });
}
