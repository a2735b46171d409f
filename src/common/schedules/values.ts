import { ALL } from '../dashboards/limits.ts';
import type { ParameterValues } from '../parameters/definition.ts';

/** A schedule's own values, each as `region = North, South`. */
export function valuesInWords(params: ParameterValues): string[] {
  return Object.entries(params).map(([name, value]) => {
    const chosen = [value ?? []].flat().map((one) => (one === ALL ? 'All' : one));
    return `${name} = ${chosen.length > 0 ? chosen.join(', ') : 'none'}`;
  });
}
