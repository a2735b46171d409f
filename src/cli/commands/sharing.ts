import type { Command } from 'commander';
import {
  ACTIONS,
  type Action,
  PRESETS,
  type ResourceType,
  shareableActions,
} from '../../common/access/actions.ts';
import type { SharingState } from '../../common/operations/resources.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, printable, say, wantsJson } from '../output.ts';

const SUBJECT_HELP = "a member's name or email, a group, or Everyone";
const ACCESS_HELP = `a level of the share dialog, such as "Can edit"; "none"; or actions, separated by commas: ${ACTIONS.join(', ')}`;

export function addSharingCommands(program: Command): void {
  const sharing = nounCommand(program, 'sharing');
  sharing
    .command('get')
    .description('Show who ends up with what access')
    .argument('<resource>', 'name or id')
    .action(async (resource: string, _options: unknown, command: Command) => {
      const { api } = await connect();
      printSharing(command, await api.sharing.get({ id: await resolveId(api, 'resource', resource) }));
    });
  sharing
    .command('grant')
    .description("Set a member's or group's entry")
    .argument('<resource>', 'name or id')
    .argument('<subject>', SUBJECT_HELP)
    .argument('<access>', ACCESS_HELP)
    .action((resource: string, subject: string, access: string, _options: unknown, command: Command) =>
      change(command, { resource, subject, access }),
    );
  sharing
    .command('revoke')
    .description("Remove a member's or group's entry")
    .argument('<resource>', 'name or id')
    .argument('<subject>', SUBJECT_HELP)
    .action((resource: string, subject: string, _options: unknown, command: Command) =>
      change(command, { resource, subject, access: null }),
    );
}

/** Every action needs `view`, so nobody has to type it. */
function actionsIn(command: Command, text: string, type: ResourceType): Action[] {
  const spoken = text.toLowerCase().replaceAll('-', ' ');
  if (spoken === 'none' || spoken === 'no access') return [];
  const level = PRESETS[type].find(({ label }) => label.toLowerCase() === spoken);
  if (level) return [...level.actions];
  const words = text.split(',').map((word) => word.trim());
  const unknown = words.find((word) => !ACTIONS.includes(word as Action));
  if (unknown === undefined) return ACTIONS.filter((action) => action === 'view' || words.includes(action));
  const levels = PRESETS[type].map(({ label }) => `"${label}"`);
  const choices = [...levels, ...shareableActions(type), 'none'].join(', ');
  return command.error(`error: "${unknown}" is no level or action of this ${type}.\nGive one of ${choices}.`);
}

async function change(
  command: Command,
  entry: { resource: string; subject: string; access: string | null },
): Promise<void> {
  const { api } = await connect();
  const id = await resolveId(api, 'resource', entry.resource);
  const actions =
    entry.access === null ? null : actionsIn(command, entry.access, (await api.resources.get({ id })).type);
  const input = { id, changes: [{ subjectId: await resolveId(api, 'subject', entry.subject), actions }] };
  const { narrowed } = await api.sharing.preview(input);
  printSharing(command, await api.sharing.update(input));
  if (actions?.includes('steer'))
    say('Whoever steers this run can read your home, with any keys and sign-ins kept there.');
  for (const { member, before, after } of narrowed) {
    say(printable(`${member.name} lost ${before.filter((action) => !after.includes(action)).join(', ')}.`));
  }
}

function printSharing(command: Command, state: SharingState): void {
  const items = state.people.map(({ member, actions, via }) => {
    const entries = via.subjects.map((subject) => subject.name).join(' and ') || 'owner';
    return {
      ...member,
      actions,
      through: via.inherited ? `${entries}, on ${via.parentName ?? 'a parent'}` : entries,
    };
  });
  printAnswer(command, wantsJson(command) ? state : { items }, ['name', 'email', 'actions', 'through']);
}
