// `--param NAME=VALUE`, for a page's parameters or variables.
import { InvalidArgumentError, Option } from 'commander';
import type { ParameterDefinition, ParameterValues } from '../common/parameters/definition.ts';

export type Param = [name: string, value: string];

export function paramOption(description: string): Option {
  return new Option('--param <name=value>', `${description}; repeat it for a multiple choice`).argParser(
    addParam,
  );
}

function addParam(text: string, earlier: Param[] = []): Param[] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return [...earlier, [name, value]];
}

export function valuesOf(params: Param[], definitions: ParameterDefinition[]): ParameterValues {
  const entries = params.map(([name, value]) => {
    const isList = definitions.some((defined) => defined.name === name && defined.type === 'multiple_choice');
    return [name, isList ? params.filter(([other]) => other === name).map(([, item]) => item) : value];
  });
  return Object.fromEntries(entries);
}
