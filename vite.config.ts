import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { routesOf } from './src/common/operations/contract.ts';
import { operations } from './src/common/operations/index.ts';

export default defineConfig({
  root: 'src/web',
  plugins: [react()],
  // The browser gets the routes as data and the contracts as types, so it loads none of their schemas.
  define: { OPERATION_ROUTES: JSON.stringify(routesOf(operations)) },
  // So that a worker, too, loads each part when it needs it.
  worker: { format: 'es' },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    // A file of src/common may hold schemas beside the functions that the browser wants from it.
    rolldownOptions: {
      output: {
        // What pages share of those folders comes as one file, not as dozens of small ones.
        codeSplitting: {
          groups: [
            { name: 'shell', tags: ['$initial'], priority: 1 },
            { name: 'shared', test: /src\/web\/(ui|shell)\//, minShareCount: 2 },
          ],
        },
      },
      treeshake: {
        manualPureFunctions: ['z'],
        // Or the shell, which imports a little through these, would hold all that any page does.
        moduleSideEffects: [{ test: /src\/web\/(ui|shell|access)\/index\.ts$/, sideEffects: false }],
      },
    },
  },
});
