// Runs compile.py in the browser's own Python. Usage: node compile.mjs PYODIDE_FOLDER FOLDER
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [home, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/sources", folder);
python.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
