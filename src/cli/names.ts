import type { ResourceType } from '../common/access/actions.ts';
import { isBuiltIn } from '../common/assistants/limits.ts';
import { AetherError } from '../common/errors.ts';
import { ID_PATTERN } from '../common/ids.ts';
import type { Api } from '../common/operations/client.ts';
import type { Referent } from '../common/operations/fields.ts';

interface Candidate {
  id: string;
  name: string;
  /** What tells it from another of the same name. */
  note: string;
}

/** The id that a name stands for; an id stands for itself. A name that several things have is an error. */
export async function resolveId(
  api: Api,
  referent: Referent,
  text: string,
  view: 'all' | 'trash' = 'all',
): Promise<string> {
  if (ID_PATTERN.test(text) || (referent === 'assistant' && isBuiltIn(text))) return text;
  const candidates = await candidatesFor(api, referent, text, view);
  const exact = candidates.filter((candidate) => candidate.name === text);
  const [only, ...others] = exact.length > 0 ? exact : candidates;
  const what = referent === 'subject' ? 'member or group' : referent;
  if (!only) {
    throw new AetherError(
      'not_found',
      `No ${what} that you can see ${view === 'trash' ? 'in the trash ' : ''}is named "${text}".`,
      {
        remedy: 'Check the name, or give an id.',
      },
    );
  }
  if (others.length === 0) return only.id;
  const choices = [only, ...others].map(({ id, note }) => `\n  ${id}  ${note}`).join('');
  throw new AetherError('conflict', `More than one ${what} is named "${text}":${choices}`, {
    remedy: 'Give the id.',
  });
}

async function candidatesFor(
  api: Api,
  referent: Referent,
  text: string,
  view: 'all' | 'trash',
): Promise<Candidate[]> {
  const is = (name: string): boolean => name.toLowerCase() === text.toLowerCase();
  switch (referent) {
    case 'member':
      return byHandleOrName((await api.members.list({})).items, 'email', is);
    case 'user':
      return byHandleOrName((await api.platform.users({ search: text, limit: 500 })).items, 'email', is);
    case 'org':
      return byHandleOrName((await api.platform.orgs({ search: text, limit: 500 })).items, 'slug', is);
    case 'group':
    case 'token':
    case 'warehouse': {
      const { items } = await api[`${referent}s`].list({});
      return items.filter(({ name }) => is(name)).map((item) => ({ ...item, note: referent }));
    }
    case 'key': {
      const { items } = await api.ssh.listKeys({});
      const named = items.filter(({ name, fingerprint }) => is(name) || fingerprint === text);
      return named.map((key) => ({ ...key, note: key.fingerprint }));
    }
    case 'agent': {
      if (view === 'trash') return resourcesNamed(api, referent, text, view);
      const { items } = await api.agents.list({ limit: 500 });
      const builtIns = items.filter((agent) => agent.builtIn && is(agent.name));
      const named = await resourcesNamed(api, referent, text, view);
      // An agent that a member defined under a built-in's name takes its place.
      const defined = named.filter(({ id }) => !builtIns.some((agent) => agent.id === id));
      return defined.length > 0 ? defined : named;
    }
    case 'assistant': {
      const named = await resourcesNamed(api, referent, text, view);
      const id = text.toLowerCase();
      return named.length === 0 && isBuiltIn(id) ? [{ id, name: text, note: 'built in' }] : named;
    }
    case 'subject':
      return [
        ...(await candidatesFor(api, 'member', text, view)),
        ...(await candidatesFor(api, 'group', text, view)),
      ];
    default:
      return resourcesNamed(api, referent, text, view);
  }
}

/** An address or slug comes first, since anyone can take another's for their name. */
function byHandleOrName<Handle extends string>(
  items: Record<'id' | 'name' | Handle, string>[],
  handle: Handle,
  is: (text: string) => boolean,
): Candidate[] {
  const holders = items.filter((item) => is(item[handle]));
  const found = holders.length > 0 ? holders : items.filter(({ name }) => is(name));
  return found.map((item) => ({ id: item.id, name: item.name, note: item[handle] }));
}

async function resourcesNamed(
  api: Api,
  type: ResourceType | 'resource',
  name: string,
  view: 'all' | 'trash',
): Promise<Candidate[]> {
  const { items } = await api.resources.list({ view, name, types: type === 'resource' ? undefined : [type] });
  // A schedule is named after what it runs, which must not lose its name to it.
  const others = items.filter((item) => item.type !== 'schedule');
  return (others.length > 0 ? others : items).map((item) => ({
    ...item,
    note: `${item.type} of ${item.owner.name}, created ${item.createdAt}`,
  }));
}
