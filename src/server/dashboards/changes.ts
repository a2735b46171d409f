// How two definitions differ, part by part. A part is what one editor can change without touching another's work.
import { isDeepStrictEqual } from 'node:util';
import type { Definition, Widget } from '../../common/dashboards/definition.ts';

interface Part {
  /** In words, such as `the variable region`. */
  label: string;
  content: unknown;
  widgetId?: string;
  isPlace?: true;
}

export interface Change extends Part {
  key: string;
  verb: 'Added' | 'Changed' | 'Removed';
}

export function labelOf({ kind, title }: Widget): string {
  return title ? `“${title}”` : `a ${kind} widget`;
}

/** The keys are stored. */
function partsOf({ widgets, variables, settings }: Definition): Map<string, Part> {
  const parts = new Map<string, Part>();
  for (const widget of widgets) {
    const { id: widgetId, layout, ...content } = widget;
    parts.set(`widget:${widgetId}`, { label: labelOf(widget), content, widgetId });
    parts.set(`place:${widgetId}`, {
      label: `the place of ${labelOf(widget)}`,
      content: layout,
      widgetId,
      isPlace: true,
    });
  }
  for (const content of variables)
    parts.set(`variable:${content.name}`, { label: `the variable ${content.name}`, content });
  for (const [name, content] of Object.entries(settings))
    parts.set(`setting:${name}`, { label: `the setting ${name}`, content });
  return parts;
}

export function changesBetween(before: Definition, after: Definition): Change[] {
  const [was, is] = [partsOf(before), partsOf(after)];
  const changes = [...new Map([...was, ...is])].flatMap(([key, part]): Change[] => {
    if (isDeepStrictEqual(was.get(key)?.content, is.get(key)?.content)) return [];
    if (was.has(key) && is.has(key)) return [{ ...part, key, verb: 'Changed' }];
    return part.isPlace ? [] : [{ ...part, key, verb: is.has(key) ? 'Added' : 'Removed' }];
  });
  const order = ({ variables }: Definition, other: Map<string, Part>): string[] =>
    variables.map(({ name }) => name).filter((name) => other.has(`variable:${name}`));
  if (isDeepStrictEqual(order(before, is), order(after, was))) return changes;
  return [...changes, { key: 'order', label: 'the order of the variables', content: null, verb: 'Changed' }];
}
