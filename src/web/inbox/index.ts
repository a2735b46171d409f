export { PushOffer, PushSettings } from './push-controls.tsx';
