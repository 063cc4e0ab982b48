"""How proposals lie in SQLite."""

import json
import sqlite3
from contextlib import contextmanager

SCHEMA = """
PRAGMA journal_mode = WAL;
-- Survives the death of the process. To survive a power loss too, say FULL.
PRAGMA synchronous = NORMAL;
BEGIN;
CREATE TABLE IF NOT EXISTS proposals (
  id BLOB PRIMARY KEY,
  scope TEXT NOT NULL,
  payload TEXT NOT NULL,
  decision TEXT NOT NULL DEFAULT 'pending',
  audit TEXT,
  created_at NUMERIC NOT NULL,
  updated_at NUMERIC NOT NULL
);
CREATE INDEX IF NOT EXISTS proposals_in_order ON proposals (scope, created_at, id);
CREATE TABLE IF NOT EXISTS executions (id BLOB PRIMARY KEY REFERENCES proposals, execution TEXT NOT NULL);
COMMIT;
"""
SELECT = """
SELECT payload, decision, audit, execution, created_at, updated_at
FROM proposals LEFT JOIN executions USING (id) WHERE scope = ?
"""


def utf16(text):
    """Bytes that sort by UTF-16 unit, as the contract asks. TEXT sorts by code point, and holds no lone surrogate."""
    return text.encode("utf-16-be", "surrogatepass")


def scope_key(scope):
    return json.dumps([scope["tenantRef"], scope["actorRef"], scope["threadId"]])


def to_proposal(payload, decision, audit, execution, created_at, updated_at):
    proposal = json.loads(payload)
    proposal.update(
        decision=decision,
        decisionAudit=audit and json.loads(audit),
        execution=execution and json.loads(execution),
        createdAt=created_at,
        updatedAt=updated_at,
    )
    if decision == "superseded":
        proposal["supersededBy"] = proposal["decisionAudit"]["replacementProposalId"]
    return proposal


class Tables:
    def __init__(self, path):
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript(SCHEMA)

    @contextmanager
    def transaction(self):
        # IMMEDIATE takes the write lock before the first read, so other processes may share the file.
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.db.commit()
        except BaseException:
            self.db.rollback()
            raise

    def find(self, scope, id):
        row = self.db.execute(SELECT + "AND id = ?", (scope_key(scope), utf16(id))).fetchone()
        return row and to_proposal(*row)

    def page(self, scope, decision=None, after=None, limit=-1):
        sql, values = SELECT, [scope_key(scope)]
        if decision:
            sql += " AND decision = ?"
            values.append(decision)
        if after:
            sql += " AND (created_at, id) > (?, ?)"
            values += [after["createdAt"], utf16(after["id"])]
        rows = self.db.execute(sql + " ORDER BY created_at, id LIMIT ?", (*values, limit))
        return [to_proposal(*row) for row in rows]

    def owner(self, id):
        """The scope key and the payload of the proposal with this id, in whichever scope it is."""
        row = self.db.execute("SELECT scope, payload FROM proposals WHERE id = ?", (utf16(id),)).fetchone()
        return row and (row[0], json.loads(row[1]))

    def insert(self, payload, now):
        self.db.execute(
            "INSERT INTO proposals (id, scope, payload, created_at, updated_at) VALUES (?, ?, ?, ?, ?)",
            (utf16(payload["id"]), scope_key(payload), json.dumps(payload), now, now),
        )

    def set_decision(self, id, decision, audit, now):
        self.db.execute(
            "UPDATE proposals SET decision = ?, audit = ?, updated_at = ? WHERE id = ?",
            (decision, json.dumps({**audit, "at": now}), now, utf16(id)),
        )

    def set_execution(self, id, execution, now):
        self.db.execute("INSERT OR REPLACE INTO executions VALUES (?, ?)", (utf16(id), json.dumps(execution)))
        self.db.execute("UPDATE proposals SET updated_at = ? WHERE id = ?", (now, utf16(id)))
