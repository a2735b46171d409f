import type * as Y from 'yjs';
import {
  deleteParameter,
  parametersOf,
  readParameters,
  setParameter,
} from '../../common/notebooks/parameters.ts';
import type {
  ParameterDefinition,
  ParameterValue,
  ParameterValues,
} from '../../common/parameters/definition.ts';
import { MAX_PARAMETERS } from '../../common/parameters/limits.ts';
import { faultIn } from '../../common/parameters/values.ts';
import { createStore, toast } from '../ui/index.ts';

/** A notebook's parameters as one person sees them. An editor's values are everyone's; anyone else has their own. */
export class NotebookParameters {
  /** The definitions, with this person's own values in them. */
  readonly shown = createStore<ParameterDefinition[]>([]);
  readonly #doc: Y.Doc;
  readonly #own = new Map<string, ParameterValue>();

  constructor(doc: Y.Doc) {
    this.#doc = doc;
    parametersOf(doc).observe(() => this.#refresh());
    this.#refresh();
  }

  ownValues(): ParameterValues {
    return Object.fromEntries(this.#own);
  }

  setOwnValue(name: string, value: ParameterValue): void {
    this.#own.set(name, value);
    this.#refresh();
  }

  dropOwnValues(): void {
    this.#own.clear();
    this.#refresh();
  }

  define(definition: ParameterDefinition, formerName: string = definition.name): void {
    const all = parametersOf(this.#doc);
    this.#own.delete(formerName);
    if (all.has(formerName) || all.size < MAX_PARAMETERS) setParameter(this.#doc, definition, formerName);
    else toast(`A notebook holds at most ${MAX_PARAMETERS} parameters`, { tone: 'danger' });
  }

  remove(definition: ParameterDefinition): void {
    deleteParameter(this.#doc, definition.name);
    toast('Parameter deleted', { action: { label: 'Undo', run: () => this.define(definition) } });
  }

  /** An own value is let go once its definition is gone, or no longer allows it. */
  #refresh(): void {
    const stored = readParameters(this.#doc);
    for (const [name, value] of this.#own) {
      const definition = stored.find((candidate) => candidate.name === name);
      if (!definition || faultIn({ ...definition, value })) this.#own.delete(name);
    }
    this.shown.set(
      stored.map((definition) => {
        const value = this.#own.get(definition.name);
        return value === undefined ? definition : { ...definition, value };
      }),
    );
  }
}
