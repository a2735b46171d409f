import type { InputOf } from '../../common/operations/contract.ts';
import type { operations } from '../../common/operations/index.ts';

export const CAP_QUESTION = 'Where should the cap be?';
export const RECEIPT_TASK = 'Show the discount on the receipt';
export const README_TASK = 'Explain the cap in the README';

type Tasks = InputOf<typeof operations.missions.create>['tasks'];

export function samplePlan(links: { notebookId: string; workspaceId: string }): string {
  return `# Cap discounts at checkout

A sample plan. Invite someone from Settings, share this with them, and edit it together. Type \`/\` for a menu of blocks.

## What we found

Since July, checkout **adds** a coupon to a sale instead of taking the larger of the two. The [sales notebook](/notebooks/${links.notebookId}) shows the jump, and lists every order that got more than 30% off.

## Options

| Option | For | Against |
| --- | --- | --- |
| Take the larger discount again | Simplest | Coupons stop working during sales |
| Add them, up to a cap | Coupons always do something | One more number to explain |

## Decision

Add them, up to a cap.

## What to build

Checkout stops a sale and a coupon at the cap, and the README says so.

The receipt shows how much was taken off.

## Try it

- [x] Find the cause in the data
- [ ] Answer the question above
- [ ] Approve this plan's mission, and watch scripted agents work in the [sample shop](/workspaces/${links.workspaceId})
- [ ] Review what they made, and deliver it
- [ ] Open \`pricing.mjs\` in the shop, and ask why its first line exists
`;
}

/** The first two run side by side, and both add to the changelog, so they conflict. */
export function sampleTasks(blocks: { cap: string[]; receipt: string[] }): Tasks {
  return [
    {
      id: 'cap',
      title: 'Cap the discount',
      goal: 'Make discountPct stop at the cap that the team chose.',
      acceptance: ['A sale and a coupon together never pass the cap', 'A test shows it'],
      paths: ['pricing.mjs', '*.test.mjs', 'CHANGELOG.md'],
      blocks: blocks.cap,
    },
    {
      id: 'receipt',
      title: RECEIPT_TASK,
      goal: 'Add a line with the discount to receiptLines.',
      acceptance: ['The discount comes before the total'],
      paths: ['receipt.mjs', 'CHANGELOG.md'],
      blocks: blocks.receipt,
    },
    {
      id: 'readme',
      title: README_TASK,
      goal: 'Say in the README where discounts stop.',
      acceptance: ['It gives the number that the code uses'],
      paths: ['README.md'],
      dependsOn: ['cap'],
      blocks: blocks.cap,
    },
  ];
}
