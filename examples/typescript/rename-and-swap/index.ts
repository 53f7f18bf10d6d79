import * as pulumi from "@pulumi/pulumi";
import * as cloud from "../cloud";

// Two rules cannot have one number. belay.types.yaml tells belay so.
const ruleProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add(`rule-${inputs.number}`, inputs),
    diff: async (_id, olds, news) => cloud.replaceOn(["number", "port"], olds, news),
    delete: cloud.remove,
};

class Rule extends pulumi.dynamic.Resource {
    constructor(name: string, args: { number: number; port: number }) {
        super(ruleProvider, name, args, {}, "firewall", "Rule");
    }
}

const changed = new pulumi.Config().getBoolean("changed");

new Rule(changed ? "admin" : "ssh", { number: 10, port: 22 });
new Rule("http", { number: changed ? 200 : 100, port: 80 });
new Rule("https", { number: changed ? 100 : 200, port: 443 });
