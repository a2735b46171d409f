import { expect } from 'vitest';

/** A browser will save this answer. It can neither show it as a page nor load it as a script or a style. */
export function expectInert({ headers }: Response, label: string) {
  expect(Object.fromEntries(headers), label).toMatchObject({
    'content-disposition': expect.stringMatching(/^attachment/),
    'content-security-policy': expect.stringMatching(/^sandbox; default-src 'none'/),
    'x-content-type-options': 'nosniff',
    'content-type': expect.not.stringMatching(/html|\bxml|svg|script|css|pdf/),
  });
}
