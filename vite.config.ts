import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { routesOf } from './src/common/operations/contract.ts';
import { operations } from './src/common/operations/index.ts';

export default defineConfig({
  root: 'src/web',
  plugins: [react()],
  // The browser gets the routes as data and the contracts as types, so it loads none of their schemas.
  define: { OPERATION_ROUTES: JSON.stringify(routesOf(operations)) },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
  },
});
