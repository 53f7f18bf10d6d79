// The same resources as pulumi_resources() in graphs.py. The graph is data, so that no timed run
// has a new program to compile.
import * as pulumi from "@pulumi/pulumi";

class RandomString extends pulumi.CustomResource {
    declare readonly result: pulumi.Output<string>;
    constructor(name: string, keepers: pulumi.Inputs) {
        const inputs = {length: 8, keepers, result: undefined};
        super("random:index/randomString:RandomString", name, inputs);
    }
}

const graph: {release: string; parents: number[][]} = require("./graph.json");
const made: RandomString[] = [];
for (const parents of graph.parents) {
    const keepers: pulumi.Inputs = parents.length ? {} : {release: graph.release};
    parents.forEach((node, i) => (keepers[`parent${i}`] = made[node].result));
    made.push(new RandomString(`r${made.length}`, keepers));
}
