// Has Dolos score every pair of the files in a folder, with its default settings.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Dolos } from "@dodona/dolos-lib";

const folder = process.argv[2];
const report = await new Dolos().analyzePaths(readdirSync(folder).map((name) => join(folder, name)));
console.log(report.allPairs().length);
