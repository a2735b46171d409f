import { isDeepStrictEqual } from 'node:util';
import { AetherError } from '../../common/errors.ts';
import { deleteParameter, readParameters, setParameter } from '../../common/notebooks/parameters.ts';
import { DONE } from '../../common/operations/fields.ts';
import { notebookOperations } from '../../common/operations/notebooks.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { withValues } from '../../common/parameters/values.ts';
import { type Handler, implement, may } from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';

const { parameters } = notebookOperations;

function refuseIfChanged(
  present: ParameterDefinition | undefined,
  expected: ParameterDefinition | undefined,
): void {
  if (expected && !isDeepStrictEqual(present, expected))
    throw new AetherError('conflict', 'Someone has changed the parameter since, so it was left as it is.');
}

export function parameterHandlers({ rooms }: NotebookParts): Handler[] {
  return [
    implement(parameters.set, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'notebook', id),
      run(call) {
        const { id, expected, ...changes } = call.input;
        return rooms.edit(call, id, (doc) => {
          const present = readParameters(doc).find(({ name }) => name === changes.name);
          refuseIfChanged(present, expected);
          const definition: ParameterDefinition = {
            type: 'text',
            value: null,
            ...(!expected && present),
            ...changes,
          };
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
        const { id, name, expected } = call.input;
        return rooms.edit(call, id, (doc) => {
          const present = readParameters(doc).find((each) => each.name === name);
          if (!present) throw new AetherError('not_found', `The notebook has no parameter “${name}”.`);
          refuseIfChanged(present, expected);
          deleteParameter(doc, name);
          return DONE;
        });
      },
    }),
  ];
}
