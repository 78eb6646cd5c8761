import fs from 'node:fs';
import { createRequire } from 'node:module';
import { defineConfig, type Plugin } from 'vite';

/** The lint rule cannot tell an import of a type from one of a value, but only a value gets as far as the bundler. */
const onlyTypesFromModel: Plugin = {
  name: 'only-types-from-model',
  enforce: 'pre',
  resolveId(source, importer) {
    if (/^(\.\.\/)+model\//.test(source)) this.error(`${importer}: viewer/ may import only types from model/`);
  },
};

/** Vite lists the licences of the code that it bundles, but not of the fonts. */
const fontLicences: Plugin = {
  name: 'font-licences',
  generateBundle() {
    for (const font of ['inter', 'jetbrains-mono']) {
      const source = fs.readFileSync(createRequire(import.meta.url).resolve(`@fontsource-variable/${font}/LICENSE`));
      this.emitFile({ type: 'asset', fileName: `LICENSE-${font}.txt`, source });
    }
  },
};

export default defineConfig({
  logLevel: 'error',
  plugins: [onlyTypesFromModel, fontLicences],
  build: {
    outDir: '../dist/viewer',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
  },
});
