import type * as Serialize from '@xterm/addon-serialize';
import type * as Headless from '@xterm/headless';

/** Loading these is a quarter of the supervisor's start, so it waits until git is at work on the checkout. */
export function loadXterm(): Pick<typeof Headless, 'Terminal'> & Pick<typeof Serialize, 'SerializeAddon'> {
  const { Terminal } = require('@xterm/headless');
  const { SerializeAddon } = require('@xterm/addon-serialize');
  return { Terminal, SerializeAddon };
}
