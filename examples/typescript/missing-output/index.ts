import * as pulumi from "@pulumi/pulumi";
import * as cloud from "../cloud";

const clusterProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add("cluster", { ...inputs, endpoint: "kafka.example.com:9092" }),
    delete: cloud.remove,
};

class Cluster extends pulumi.dynamic.Resource {
    // This satisfies the compiler, but only the properties given to super() become outputs.
    readonly endpoint!: pulumi.Output<string>;

    constructor(name: string, args: { brokers: number }) {
        super(clusterProvider, name, { ...args }, {}, "kafka", "Cluster");
    }
}

const cluster = new Cluster("cluster", { brokers: 3 });
export const connection = { id: cluster.id, endpoint: cluster.endpoint };
