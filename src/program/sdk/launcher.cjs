// @ts-check
// Starts a Node program with the project's own Pulumi SDK. The adjustments below reach into that
// SDK, so each first checks that it finds what it expects. None changes a value that the program
// sees.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");
const url = require("node:url");
const util = require("node:util");

const SDK = "@pulumi/pulumi";
const KNOWN_MAJOR_VERSION = 3;
const TRACE_LENGTH = 30;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(?<file>.+):(?<line>\d+):(?<column>\d+)\)?$/;
const LIBRARY_FRAME = /^\s*at .*(?:node_modules\/@pulumi\/|node:internal|<anonymous>\)?$|launcher\.cjs)/;

const projectRequire = createRequire(path.join(process.cwd(), "index.js"));

/** @typedef {{ uri: string, line: number, column: number }} Frame */

/**
 * The source lines that led to the innermost call of `callee`.
 * @param {Function} callee
 * @param {number} limit
 * @returns {Frame[]}
 */
function framesBefore(callee, limit) {
    const holder = { stack: "" };
    withStackLimit(limit, () => Error.captureStackTrace(holder, callee));
    return String(holder.stack).split("\n").flatMap((text) => {
        const { file, line, column } = FRAME.exec(text)?.groups ?? {};
        if (!file || !(path.isAbsolute(file) || file.startsWith("file:"))) return [];
        const uri = file.startsWith("file:") ? file : url.pathToFileURL(file).href;
        return [{ uri, line: Number(line), column: Number(column) }];
    });
}

/**
 * @template T
 * @param {number} limit
 * @param {() => T} action
 * @returns {T}
 */
function withStackLimit(limit, action) {
    const before = Error.stackTraceLimit;
    Error.stackTraceLimit = limit;
    try {
        return action();
    } finally {
        Error.stackTraceLimit = before;
    }
}

/**
 * Replaces a function of the SDK, if it is there.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function) => Function} replacement
 */
function adjust(owner, name, replacement) {
    if (typeof owner?.[name] === "function") Reflect.set(owner, name, replacement(owner[name]));
}

/**
 * @param {string} name
 * @returns {any} Undefined if this SDK has no such module.
 */
function sdkModule(name) {
    try {
        return projectRequire(`${SDK}/${name}`);
    } catch {
        return undefined;
    }
}

/**
 * Most of a large program's time goes on debug logs, which belay discards, and on a stack trace for
 * each promise. Promises stay tracked: a leaked one is a resource that never registered.
 */
function dropDebugging() {
    adjust(sdkModule("log"), "debug", () => async () => {});
    if (process.env.PULUMI_DEBUG_PROMISE_LEAKS) return;
    adjust(sdkModule("runtime/debuggable"), "debuggablePromise", (track) =>
        (/** @type {unknown[]} */ ...args) => withStackLimit(0, () => track(...args)));
}

/** The SDK prints errors in colour, which sends some Node versions into an endless loop. */
function describeErrorsPlainly() {
    adjust(sdkModule("cmd/run/error"), "defaultErrorMessage", (describe) =>
        (/** @type {unknown} */ error) => {
            if (!(error instanceof Error)) return describe(error);
            Reflect.deleteProperty(error, "promise");
            const lines = util.inspect(error).split("\n");
            return lines.filter((line) => !LIBRARY_FRAME.test(line) || line.endsWith("{")).join("\n");
        });
}

/**
 * The SDK skips a fixed number of frames, so it often reports a subclass's constructor, or nothing.
 * This gives it an empty trace, and fills that in once the resource and its class are at hand.
 */
function traceFromTheCaller() {
    const runtime = sdkModule("runtime/resource");
    const { Resource } = sdkModule("resource") ?? {};
    if (typeof Resource?.stackTrace !== "function" || !runtime?.registerResource) return;

    /** @type {Frame[]} */
    let trace = [];
    adjust(Resource, "stackTrace", () => () => (trace = []));
    for (const name of ["registerResource", "readResource"]) {
        adjust(runtime, name, (send) =>
            (/** @type {object} */ resource, /** @type {unknown[]} */ ...rest) => {
                trace.push(...framesBefore(resource.constructor, TRACE_LENGTH));
                return send(resource, ...rest);
            });
    }
}

/** A dynamic resource has only the outputs that its constructor names. Others are undefined. */
function warnOfUndeclaredOutputs() {
    const prototype = sdkModule("dynamic")?.Resource?.prototype;
    const log = sdkModule("log");
    if (!prototype || !log) return;

    /** @type {Set<string>} */
    const told = new Set();
    /** @type {(target: object, key: string | symbol, resource: any) => unknown} */
    function get(target, key, resource) {
        const isOutput = typeof key === "string" && !/^(_|then$|toJSON$)/.test(key);
        const [frame] = isOutput && !(key in target) ? framesBefore(get, 1) : [];
        if (frame && resource.__name && !frame.uri.includes("/node_modules/")) {
            const place = `${url.fileURLToPath(frame.uri)}:${frame.line}:${frame.column}`;
            const name = String(key);
            if (!told.has(place + name)) {
                told.add(place + name);
                log.warn(`${place}: ${resource.__name}.${name} is undefined, whatever the provider ` +
                    `returns, because ${resource.constructor.name} does not declare that output. ` +
                    `Add \`${name}: undefined\` to the properties that it passes to super().`);
            }
        }
        return Reflect.get(target, key, resource);
    }
    const base = Object.create(Object.getPrototypeOf(prototype));
    Object.setPrototypeOf(prototype, new Proxy(base, { get }));
}

/** @returns {string} */
function findRunner() {
    try {
        return projectRequire.resolve(`${SDK}/cmd/run`);
    } catch {
        console.error(`${SDK} is not installed for ${process.cwd()}; run \`npm install\` there`);
        return process.exit(1);
    }
}

function main() {
    const runner = findRunner();
    const settings = ["organization", "project", "stack", "root-directory", "parallel", "monitor", "engine"];
    const flags = settings.map((flag) =>
        `--${flag}=${process.env[`PULUMI_${flag.toUpperCase().replace("-", "_")}`]}`);
    if (process.env.PULUMI_DRY_RUN === "true") flags.push("--dry-run=true");
    process.argv.splice(1, 1, runner, `--pwd=${process.cwd()}`, ...flags);

    // The runner reads its flags at once, and starts the program only after this has returned.
    require(runner);
    if (parseInt(sdkModule("package.json")?.version) !== KNOWN_MAJOR_VERSION) return;
    sdkModule("index");
    dropDebugging();
    describeErrorsPlainly();
    traceFromTheCaller();
    warnOfUndeclaredOutputs();
}

main();
