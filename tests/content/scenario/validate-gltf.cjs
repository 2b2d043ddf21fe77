// Runs the Khronos validator on each file, and fails on any error or warning.
const fs = require("fs");
const validator = require("gltf-validator");

(async () => {
  for (const file of process.argv.slice(2)) {
    const { issues, info } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    const faults = issues.messages.filter((issue) => issue.severity <= 1);
    console.log(`${file}: ${info?.totalTriangleCount} triangles, ${faults.length} faults`);
    for (const fault of faults.slice(0, 10)) console.log(`  ${fault.pointer}: ${fault.message}`);
    if (faults.length > 0) process.exitCode = 1;
  }
})();
