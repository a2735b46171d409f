// One look at a dashboard: by one person, at one revision, with one set of values.

import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { isChoice } from '../../common/dashboards/choices.ts';
import type { Definition, Variable, Widget } from '../../common/dashboards/definition.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import type {
  VariableState,
  VariableValues,
  WidgetOutcome,
  WidgetResult,
} from '../../common/operations/dashboards.ts';
import type { ParameterDefinition, ParameterValue } from '../../common/parameters/definition.ts';
import { inZone, resolveParameters, unresolved } from '../../common/parameters/values.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import { publicError } from '../platform/index.ts';
import { withoutSource } from '../queries/index.ts';
import type { Cache, Entry } from './cache.ts';
import {
  type Actor,
  type Audience,
  actorFor,
  asToldToBorrowers,
  lenderFor,
  lenderIfAble,
} from './lending.ts';
import type { Parts } from './parts.ts';
import { connectorsOf, type Plan, type Plans, type Runnable, rightsFor, variablesBehind } from './plans.ts';
import type { Published } from './records.ts';
import { saveSnapshot, snapshotIdOf } from './snapshots.ts';
import { Steps } from './steps.ts';
import { bound, faultOf, fitted, type Options, optionsIn } from './variables.ts';

export interface Look extends Omit<Audience, 'publisherId'> {
  /** What is published, or a draft with the plans of all that will be asked for. */
  revision: Published | (Definition & { plans: Plans });
  values: VariableValues;
  signal: AbortSignal;
  refresh?: boolean | undefined;
  /** For relative dates that have none of their own, in place of UTC. */
  timeZone?: string;
  /** Whether a widget fails if it has no result in the cache. */
  onlyCached?: boolean;
  /** Whether a value that is not among the options gives way to one that is. If not, it is refused. */
  fitsValues?: boolean;
}

interface Chosen {
  value: ParameterValue;
  options: Options | null;
}

export class Viewing {
  readonly #parts: Parts;
  readonly #look: Look;
  readonly #published: Published | undefined;
  readonly #audience: Audience;
  readonly #steps: Steps;
  readonly #given: Map<string, ParameterValue>;
  /** One moment, so that all the queries agree on what day it is. */
  readonly #now: number;
  readonly #chosen = new Map<string, Promise<Chosen>>();
  readonly #actors = new Map<string, Promise<Actor>>();

