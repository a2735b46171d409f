import type { SeedFile } from '../repositories/index.ts';
import { CAP_QUESTION, README_TASK, RECEIPT_TASK } from './plan.ts';

export const AGENT_SCRIPT = 'scripted-agent.sh';

const README = `# Sample shop

The checkout of an invented shop. \`node --test\` runs its tests.

\`${AGENT_SCRIPT}\` stands in for a coding agent. It is a fixed script and uses no model: it knows the three tasks of the sample plan and the conflict between them. Given any other task, it caps the discount in \`pricing.mjs\` and adds a test.
`;

const PRICING = `/** The percentage taken off an order. */
export function discountPct({ salePct = 0, couponPct = 0 }) {
  return salePct + couponPct;
}

/** What the customer pays, in cents. */
export function totalCents(order) {
  return Math.round((order.listCents * order.quantity * (100 - discountPct(order))) / 100);
}
`;

const RECEIPT = `import { totalCents } from './pricing.mjs';

export function receiptLines(order) {
  return ['Total: ' + (totalCents(order) / 100).toFixed(2)];
}
`;

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { totalCents } from './pricing.mjs';

test('a sale lowers the total', () => {
  assert.equal(totalCents({ listCents: 10000, quantity: 2, salePct: 10 }), 18000);
});
`;

const SCRIPT = String.raw`#!/bin/sh
# Usage: ${AGENT_SCRIPT} interactive|headless TASK
set -eu

mode=$1
title=$(printf '%s\n' "$2" | head -n 1)

# Unattended, it pauses so that there is something to watch.
step() {
  printf '\n\033[1;36m> %s\033[0m\n' "$1"
  [ "$mode" = interactive ] || sleep 1
}

printf '\033[1mScripted agent\033[0m: a fixed script, with no model behind it.\nTask: %s\n' "$title"

case "$title" in
  '# ${RECEIPT_TASK}')
    step 'Reading receipt.mjs'
    cat receipt.mjs
    step 'Adding the discount'
    sed -e 's/{ totalCents }/{ discountPct, totalCents }/' \
      -e "s/return \[/return ['Discount: ' + discountPct(order) + '%', /" receipt.mjs > /tmp/receipt.mjs
    cp /tmp/receipt.mjs receipt.mjs
    step 'Noting it in the changelog'
    echo '- The receipt shows the discount.' >> CHANGELOG.md
    step 'Done'
    exit ;;
  '# ${README_TASK}')
    step 'Reading the cap from pricing.mjs'
    sed -n 's/^const MAX_DISCOUNT_PCT = \(.*\);/A sale and a coupon add up, to at most \1%./p' pricing.mjs > /tmp/cap
    { echo; cat /tmp/cap; } | tee -a README.md
    exit ;;
  '# Resolve conflicts'*)
    step 'Keeping both lines of the changelog'
    grep -Ev '^(<<<<<<<|=======|>>>>>>>)' CHANGELOG.md > /tmp/CHANGELOG.md
    tee CHANGELOG.md < /tmp/CHANGELOG.md
    exit ;;
esac

step 'Reading pricing.mjs'
grep -n 'salePct + couponPct' pricing.mjs

# A mission's task says what the team decided.
cap=$(printf '%s\n' "$2" | sed -n 's/^- ${CAP_QUESTION}[^0-9]*\([1-9][0-9]\{0,1\}\).*/\1/p' | head -n 1)
[ -n "$cap" ] || cap=30
if [ "$1" = interactive ]; then
  while printf '\nCap discounts at what percentage? [30] ' && read -r answer; do
    case "$answer" in
      '') break ;;
      [1-9] | [1-9][0-9]) cap=$answer; break ;;
      *) echo 'Type a number from 1 to 99.' ;;
    esac
  done
fi

step "Capping discounts at $cap%"
{
  printf 'const MAX_DISCOUNT_PCT = %s;\n\n' "$cap"
  sed -e '/^const MAX_DISCOUNT_PCT/,+1d' \
    -e 's/return salePct + couponPct;/return Math.min(salePct + couponPct, MAX_DISCOUNT_PCT);/' pricing.mjs
} > /tmp/pricing.mjs
cp /tmp/pricing.mjs pricing.mjs
echo "- Discounts stop at $cap%." >> CHANGELOG.md

cat > discount-cap.test.mjs <<TEST
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discountPct } from './pricing.mjs';

test('a sale and a coupon together stop at the cap', () => {
  assert.equal(discountPct({ salePct: 60, couponPct: 40 }), $cap);
});
TEST

step 'Running the cap test'
node --test --test-reporter=spec discount-cap.test.mjs

step 'Done'
if [ "$1" = interactive ]; then
  echo 'Look at Changes, then close the run to publish its branch.'
  echo 'Until then, this is a shell in the sandbox.'
  PS1='$ ' exec sh -i
fi
`;

export const SHOP_FILES: SeedFile[] = [
  { path: 'README.md', content: README },
  { path: 'CHANGELOG.md', content: '# Changelog\n\n- A coupon is added to a sale.\n' },
  { path: 'pricing.mjs', content: PRICING },
  { path: 'receipt.mjs', content: RECEIPT },
  { path: 'pricing.test.mjs', content: TESTS },
  { path: AGENT_SCRIPT, content: SCRIPT, executable: true },
];
