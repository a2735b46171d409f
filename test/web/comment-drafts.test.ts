import { expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { bodyOf, draftOf, triggerAt } from '../../src/web/comments/draft.ts';

test('a comment that is opened for editing keeps what it names, namesakes and hidden links too', () => {
  const [first, second, sales, hidden] = [newId(), newId(), newId(), newId()];
  const body = `<@${first}>, <@${second}>: see <#${sales}> and <#${hidden}>`;
  const mentions = [first, second].map((id) => ({ id, name: 'Member' }));
  const draft = draftOf({ body, mentions, links: [{ id: sales, name: 'Sales ($)' }] });
  expect(draft.text).toBe('@Member, @Member (2): see #Sales ($) and #private');
  expect(bodyOf(draft)).toBe(body);
  expect(bodyOf({ ...draft, text: '@Members' })).toBe('@Members');
});

test.each([
  ['Ask @Second M', 'Second M'],
  ['#', ''],
  ['Write to owner@example', undefined],
  ['# Heading', undefined],
  ['@Member and', undefined],
])('after "%s" the picker looks for %s', (text, search) => {
  expect(triggerAt({ text, picks: { '@Member': '' } }, text.length)?.search).toBe(search);
});
