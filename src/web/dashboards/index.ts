/**
 * A dashboard as it is read, whoever reads it. It fetches nothing itself:
 *
 *   <BoardView board={board} source={source} place={(controls) => <header>{controls}</header>} />
 *
 * A result that the member's sign-in cannot read brings its own `reader`. Give the view a flex column to fill.
 */
export { BoardView } from './view/board-view.tsx';
export type { BoardSource } from './view/source.ts';
