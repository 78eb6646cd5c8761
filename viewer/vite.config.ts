import { defineConfig, type Plugin } from 'vite';

/** The lint rule cannot tell an import of a type from one of a value, but only a value gets as far as the bundler. */
const onlyTypesFromModel: Plugin = {
  name: 'only-types-from-model',
  enforce: 'pre',
  resolveId(source, importer) {
    if (/^(\.\.\/)+model\//.test(source)) this.error(`${importer}: viewer/ may import only types from model/`);
  },
};

export default defineConfig({
  logLevel: 'error',
  plugins: [onlyTypesFromModel],
  build: {
    outDir: '../dist/viewer',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
  },
});