  constructor(parts: Parts, cache: Cache, look: Look) {
    const { revision, refresh } = look;
    this.#parts = parts;
    this.#look = look;
    // Every widget listens to it.
    setMaxListeners(0, look.signal);
    this.#published = 'publisherId' in revision ? revision : undefined;
    this.#audience = { ...look, publisherId: this.#published?.publisherId ?? null };
    this.#given = new Map(Object.entries(look.values));
    this.#now = parts.platform.now();
    const maxAgeMs = refresh ? 0 : revision.settings.query_cache_seconds * 1000;
    const madeAfter = maxAgeMs === 0 ? Number.POSITIVE_INFINITY : this.#now - maxAgeMs;
    this.#steps = new Steps(parts, cache, { ...look, isPublished: Boolean(this.#published), madeAfter });
    if (!look.fitsValues) refuseUnknown([...this.#given.keys()], revision.variables);
  }

  async widget({ id }: Pick<Widget, 'id'>): Promise<WidgetResult> {
    const plan: Plan | undefined = this.#look.revision.plans.widgets[id];
    if (!plan) throw new AetherError('invalid_input', 'A text widget has nothing to run.');
    if ('fault' in plan) throw AetherError.fromBody(plan.fault);
    const actor = await this.#actorFor(plan);
    const { result, rows, cached } = await this.#run(plan, actor);
    if (!result.personal) await this.#keepIfDefault(id, plan, result.id);
    return actor.isLent
      ? { result: withoutSource(result), rows, cached, ranAs: 'publisher' }
      : { result, rows, cached, ranAs: 'viewer' };
  }

  allWidgets(): Promise<WidgetOutcome[]> {
    const outcomeOf = async (widget: Widget): Promise<WidgetOutcome> => {
      const named = { widgetId: widget.id, title: widget.title };
      try {
        return { ...named, result: (await this.widget(widget)).result, error: null };
      } catch (error) {
        return { ...named, result: null, error: publicError(error, this.#parts.platform.log).toJSON() };
      }
    };
    return Promise.all(this.#look.revision.widgets.filter(({ kind }) => kind !== 'text').map(outcomeOf));
  }

  allVariables(): Promise<VariableState[]> {
    const stateOf = async (variable: Variable): Promise<VariableState> => {
      const { name } = variable;
      try {
        return { name, ...(await this.#choose(variable, false)), error: null };
      } catch (error) {
        const value = this.#given.get(name) ?? variable.value;
        return { name, value, options: null, error: publicError(error, this.#parts.platform.log).toJSON() };
      }
    };
    return Promise.all(this.#look.revision.variables.map(stateOf));
  }

  /** Most widgets of a dashboard need the same rights. */
  #actorFor(plan: Runnable): Promise<Actor> {
    const key = JSON.stringify(rightsFor(plan, this.#look.dashboardId));
    const actor = this.#actors.get(key) ?? actorFor(this.#parts, this.#audience, plan);
    this.#actors.set(key, actor);
    return actor;
  }

  async #run(plan: Runnable, { caller, isLent }: Actor, isForOptions?: true): Promise<Entry> {
    const variables = this.#look.revision.variables.filter(({ name }) => plan.uses.includes(name));
    const own = plan.parameters.filter(({ name }) => !variables.some((variable) => variable.name === name));
    const params: Parameters = resolveParameters(inZone(own, this.#look.timeZone), this.#now);
    const definitions: ParameterDefinition[] = [...own];
    for (const variable of inZone(variables, this.#look.timeZone)) {
      const { value, options } = await this.#choose(variable, isLent);
      Object.assign(params, bound(variable, value, options, this.#now));
      definitions.push({ ...variable, value });
    }
    return this.#steps.run({ plan, caller, params, isForOptions }).catch((error: unknown) => {
      const lacking = hasCode(error, 'invalid_input') && error.details?.parameter;
      if (typeof lacking === 'string') throw unresolved(lacking, definitions);
      throw isLent ? asToldToBorrowers(error) : error;
    });
  }

  /** A value for a query that is lent is held to the publisher's options, whatever the viewer's own would be. */
  #choose(variable: Variable, isLent: boolean): Promise<Chosen> {
    const key = `${isLent}:${variable.name}`;
    const chosen = this.#chosen.get(key) ?? this.#chooseAnew(variable, isLent);
    this.#chosen.set(key, chosen);
    return chosen;
  }

  async #chooseAnew(variable: Variable, isLent: boolean): Promise<Chosen> {
    const { name } = variable;
    const options = isChoice(variable) ? await this.#optionsOf(variable, isLent) : null;
    const given = this.#given.get(name);
    const fault = given !== undefined && !this.#look.fitsValues && faultOf(variable, given, options);
    if (fault)
      throw new AetherError('invalid_input', `The variable ${name} ${fault}.`, {
        details: { variable: name },
      });
    return { value: fitted(variable, given, options), options };
  }

  async #optionsOf(variable: Variable, isLent: boolean): Promise<Options> {
    if (!variable.optionsFrom) return (variable.choices ?? []).map((value) => ({ value }));
    const plan = this.#look.revision.plans.options[variable.name] as Runnable;
    const actor = await (isLent ? lenderFor : actorFor)(this.#parts, this.#audience, plan);
    return optionsIn(variable, await this.#run(plan, actor, true));
  }

  /** A public link may show only what the publisher could have lent. */
  async #keepIfDefault(widgetId: string, plan: Runnable, resultId: string): Promise<void> {
    const published = this.#published;
    if (!published) return;
    const { variables, plans } = published;
    const used = variablesBehind(plan.uses, variables, plans.options);
    const isDefault = ({ name, value }: Variable): boolean =>
      !used.includes(name) || !this.#given.has(name) || isDeepStrictEqual(this.#given.get(name), value);
    const shown = { dashboardId: this.#look.dashboardId, published, widgetId };
    if (!variables.every(isDefault) || (await snapshotIdOf(this.#parts, shown)) === resultId) return;
    if (typeof (await lenderIfAble(this.#parts, this.#audience, plan)) === 'string') return;
    // A default can be the first of the viewer's own options.
    if (await this.#parts.queries.arePersonal(connectorsOf(used.map((name) => plans.options[name])))) return;
    await saveSnapshot(this.#parts, shown, resultId);
  }
}

function refuseUnknown(names: string[], variables: Variable[]): void {
  const known = variables.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new AetherError('invalid_input', `The dashboard has no variable ${unknown}.`, {
    remedy: known.length > 0 ? `Its variables are: ${known.join(', ')}.` : undefined,
    details: { variable: unknown },
  });
}
