-- The local state. Times are microseconds since 1970.

PRAGMA application_id = 1650814073; -- "bely"
PRAGMA user_version = 1;

CREATE TABLE stacks (
    name TEXT PRIMARY KEY,
    salt TEXT,                           -- NULL until the first secret.
    revision TEXT,                       -- NULL until the first record.
    last_key INTEGER NOT NULL DEFAULT 0,
    writer TEXT                          -- The token of the last lock; nobody else may write.
);

CREATE TABLE runs (
    stack TEXT NOT NULL REFERENCES stacks ON DELETE CASCADE,
    number INTEGER NOT NULL,
    command TEXT NOT NULL,
    decisions TEXT NOT NULL,
    user TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER,
    result TEXT,
    PRIMARY KEY (stack, number)
) WITHOUT ROWID;

CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    stack TEXT NOT NULL REFERENCES stacks ON DELETE CASCADE,
    run INTEGER NOT NULL,
    op TEXT NOT NULL,
    urn TEXT NOT NULL,
    type TEXT,
    status TEXT NOT NULL,
    started INTEGER NOT NULL,
    seconds REAL NOT NULL
);
CREATE INDEX steps_by_run ON steps (stack, run);

-- Every version of every resource and open operation. The state after run N is the records with
-- since <= N < until.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    stack TEXT NOT NULL REFERENCES stacks ON DELETE CASCADE,
    key INTEGER NOT NULL,
    kind TEXT NOT NULL, -- "resource", "deployment", or an operation: "creating" and so on.
    subject INTEGER NOT NULL, -- The key of the resource that it is about; 0 if there is none yet.
    since INTEGER NOT NULL,
    until INTEGER,      -- NULL while it is current.
    body BLOB NOT NULL
);
CREATE UNIQUE INDEX current_records ON records (stack, key) WHERE until IS NULL;
