import { AetherError } from '../../common/errors.ts';
import {
  deleteParameter,
  parametersOf,
  readParameters,
  setParameter,
} from '../../common/notebooks/parameters.ts';
import { DONE } from '../../common/operations/fields.ts';
import { notebookOperations } from '../../common/operations/notebooks.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { withValues } from '../../common/parameters/values.ts';
import { type Handler, implement, may } from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';

const { parameters } = notebookOperations;

export function parameterHandlers({ rooms }: NotebookParts): Handler[] {
  return [
    implement(parameters.set, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'notebook', id),
      run(call) {
        const { id, ...changes } = call.input;
        return rooms.edit(call, id, (doc) => {
          const present = readParameters(doc).find(({ name }) => name === changes.name);
          const definition: ParameterDefinition = { type: 'text', value: null, ...present, ...changes };
          withValues([definition], { [definition.name]: definition.value });
          setParameter(doc, definition);
          return definition;
        });
      },
    }),
    implement(parameters.delete, {
      effect: 'destroy',
      needs: ({ id }) => may('edit', 'notebook', id),
      run(call) {
        const { id, name } = call.input;
        return rooms.edit(call, id, (doc) => {
          if (!parametersOf(doc).has(name))
            throw new AetherError('not_found', `The notebook has no parameter “${name}”.`);
          deleteParameter(doc, name);
          return DONE;
        });
      },
    }),
  ];
}
