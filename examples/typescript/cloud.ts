// A pretend cloud for the examples. Each object is a JSON file in the project's .cloud folder.
import * as fs from "fs";

export type Thing = Record<string, any>;

const folder = ".cloud";

function fileOf(id: string): string {
    return `${folder}/${id}.json`;
}

export function get(id: string): Thing | undefined {
    return fs.existsSync(fileOf(id)) ? JSON.parse(fs.readFileSync(fileOf(id), "utf8")) : undefined;
}

/** Stores the properties of a resource, without the code that Pulumi adds to them. */
export function put(id: string, properties: Thing): { id: string; outs: Thing } {
    const outs = { ...properties };
    delete outs.__provider;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(fileOf(id), JSON.stringify(outs, null, 2));
    return { id, outs };
}

/** Like a real cloud, it refuses a duplicate. */
export function add(id: string, properties: Thing): { id: string; outs: Thing } {
    if (get(id)) {
        throw new Error(`${id} already exists`);
    }
    return put(id, properties);
}

export async function remove(id: string): Promise<void> {
    fs.rmSync(fileOf(id), { force: true });
}

export function newId(prefix: string): string {
    return `${prefix}-${Math.random().toString(36).slice(2, 8)}`;
}

/** The answer to a diff in which a change to any of `keys` forces a replace. */
export function replaceOn(keys: string[], olds: Thing, news: Thing): { changes: boolean; replaces: string[] } {
    const replaces = keys.filter(key => olds[key] !== news[key]);
    return { changes: replaces.length > 0, replaces };
}
