import * as pulumi from "@pulumi/pulumi";
import * as cloud from "../cloud";

const appProvider: pulumi.dynamic.ResourceProvider = {
    create: async inputs => cloud.add("app", inputs),
    update: async (id, _olds, news) => cloud.put(id, news),
    delete: cloud.remove,
};

const certificateProvider: pulumi.dynamic.ResourceProvider = {
    async create(inputs) {
        if (!cloud.get(inputs.app)) {
            throw new Error("a certificate is issued only for an app that exists");
        }
        return cloud.add(cloud.newId("certificate"), inputs);
    },
    async delete(id, outputs) {
        if (cloud.get(outputs.app)?.certificate === id) {
            throw new Error("the certificate is still bound to its app");
        }
        await cloud.remove(id);
    },
};

class App extends pulumi.dynamic.Resource {
    constructor(name: string, args: { domain: string }) {
        super(appProvider, name, args, {}, "web", "App");
    }
}

class Certificate extends pulumi.dynamic.Resource {
    constructor(name: string, args: { app: pulumi.Input<string> }) {
        super(certificateProvider, name, args, {}, "web", "Certificate");
    }
}

class Patch extends pulumi.CustomResource {
    constructor(name: string, args: { target: pulumi.CustomResource; set: pulumi.Inputs }) {
        super("belay:index:Patch", name, args);
    }
}

const app = new App("app", { domain: "shop.example.com" });
const certificate = new Certificate("certificate", { app: app.id });
new Patch("bind", { target: app, set: { certificate: certificate.id } });
