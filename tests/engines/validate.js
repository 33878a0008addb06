// Prints the Khronos validator's report on a .glb. Arguments: the validator's folder, and the file.
const [validator, file] = process.argv.slice(2);
require(validator)
  .validateBytes(new Uint8Array(require("fs").readFileSync(file)), { maxIssues: 20 })
  .then((/** @type {object} */ report) => console.log(JSON.stringify(report)));
