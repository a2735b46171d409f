import { Split } from 'lucide-react';
import { groupingColumns, likelyMeasures } from '../../../../common/charts/profile.ts';
import { MOST_FLOWS, sankeyFlows } from '../../../../common/charts/questions.ts';
import type { Row, Value } from '../../../../common/results/columns.ts';
import { countOf } from '../../../../common/words.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { fullAmountOf, numberOf } from '../numbers.ts';
import { leftOut, measuredBy } from '../series.ts';

const NODE_HEIGHT = 22;

export const sankey: ChartDefinition = {
  label: 'Sankey',
  icon: Split,
  slots: [
    { key: 'x', label: 'From' },
    { key: 'series', label: 'To' },
  ],
  measures: { label: 'Flow', most: 1 },
  controls: ['format'],
  parts: () => import('../parts/sankey.ts'),

  guess(profile) {
    const pair = groupingColumns(profile).slice(0, 2);
    const isSource = (name: string): number => Number(/^(from|source|src|origin)/i.test(name));
    const [from, to] = pair.sort((a, b) => isSource(b.name) - isSource(a.name));
    return { x: from?.name, series: to?.name, y: likelyMeasures(profile.columns) };
  },

  async plot(request) {
    const { settings, aggregate } = request;
    const { x, series = '', format } = settings;
    const groups = await aggregate(sankeyFlows(request));
    const rows = groups.rows.filter(([, , amount]) => numberOf(amount) > 0);
    if (rows.length === 0) return { problem: 'No flow is above zero.' };
    const { nodes, links } = flowsOf(rows);
    const measured = measuredBy(settings, groups);
    const ends = nodes.filter((_, index) => !links.some(({ source }) => source === index)).length;
    const starts = nodes.filter((_, index) => !links.some(({ target }) => target === index)).length;
    return {
      subject: `${measured} from ${x} to ${series}`,
      notes: [
        groups.truncated &&
          `Only the largest ${MOST_FLOWS} of the ${countOf(groups.groupCount, 'flow')} are drawn.`,
        leftOut(groups.rows.length - rows.length, 'flow', 'with no amount above zero'),
        nodes.some(({ isReturn }) => isReturn) &&
          'A flow that loops back ends at a second node, marked “again”.',
      ],
      draw: ({ theme, width }) => ({
        height: Math.max(ends, starts, nodes.length - ends - starts) * NODE_HEIGHT,
        option: {
          series: {
            type: 'sankey',
            top: 8,
            bottom: 12,
            left: 4,
            right: Math.min(150, width * 0.28),
            nodeWidth: 10,
            nodeGap: 13,
            nodeAlign: 'left',
            draggable: false,
            emphasis: { focus: 'adjacency' },
            data: nodes.map((_, index) => ({
              name: `n${index}`,
              itemStyle: { color: theme.palette[index % 8] },
            })),
            links: links.map(({ source, target, amount }) => ({ source, target, value: numberOf(amount) })),
            lineStyle: { color: 'source', opacity: 0.28 },
            label: {
              color: theme.strong,
              width: Math.min(140, width * 0.26),
              overflow: 'truncate',
              formatter: ({ dataIndex }) => nodes[dataIndex]?.name ?? '',
            },
          },
        },
        tooltip([hit]) {
          const index = hit?.dataIndex ?? 0;
          const isLink = hit?.dataType === 'edge';
          const shown = links.filter(({ source, target }, at) =>
            isLink ? at === index : source === index || target === index,
          );
          const lines = shown.slice(0, 12).map(({ source, target, amount }) => ({
            name: `${nodes[source]?.name} → ${nodes[target]?.name}`,
            value: fullAmountOf(amount, format),
          }));
          const more =
            shown.length > lines.length
              ? [{ name: `and ${shown.length - lines.length} more`, value: '' }]
              : [];
          return { title: isLink ? measured : (nodes[index]?.name ?? ''), lines: [...lines, ...more] };
        },
      }),
    };
  },
};

interface Flows {
  nodes: { name: string; isReturn: boolean }[];
  links: { source: number; target: number; amount: Value }[];
}

/** A graph with no cycle, which is all that can be drawn. Of a cycle's flows, the last goes to a copy of its target. */
export function flowsOf(rows: Row[]): Flows {
  const { nodes, links }: Flows = { nodes: [], links: [] };
  const places = new Map<string, number>();
  function nodeOf(value: Value, isReturn = false): number {
    const key = JSON.stringify([value === null ? null : String(value), isReturn]);
    const place =
      places.get(key) ?? nodes.push({ name: labelOf(value) + (isReturn ? ' (again)' : ''), isReturn }) - 1;
    places.set(key, place);
    return place;
  }
  function reaches(from: number, to: number): boolean {
    const reached = new Set([from]);
    for (const node of reached) for (const link of links) if (link.source === node) reached.add(link.target);
    return reached.has(to);
  }
  for (const [from = null, to = null, amount = null] of rows) {
    const source = nodeOf(from);
    links.push({ source, target: nodeOf(to, reaches(nodeOf(to), source)), amount });
  }
  return { nodes, links };
}
