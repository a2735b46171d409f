export { PlannerAnswer } from './answer.tsx';
export { PlannerHint, PlannerTurns } from './turns.tsx';
export { useMayAskPlanner, usePlannerTurns } from './use-planner.ts';
