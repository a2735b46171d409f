import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '../../src/web/markdown/markdown.tsx';

test('Markdown that is too long to format quickly is shown whole, as it was typed', () => {
  const shown = (length: number) =>
    renderToStaticMarkup(createElement(Markdown, { source: '*Plan* '.padEnd(length, 'a') }));
  expect(shown(200_000).includes('<em>Plan</em>')).toBe(true);
  expect(shown(200_001).includes(`<pre>*Plan* ${'a'.repeat(199_994)}</pre>`)).toBe(true);
});
