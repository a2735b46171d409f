import { type Command, InvalidArgumentError } from 'commander';
import { ACTIONS, type Action } from '../../common/access/actions.ts';
import type { SharingState } from '../../common/operations/resources.ts';
import { connect } from '../connection.ts';
import { resolveId } from '../names.ts';
import { nounCommand } from '../nouns.ts';
import { printAnswer, printable, say, wantsJson } from '../output.ts';

const SUBJECT_HELP = "a member's name or email, a group, or Everyone";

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
    .argument('<actions>', `separated by commas, or "none": ${ACTIONS.join(', ')}`, parseActions)
    .action((resource: string, subject: string, actions: Action[], _options: unknown, command: Command) =>
      change(command, { resource, subject, actions }),
    );
  sharing
    .command('revoke')
    .description("Remove a member's or group's entry")
    .argument('<resource>', 'name or id')
    .argument('<subject>', SUBJECT_HELP)
    .action((resource: string, subject: string, _options: unknown, command: Command) =>
      change(command, { resource, subject, actions: null }),
    );
}

/** Every action needs `view`, so nobody has to type it. */
function parseActions(text: string): Action[] {
  if (text === 'none') return [];
  const words = text.split(',').map((word) => word.trim());
  const unknown = words.find((word) => !ACTIONS.includes(word as Action));
  if (unknown !== undefined)
    throw new InvalidArgumentError(`"${unknown}" is not one of ${ACTIONS.join(', ')}.`);
  return ACTIONS.filter((action) => action === 'view' || words.includes(action));
}

async function change(
  command: Command,
  entry: { resource: string; subject: string; actions: Action[] | null },
): Promise<void> {
  const { api } = await connect();
  const input = {
    id: await resolveId(api, 'resource', entry.resource),
    changes: [{ subjectId: await resolveId(api, 'subject', entry.subject), actions: entry.actions }],
  };
  const { narrowed } = await api.sharing.preview(input);
  printSharing(command, await api.sharing.update(input));
  if (entry.actions?.includes('steer'))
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
