export { WarehouseNote } from './service-choice.tsx';
