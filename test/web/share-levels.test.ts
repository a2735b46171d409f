import { expect, test } from 'vitest';
import { actionsOfType, PRESETS, RESOURCE_TYPES } from '../../src/common/access/actions.ts';
import { grantablePresets, keepingAccess, levelOf } from '../../src/web/access/levels.ts';

function offered(type, actions, myId) {
  return grantablePresets({ type, actions, owner: { id: 'owner' } }, myId).map(({ label }) => label);
}

test.each(RESOURCE_TYPES)('each preset of a %s is recognised, in any order', (type) => {
  for (const { label, actions } of PRESETS[type]) expect(levelOf(type, actions.toReversed())).toBe(label);
});

test('actions that match no preset are spelled out', () => {
  expect(levelOf('notebook', ['share', 'view'])).toBe('Can view, share');
});

test('nobody is offered more to grant than they hold', () => {
  expect(offered('notebook', ['view', 'run', 'share'], 'member')).toEqual([
    'Can view',
    'Can run',
    'No access',
  ]);
});

test('only the owner of a run is offered what opens their home', () => {
  expect(offered('run', actionsOfType('run'), 'member')).toEqual(['Can view', 'No access']);
  expect(offered('run', actionsOfType('run'), 'owner')).toContain('Can steer');
});

test('keeping access adds what a person had to what they would get', () => {
  const narrowed = [{ member: { id: 'member' }, before: ['view', 'share'], after: ['view', 'run'] }];
  const kept = { subjectId: 'member', actions: ['view', 'share', 'run'] };
  const forGroup = { subjectId: 'group', actions: ['view', 'run'] };
  expect(keepingAccess(forGroup, narrowed)).toEqual([forGroup, kept]);
  expect(keepingAccess({ ...forGroup, subjectId: 'member' }, narrowed)).toEqual([kept]);
});
