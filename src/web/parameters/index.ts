export { guessParameter } from './new-parameter.ts';
export { ParameterDialog } from './parameter-dialog.tsx';
export { ParameterInput } from './parameter-input.tsx';
