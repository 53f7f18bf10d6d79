// @ts-check
// Starts a Node program with the project's own Pulumi SDK. The adjustments below reach into that
// SDK, so each first checks that it finds what it expects. None changes a value that the program
// sees.
"use strict";

const crypto = require("node:crypto");
const fs = require("node:fs");
const modules = require("node:module");
const path = require("node:path");
const url = require("node:url");
const util = require("node:util");

const SDK = "@pulumi/pulumi";
const SDK_FOLDER = `/node_modules/${SDK}/`;
const KNOWN_MAJOR_VERSION = 3;
const KEPT_CACHES = 16;
const TRACE_LENGTH = 30;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(?<file>.+):(?<line>\d+):(?<column>\d+)\)?$/;
const LIBRARY_FRAME = /^\s*at .*(?:node_modules\/@pulumi\/|node:internal|<anonymous>\)?$|launcher\.cjs)/;

const projectRequire = modules.createRequire(path.join(process.cwd(), "index.js"));

/** @typedef {{ uri: string, line: number, column: number }} Frame */

/**
 * @param {Function} callee
 * @param {number} limit
 * @returns {string}
 */
function stackBefore(callee, limit) {
    const holder = { stack: "" };
    withStackLimit(limit, () => Error.captureStackTrace(holder, callee));
    return String(holder.stack);
}

/**
 * The source lines that led to the innermost call of `callee`.
 * @param {Function} callee
 * @param {number} limit
 * @returns {Frame[]}
 */
function framesBefore(callee, limit) {
    return stackBefore(callee, limit).split("\n").flatMap((text) => {
        const { file, line, column } = FRAME.exec(text)?.groups ?? {};
        if (!file || !(path.isAbsolute(file) || file.startsWith("file:"))) return [];
        const uri = file.startsWith("file:") ? file : url.pathToFileURL(file).href;
        return [{ uri, line: Number(line), column: Number(column) }];
    });
}

/** @type {Map<string, Frame[]>} */
const knownTraces = new Map();

/**
 * As framesBefore(). Mapping a trace to its sources is slow, and a loop repeats the same one.
 * @param {Function} callee
 * @returns {Frame[]}
 */
function traceBefore(callee) {
    const format = Error.prepareStackTrace;
    Error.prepareStackTrace = (_, sites) =>
        sites.map((site) => `${site.getFileName()}:${site.getLineNumber()}:${site.getColumnNumber()}`).join();
    const key = stackBefore(callee, TRACE_LENGTH);
    Error.prepareStackTrace = format;

    const trace = knownTraces.get(key) ?? framesBefore(callee, TRACE_LENGTH).filter(isTelling);
    knownTraces.set(key, trace);
    return trace;
}

/**
 * Of the SDK's own frames, belay reads only those of apply(). The first is kept so that a trace is
 * never empty.
 * @param {Frame} frame
 * @param {number} index
 * @returns {boolean}
 */
function isTelling({ uri }, index) {
    return index === 0 || !uri.includes(SDK_FOLDER) || /\/output\.[jt]s$/.test(uri);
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

/**
 * The SDK turns on V8's debugger before the program starts, which slows the loading of every module.
 * Only serializing a function needs it, and that turns it on by itself. By then the SDK has missed
 * the names of the user's scripts, for its error messages, so a session of our own asks for them.
 */
function putOffTheDebugger() {
    const hooks = sdkModule("runtime/closure/v8Hooks");
    if (typeof hooks?.getScriptUrl !== "function") return;

    /** @type {Map<string, string>} */
    const scripts = new Map();
    adjust(hooks, "isInitializedAsync", () => async () => {});
    adjust(hooks, "getScriptUrl", () => (/** @type {string} */ id) => {
        if (scripts.size === 0) {
            const session = new (require("node:inspector").Session)();
            session.connect();
            session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params.url));
            session.post("Debugger.enable");
        }
        const script = scripts.get(id);
        return script?.includes(SDK_FOLDER) ? undefined : script;
    });
}

/**
 * Keeps the folders in `root` that were used last, of which `current` is now one.
 * @param {string} root
 * @param {string} current
 */
function trimCaches(root, current) {
    try {
        fs.utimesSync(current, new Date(), new Date());
        fs.readdirSync(root)
            .map((name) => path.join(root, name))
            .map((folder) => ({ folder, used: fs.statSync(folder).mtimeMs }))
            .sort((a, b) => b.used - a.used)
            .slice(KEPT_CACHES)
            .forEach(({ folder }) => fs.rmSync(folder, { recursive: true }));
    } catch {
        // The cache is off or read-only, or another program is trimming it. The program can run.
    }
}

/**
 * From 22.8, Node can keep the compiled code of each module, and uses it while the module's text is
 * unchanged. It never removes any, so each installation of the SDK gets a folder that we can.
 * @param {string} runner
 */
function cacheCompiledCode(runner) {
    const root = process.env.BELAY_NODE_CACHE;
    delete process.env.BELAY_NODE_CACHE;
    if (!root || !modules.enableCompileCache) return;
    const name = crypto.createHash("sha256").update(`${process.version} ${runner}`).digest("hex");
    const folder = path.join(root, name);
    modules.enableCompileCache(folder);
    trimCaches(root, folder);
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
                trace.push(...traceBefore(resource.constructor));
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
    cacheCompiledCode(runner);
    const settings = ["organization", "project", "stack", "root-directory", "parallel", "monitor", "engine"];
    const flags = settings.map((flag) =>
        `--${flag}=${process.env[`PULUMI_${flag.toUpperCase().replace("-", "_")}`]}`);
    if (process.env.PULUMI_DRY_RUN === "true") flags.push("--dry-run=true");
    process.argv.splice(1, 1, runner, `--pwd=${process.cwd()}`, ...flags);

    const isKnown = parseInt(sdkModule("package.json")?.version) === KNOWN_MAJOR_VERSION;
    if (isKnown) putOffTheDebugger();

    // The runner reads its flags at once, and starts the program only after this has returned.
    require(runner);
    if (!isKnown) return;
    sdkModule("index");
    dropDebugging();
    describeErrorsPlainly();
    traceFromTheCaller();
    warnOfUndeclaredOutputs();
}

main();
