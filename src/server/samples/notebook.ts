import type { CellContent } from '../../common/notebooks/cell.ts';

export const SAMPLE_CELLS: Partial<CellContent>[] = [
  {
    kind: 'markdown',
    source: `# Why did discounts jump in July?

This is generated data: 5,000 orders at an invented shop, in the table \`orders\`. Change any query and press Shift+Enter, or drop a CSV file of your own on this page.`,
  },
  {
    name: 'monthly',
    source: `select date_trunc('month', ordered_on)::date as month,
       sum(total) as revenue,
       round(avg(discount_pct), 1) as discount_pct
from orders
group by month
order by month`,
    view: 'chart',
    chart: {
      type: 'line',
      title: 'Average discount, in percent',
      x: 'month',
      y: [{ fn: 'avg', column: 'discount_pct' }],
    },
  },
  {
    kind: 'markdown',
    source:
      'Since July a coupon is **added to** a sale, where checkout used to take the larger of the two. Some orders now get 45% off.',
  },
  {
    name: 'stacked',
    source: `select order_id, ordered_on, region, product, sale_pct, coupon_pct, discount_pct, total,
       (quantity * list_price * (discount_pct - 30) / 100)::decimal(12, 2) as beyond_30_pct
from orders
where discount_pct > 30
order by beyond_30_pct desc, order_id`,
  },
  {
    kind: 'markdown',
    source: "A named cell's result is a table to the other cells. This one reads `stacked`.",
  },
  {
    source: `select product, region, sum(beyond_30_pct) as given_away
from stacked
group by product, region
order by given_away desc`,
    view: 'chart',
    chart: {
      type: 'bar',
      title: 'Discount given beyond 30%',
      x: 'product',
      series: 'region',
      stacked: true,
      y: [{ fn: 'sum', column: 'given_away' }],
    },
  },
];
