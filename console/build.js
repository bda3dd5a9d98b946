// Writes index.html, console.js and console.css to the folder named on the command line.
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';

import { build } from 'esbuild';

const here = import.meta.dirname;
const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('usage: npm run build -- FOLDER');
  process.exit(2);
}

// Not every library marks its licence as a comment to keep, so the script starts with all of them.
async function licenceOf(name) {
  for (const file of ['LICENSE', 'LICENSE.md']) {
    const text = await readFile(join(here, 'node_modules', name, file), 'utf8').catch(() => null);
    if (text) return `/*! ${name}\n\n${text.trim().replaceAll('*/', '* /')}\n*/`;
  }
  throw new Error(`${name} has no licence file`);
}

const { packages } = JSON.parse(await readFile(join(here, 'package-lock.json'), 'utf8'));
const libraries = Object.entries(packages)
  .filter(([path, entry]) => path && !entry.dev)
  .map(([path]) => path.replace('node_modules/', ''));

await build({
  absWorkingDir: here,
  entryPoints: [
    { in: 'src/index.html', out: 'index' },
    { in: 'src/main.tsx', out: 'console' },
    { in: 'src/styles/index.css', out: 'console' },
  ],
  loader: { '.html': 'copy' },
  outdir: resolve(folder),
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2024',
  legalComments: 'eof',
  banner: { js: (await Promise.all(libraries.map(licenceOf))).join('\n') },
  logLevel: 'warning',
});
