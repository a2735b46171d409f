import { Network } from 'lucide-react';
import { groupingColumns, labelColumns, likelyMeasures } from '../../../../common/charts/profile.ts';
import { MOST_BRANCHES, treeBranches } from '../../../../common/charts/questions.ts';
import type { Row, Value } from '../../../../common/results/columns.ts';
import { ROW_HEIGHT } from '../axes.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { amountOf, fullAmountOf, markOf } from '../numbers.ts';
import { leftOut, measuredBy } from '../series.ts';

const PARENT = /parent|manager|reports_?to|boss/i;

export const tree: ChartDefinition = {
  label: 'Tree',
  icon: Network,
  slots: [
    { key: 'x', label: 'Nodes' },
    { key: 'parent', label: 'Parent', none: 'None: use levels' },
  ],
  measures: { label: 'Value', most: 1 },
  controls: ['levels', 'labels', 'format'],
  parts: () => import('../parts/tree.ts'),

  guess(profile) {
    const { columns, rowCount } = profile;
    const parent = columns.find(({ name }) => PARENT.test(name));
    const node = columns.find(
      (column) => column !== parent && column.kind === parent?.kind && column.distinct === rowCount,
    );
    const y = likelyMeasures(columns.filter((column) => column !== parent));
    if (node) return { x: node.name, parent: parent?.name, y };
    const levels = groupingColumns(profile).slice(0, Math.max(1, Math.min(2, labelColumns(profile).length)));
    const [x, ...below] = levels.sort((a, b) => a.distinct - b.distinct).map(({ name }) => name);
    return { x, levels: below, y, labels: true };
  },

  async plot(request) {
    const { settings, aggregate } = request;
    const { x, parent, levels = [], format } = settings;
    const by = parent === undefined ? levels : [parent];
    const groups = await aggregate(treeBranches(request));
    const { roots, dropped } = parent === undefined ? treeOfPaths(groups.rows) : treeOfParents(groups.rows);
    const root = roots.length === 1 ? (roots[0] as TreeNode) : { name: 'All', children: roots };
    const measured = measuredBy(settings, groups);
    const captionOf = ({ name, amount }: TreeNode): string =>
      settings.labels && amount !== undefined ? `${name}  ${markOf(amount, settings)}` : name;
    const { leaves, depth } = sizeOf(root);
    return {
      subject: `${measured} by ${[x, ...by].join(', ')}`,
      notes: [
        groups.truncated &&
          `Only the ${parent === undefined ? 'largest' : 'first'} ${MOST_BRANCHES} of the ${amountOf(groups.groupCount)} branches are drawn.`,
        leftOut(dropped, 'link', 'that would make a cycle or give a node a second parent'),
      ],
      draw({ theme, width }) {
        const [left, right] = [Math.min(root.name.length * 7 + 20, width * 0.2), Math.min(220, width * 0.38)];
        const label = {
          color: theme.strong,
          overflow: 'truncate',
          formatter: ({ data }: { data: unknown }) => captionOf(data as TreeNode),
        } as const;
        return {
          height: leaves * (ROW_HEIGHT + 4) + 16,
          option: {
            series: {
              type: 'tree',
              data: [root],
              top: 8,
              bottom: 8,
              left,
              right,
              initialTreeDepth: -1,
              symbol: 'circle',
              symbolSize: 7,
              itemStyle: { color: theme.palette[0] },
              lineStyle: { color: theme.muted, width: 1 },
              label: {
                ...label,
                position: 'left',
                width: Math.max(left, (width - left - right) / depth) - 16,
                textBorderColor: theme.surface,
                textBorderWidth: 4,
              },
              leaves: { label: { ...label, position: 'right', width: right - 12 } },
            },
          },
          tooltip([hit]) {
            const { name, amount, children } = (hit?.data ?? root) as TreeNode;
            const own = amount === undefined ? [] : [{ name: measured, value: fullAmountOf(amount, format) }];
            const below = children.length > 0 ? [{ name: 'Branches', value: amountOf(children.length) }] : [];
            return { title: name, lines: [...own, ...below] };
          },
        };
      },
    };
  },
};

interface TreeNode {
  name: string;
  amount?: Value;
  children: TreeNode[];
}

interface Forest {
  roots: TreeNode[];
  /** How many links a tree could not hold. */
  dropped: number;
}

/** From rows of a name for each level and then an amount. */
function treeOfPaths(rows: Row[]): Forest {
  const roots: TreeNode[] = [];
  const nodes = new Map<string, TreeNode>();
  for (const row of rows) {
    let siblings = roots;
    for (const [level, value] of row.slice(0, -1).entries()) {
      const path = JSON.stringify(row.slice(0, level + 1));
      const node = nodes.get(path) ?? { name: labelOf(value), children: [] };
      if (!nodes.has(path)) siblings.push(node);
      if (level === row.length - 2) node.amount = row.at(-1);
      nodes.set(path, node);
      siblings = node.children;
    }
  }
  return { roots, dropped: 0 };
}

/** From rows of a node, its parent and an amount. */
export function treeOfParents(rows: Row[]): Forest {
  const nodes = new Map<string, TreeNode>();
  const parents = new Map<TreeNode, TreeNode>();
  function nodeOf(value: Value): TreeNode {
    const name = labelOf(value);
    const node = nodes.get(name) ?? { name, children: [] };
    nodes.set(name, node);
    return node;
  }
  const isWithin = (node: TreeNode | undefined, top: TreeNode): boolean =>
    node !== undefined && (node === top || isWithin(parents.get(node), top));
  let dropped = 0;
  for (const [name = null, above = null, amount = null] of rows) {
    const node = nodeOf(name);
    node.amount ??= amount;
    if (above === null || above === '') continue;
    const parent = nodeOf(above);
    if (parents.has(node) || isWithin(parent, node)) dropped += 1;
    else parents.set(node, parent);
  }
  for (const [node, parent] of parents) parent.children.push(node);
  return { roots: [...nodes.values()].filter((node) => !parents.has(node)), dropped };
}

function sizeOf({ children }: TreeNode): { leaves: number; depth: number } {
  const sizes = children.map(sizeOf);
  return {
    leaves: sizes.reduce((sum, { leaves }) => sum + leaves, 0) || 1,
    depth: Math.max(-1, ...sizes.map(({ depth }) => depth)) + 1,
  };
}
