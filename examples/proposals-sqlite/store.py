"""The action-proposals contract on SQLite. Each write is one transaction, committed before it returns."""

import secrets

from tables import Tables, scope_key, utf16

MAX_SAFE_INTEGER = 2**53 - 1


class Refused(ValueError):
    """An argument that the store does not take."""


def check_count(name, value, most):
    if not 1 <= value <= most or value != int(value):
        raise Refused(f"{name} must be an integer from 1 to {most}")


def same_json(a, b):
    """As ==, except that True is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same_json(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same_json, a, b))
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def is_due(proposal, now):
    return proposal["expiresAt"] is not None and now >= proposal["expiresAt"]


def can_replace(new, old):
    return (
        new["id"] != old["id"]
        and new["toolName"] == old["toolName"]
        and "replacementKey" in new
        and new["replacementKey"] == old.get("replacementKey")
    )


def lease_refusal(proposal, command, now):
    """Why the sender of this command does not hold the lease, or None if it does."""
    lease = proposal["execution"] and proposal["execution"]["lease"]
    if not lease or (lease["token"], lease["generation"]) != (command["token"], command["generation"]):
        return "conflict"
    return "expired" if now >= lease["expiresAt"] else None


class Store:
    def __init__(self, path, clock):
        self.tables = Tables(path)
        self.clock = clock

    def close(self):
        self.tables.db.close()

    def create(self, payload):
        with self.tables.transaction():
            return self._create(payload, self.clock())

    def create_replacing(self, payload):
        with self.tables.transaction():
            now = self.clock()
            result = self._create(payload, now)
            if result["status"] == "created" and "replacementKey" in payload:
                audit = {"replacementProposalId": payload["id"], "actorRef": payload["actorRef"], "via": "replacement"}
                for old in self.tables.page(payload, decision="pending"):
                    if can_replace(payload, old):
                        self._supersede(old, audit, now)
            return result

    def get(self, scope, id):
        return self.tables.find(scope, id)

    def list(self, scope, query=None):
        query = query or {}
        limit = query.get("limit", 100)
        check_count("limit", limit, 1000)
        return self.tables.page(scope, query.get("decision"), query.get("after"), int(limit))

    def decide(self, scope, id, command):
        audit = dict(command)
        decision = audit.pop("decision")

        def change(proposal, now):
            if proposal["decision"] == decision:
                return "unchanged"
            if proposal["decision"] != "pending":
                return "expired" if proposal["decision"] == "expired" else "conflict"
            if is_due(proposal, now):
                if decision != "expired":
                    return self._expire(proposal, now)
            elif decision == "expired":
                return "conflict"
            self.tables.set_decision(id, decision, audit, now)
            if decision == "approved":
                self.tables.set_execution(id, {"status": "queued", "generation": 0, "lease": None}, now)
            return "applied"

        return self._mutate(scope, id, change)

    def claim(self, scope, id, command):
        deadline = self._deadline(command["leaseMs"])

        def change(proposal, now):
            work = proposal["execution"]
            if not work or work["status"] in ("succeeded", "failed"):
                return "conflict"
            if work["lease"] and now < work["lease"]["expiresAt"]:
                return "conflict"
            generation = work["generation"] + 1
            lease = {
                "token": secrets.token_hex(16),
                "generation": generation,
                "workerId": command["workerId"],
                "expiresAt": deadline,
            }
            self.tables.set_execution(id, {"status": "executing", "generation": generation, "lease": lease}, now)
            return "applied"

        return self._mutate(scope, id, change)

    def extend(self, scope, id, command):
        deadline = self._deadline(command["leaseMs"])

        def change(proposal, now):
            if refusal := lease_refusal(proposal, command, now):
                return refusal
            work = proposal["execution"]
            work["lease"]["expiresAt"] = max(work["lease"]["expiresAt"], deadline)
            self.tables.set_execution(id, work, now)
            return "applied"

        return self._mutate(scope, id, change)

    def settle(self, scope, id, command):
        def change(proposal, now):
            if refusal := lease_refusal(proposal, command, now):
                return refusal
            kept = {key: command[key] for key in ("status", "generation", "result", "error") if key in command}
            self.tables.set_execution(id, {**kept, "lease": None}, now)
            return "applied"

        return self._mutate(scope, id, change)

    def supersede(self, scope, id, command):
        def change(proposal, now):
            replacement = self.tables.find(scope, command["replacementProposalId"])
            if not replacement:
                return "not_found"
            if not can_replace(replacement, proposal):
                return "conflict"
            if proposal.get("supersededBy") == replacement["id"]:
                return "unchanged"
            return self._supersede(proposal, command, now) if proposal["decision"] == "pending" else "conflict"

        return self._mutate(scope, id, change)

    def _create(self, payload, now):
        for field in ("id", "tenantRef", "actorRef", "threadId"):
            if len(utf16(payload[field] or "")) > 2 * 255:
                raise Refused(f"{field} has more than 255 UTF-16 units")
        if owner := self.tables.owner(payload["id"]):
            scope, stored = owner
            if scope != scope_key(payload):
                return {"status": "conflict"}
            status = "unchanged" if same_json(stored, payload) else "conflict"
        else:
            self.tables.insert(payload, now)
            status = "created"
        return {"status": status, "proposal": self.tables.find(payload, payload["id"])}

    def _mutate(self, scope, id, change):
        with self.tables.transaction():
            proposal = self.tables.find(scope, id)
            status = change(proposal, self.clock()) if proposal else "not_found"
            if status == "not_found":
                return {"status": status}
            return {"status": status, "proposal": self.tables.find(scope, id)}

    def _deadline(self, lease_ms):
        check_count("leaseMs", lease_ms, MAX_SAFE_INTEGER)
        deadline = self.clock() + lease_ms
        if deadline > MAX_SAFE_INTEGER:
            raise Refused("The lease would end past the safe integers")
        return deadline

    def _expire(self, proposal, now):
        self.tables.set_decision(proposal["id"], "expired", {"actorRef": "system", "via": "expiry"}, now)
        return "expired"

    def _supersede(self, proposal, audit, now):
        if is_due(proposal, now):
            return self._expire(proposal, now)
        self.tables.set_decision(proposal["id"], "superseded", audit, now)
        return "applied"
