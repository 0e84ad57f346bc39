// Streams an analysis, with nothing of Sweepwise but proto/. Usage: node client.js HOST:PORT MINES ROW...
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [address, mines, ...rows] = process.argv.slice(2);
const includeDirs = [fileURLToPath(new URL("../../proto", import.meta.url))];
const definition = loadSync("sweepwise/v1/solver.proto", { includeDirs, defaults: true });
const { SolverService } = grpc.loadPackageDefinition(definition).sweepwise.v1;

const solver = new SolverService(address, grpc.credentials.createInsecure());
const metadata = new grpc.Metadata();
if (process.env.SWEEPWISE_TOKEN) metadata.set("authorization", `Bearer ${process.env.SWEEPWISE_TOKEN}`);
const cell = (index) => `(${index % rows[0].length}, ${Math.floor(index / rows[0].length)})`;

try {
  const updates = solver.analyze({ position: { rows, mines: Number(mines) } }, metadata);
  for await (const { deductions, map, advice } of updates) {
    if (deductions) console.log("safe:", ...deductions.safeCells.map(cell));
    if (map) console.log("risks:", ...map.probabilities.map((p) => (Number.isNaN(p) ? "-" : p.toFixed(2))));
    const best = advice?.candidates[0];
    if (best && advice.final) console.log(`open: (${best.cell.x}, ${best.cell.y})`);
  }
} catch (error) {
  console.error(`${grpc.status[error.code]}: ${error.details}`);
  process.exitCode = 1;
} finally {
  solver.close();
}
