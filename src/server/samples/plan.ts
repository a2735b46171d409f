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

Add them, up to **30%**.

\`\`\`js
Math.min(salePct + couponPct, MAX_DISCOUNT_PCT)
\`\`\`

## Steps

- [x] Find the cause in the data
- [ ] Launch the scripted agent in the [sample shop](/workspaces/${links.workspaceId}) with the task "Cap discounts at 30%"
- [ ] Review its diff, and close the run
- [ ] Fetch its branch with \`aether pull\`
`;
}
