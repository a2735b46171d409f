import type { NewVariable, NewWidget } from '../../common/operations/dashboards.ts';

const CHOSEN = 'from orders where region = {{region}} and product = {{product}}';

/** `tables` has the sample's `orders`. */
export function sampleDashboard(tables: Record<string, string>): {
  variables: NewVariable[];
  widgets: NewWidget[];
} {
  const choice = (name: string, label: string, sql: string): NewVariable => ({
    ...{ name, label, type: 'multiple_choice', allowAll: true },
    optionsFrom: { sql, connectorId: null, tables },
  });
  const revenue = [{ fn: 'sum' as const, column: 'total', label: 'Revenue' }];
  const dollars = { style: 'currency', decimals: 0 } as const;
  const widgets: NewWidget[] = [
    {
      title: 'Revenue',
      sql: `select sum(total) as total ${CHOSEN}`,
      chart: { type: 'number', y: revenue, format: dollars },
      layout: { x: 0, y: 0, w: 4, h: 3 },
    },
    {
      title: 'Orders',
      kind: 'metric',
      sql: `select count(*) as orders ${CHOSEN}`,
      layout: { x: 4, y: 0, w: 4, h: 3 },
    },
    {
      title: 'Orders with over 30% off',
      kind: 'metric',
      sql: `select count(*) as orders ${CHOSEN} and discount_pct > 30`,
      layout: { x: 8, y: 0, w: 4, h: 3 },
    },
    {
      title: 'Average discount, in percent',
      sql: `select ordered_on, discount_pct ${CHOSEN}`,
      chart: { type: 'line', x: 'ordered_on', bucket: 'month', y: [{ fn: 'avg', column: 'discount_pct' }] },
    },
    {
      title: 'Revenue by region',
      sql: 'select region, total from orders where product = {{product}}',
      chart: { type: 'bar', x: 'region', sort: 'value', y: revenue, format: dollars },
      setsVariable: 'region',
    },
    {
      title: 'Largest discounts',
      sql: `select order_id, ordered_on, region, product, discount_pct, total ${CHOSEN}
order by discount_pct desc, total desc, order_id limit 100`,
      layout: { x: 0, y: 11, w: 12, h: 8 },
    },
  ];
  return {
    variables: [
      choice('region', 'Region', 'select distinct region from orders order by 1'),
      choice('product', 'Product', 'select distinct product from orders order by 1'),
    ],
    widgets: widgets.map((widget) => ({ ...widget, tables })),
  };
}
