import type { Schedule } from '../../common/operations/schedules.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { api, useApi } from '../api/index.ts';
import type { VariableControl } from '../dashboards/variables/use-variables.ts';

export type TargetRef = Pick<Schedule['target'], 'id' | 'type'>;

export interface TargetParts {
  /** A dashboard's choice has a control of its own, which offers All and can be searched. */
  parameters: (ParameterDefinition & { control?: VariableControl })[];
  queries: { id: string; label: string }[];
}

function useNotebook(id: string, enabled: boolean): TargetParts {
  const { cells = [], parameters = [] } = useApi(api.notebooks.get, { id }, { enabled }).data ?? {};
  const code = cells.filter(({ kind, source }) => kind !== 'markdown' && source.trim() !== '');
  return {
    parameters,
    queries: code.map((cell, index) => ({ id: cell.id, label: cell.name ?? `Query ${index + 1}` })),
  };
}

function useDashboard(id: string, enabled: boolean): TargetParts {
  const published = useApi(api.dashboards.get, { id }, { enabled }).data?.published;
  const states = useApi(api.dashboards.options, { id }, { enabled: Boolean(published) }).data?.items;
  const parameters = published?.variables.map((variable) => {
    const state = states?.find(({ name }) => name === variable.name);
    const { value } = state ?? variable;
    const control = { variable, value, options: state?.options ?? undefined, problem: state?.error?.message };
    return { ...variable, value, ...(variable.type.endsWith('choice') && { control }) };
  });
  const shown = published?.widgets.filter(({ kind }) => kind !== 'text') ?? [];
  const queries = shown.map((widget, index) => ({
    id: widget.id,
    label: widget.title || `Widget ${index + 1}`,
  }));
  return { parameters: parameters ?? [], queries };
}

/** What a schedule can give values to, and report on. */
export function useTarget({ id, type }: TargetRef): TargetParts {
  const notebook = useNotebook(id, type === 'notebook');
  const dashboard = useDashboard(id, type === 'dashboard');
  return type === 'dashboard' ? dashboard : notebook;
}
