// Each shell's script passes the words typed so far back to this program, so it never goes out of date.
import { Argument, type Command } from 'commander';
import { printLines } from '../output.ts';

const SCRIPTS = {
  bash: `_aether() {
  local IFS=$'\\n'
  COMPREPLY=($(aether complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _aether aether`,

  zsh: `_aether() {
  local -a found=(\${(f)"$(aether complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _aether aether`,

  fish: `function __aether_words
  set -l current (commandline -ct)
  set -g __aether_found (aether complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  set -q __aether_found[1]
end
complete -c aether -f -n __aether_words -a '$__aether_found'`,
};

export function addCompletionCommand(program: Command, reach: (words: string[]) => Promise<Command>): void {
  program
    .command('completion')
    .description("Print a shell's script for completing with Tab")
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => printLines(SCRIPTS[shell]));

  program
    .command('complete', { hidden: true })
    .argument('<words...>')
    .action(async (words: string[]) => {
      const [typed, begun = ''] = [words.slice(0, -1), words.at(-1)];
      const found = candidates(await reach(typed), typed, begun).filter((word) => word.startsWith(begun));
      if (found.length > 0) printLines(found.join('\n'));
    });
}

function candidates(program: Command, typed: string[], begun: string): readonly string[] {
  if (typed.includes('--')) return [];
  let command = program;
  for (const word of typed)
    command = command.commands.find((next) => [next.name(), ...next.aliases()].includes(word)) ?? command;
  const help = command.createHelp();
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const awaiting = options.find(
    ({ long, short, required }) => required && typed.length > 0 && [long, short].includes(typed.at(-1)),
  );
  if (awaiting) return awaiting.argChoices ?? [];
  if (begun.startsWith('-')) return options.flatMap(({ long }) => long ?? []);
  return [
    ...help.visibleCommands(command).map((next) => next.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
  ];
}
