import * as pulumi from "@pulumi/pulumi";
import * as fs from "fs";
import * as cloud from "../cloud";

const busProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add(cloud.newId("bus"), inputs),
    diff: async (_id, olds, news) => cloud.replaceOn(["tier", "zoneRedundant"], olds, news),
    delete: cloud.remove,
    // After its upgrade, the provider reports what the premium tier has always implied.
    read: async (id, props) => ({
        id,
        props: fs.existsSync(".cloud/upgraded") ? { ...props, zoneRedundant: true } : props,
    }),
};

const queueProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add(cloud.newId("queue"), inputs),
    diff: async (_id, olds, news) => cloud.replaceOn(["bus"], olds, news),
    delete: cloud.remove,
};

class Bus extends pulumi.dynamic.Resource {
    constructor(name: string, args: { tier: string; zoneRedundant: boolean }) {
        super(busProvider, name, args, {}, "messaging", "Bus");
    }
}

class Queue extends pulumi.dynamic.Resource {
    constructor(name: string, args: { bus: pulumi.Input<string> }) {
        super(queueProvider, name, args, {}, "messaging", "Queue");
    }
}

const bus = new Bus("bus", { tier: "premium", zoneRedundant: false });
new Queue("orders", { bus: bus.id });
