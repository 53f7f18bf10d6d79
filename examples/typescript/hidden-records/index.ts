import * as pulumi from "@pulumi/pulumi";
import * as cloud from "../cloud";

const zoneProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add(cloud.newId("zone"), inputs),
    diff: async (_id, olds, news) => cloud.replaceOn(["region"], olds, news),
    delete: cloud.remove,
};

const recordProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add(cloud.newId("record"), inputs),
    diff: async (_id, olds, news) => cloud.replaceOn(["zone", "host"], olds, news),
    delete: cloud.remove,
};

class Zone extends pulumi.dynamic.Resource {
    constructor(name: string, args: { region: string }) {
        super(zoneProvider, name, args, {}, "dns", "Zone");
    }
}

class DnsRecord extends pulumi.dynamic.Resource {
    constructor(name: string, args: { zone: string; host: string }) {
        super(recordProvider, name, args, {}, "dns", "Record");
    }
}

const changed = new pulumi.Config().getBoolean("changed");
const zone = new Zone("zone", { region: changed ? "south" : "north" });

// While the zone's id is unknown, a preview cannot run this.
zone.id.apply(id => {
    for (const host of changed ? ["www", "mail"] : ["www", "mail", "legacy"]) {
        new DnsRecord(host, { zone: id, host });
    }
});
