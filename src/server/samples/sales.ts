// A year of orders at an invented shop. The same on every installation, so the plan can quote its figures.

const ORDERS = 5000;
const REGIONS = [
  'Europe',
  'Europe',
  'North America',
  'North America',
  'North America',
  'Asia Pacific',
  'Latin America',
];
const PRODUCTS = [
  { name: 'Desk lamp', cents: 4900 },
  { name: 'Office chair', cents: 21900 },
  { name: 'Standing desk', cents: 44900 },
  { name: 'Monitor arm', cents: 8900 },
  { name: 'Keyboard', cents: 11900 },
];
const SALES = [0, 0, 10, 15, 25];
const COUPONS = [0, 0, 10, 20];
/** From this day of the year the shop adds a coupon to a sale, where it used to take the larger. */
const STACKING_FROM_DAY = 181;

/** Park and Miller's generator. */
function seededPicker(seed: number): <Item>(items: readonly Item[]) => Item {
  let state = seed;
  return <Item>(items: readonly Item[]): Item => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length] as Item;
  };
}

export function salesCsv(): string {
  const pick = seededPicker(2025);
  const lines = [
    'order_id,ordered_on,region,product,quantity,list_price,sale_pct,coupon_pct,discount_pct,total',
  ];
  for (let order = 0; order < ORDERS; order++) {
    // The exponent makes later months busier.
    const day = Math.floor(365 * (order / ORDERS) ** 0.9);
    const date = new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10);
    const [product, quantity, sale, coupon] = [
      pick(PRODUCTS),
      pick([1, 1, 1, 2, 3]),
      pick(SALES),
      pick(COUPONS),
    ];
    const discount = day >= STACKING_FROM_DAY ? sale + coupon : Math.max(sale, coupon);
    const total = (product.cents * quantity * (100 - discount)) / 100;
    lines.push(
      [
        10001 + order,
        date,
        pick(REGIONS),
        product.name,
        quantity,
        money(product.cents),
        sale,
        coupon,
        discount,
        money(total),
      ].join(','),
    );
  }
  return `${lines.join('\n')}\n`;
}

function money(cents: number): string {
  return (cents / 100).toFixed(2);
}
