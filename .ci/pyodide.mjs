// Runs the tests on Pyodide, which is Python as a browser has it.
// Usage: node .ci/pyodide.mjs FOLDER, where `npm install pyodide` has been run in FOLDER.
import { createRequire } from "node:module";
import path from "node:path";

const { loadPyodide } = createRequire(path.resolve(process.argv[2], "index.js"))("pyodide");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", process.cwd());
const passed = pyodide.runPython(`
import os, sys, unittest
sys.dont_write_bytecode = True
os.chdir("/project")
sys.path.insert(0, "/project")
result = unittest.main(None, argv=["unittest", *${JSON.stringify(process.argv.slice(3))}], exit=False).result
result.wasSuccessful() and result.testsRun > 0
`);
process.exit(passed ? 0 : 1);
