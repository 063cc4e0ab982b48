"""The `operations` profile of proposal-operation. Each change is one journal line, written before the reply."""

from journal import Journal

AFTER_RESTART = {
    "accepted": "approval_interrupted",
    "approving": "approval_interrupted",
    "approved": "approval_interrupted",
    "dispatching": "uncertain",
}
AFTER_STEP = {"accepted": "approving", "approving": "approved", "approved": "dispatching"}


def proposal_of(reference):
    # No part can hold a space.
    return f"{reference['pluginId']} {reference['nodeId']} {reference['proposalId']}"


def progress(intent):
    return {"status": "ok", "operation": intent["operation"]}


def request_of(intent):
    return {field: intent["operation"][field] for field in ("operationId", "reference")}


def on_intent(*phases):
    """Turns the method's operation id into its intent, which must be in one of these phases if any are named."""

    def decorate(method):
        def call(self, operation_id, *rest):
            intent = self.intents.get(operation_id)
            if intent is None:
                return {"status": "not_found"}
            if phases and intent["operation"]["phase"] not in phases:
                return {"status": "out_of_order"}
            return method(self, intent, *rest)

        return call

    return decorate


class Operations:
    def __init__(self, folder, clock):
        self.clock = clock
        self.journal = Journal(folder)
        self.intents, self.terms = self.journal.tables["intents"], self.journal.tables["terms"]
        for intent in list(self.intents.values()):
            if phase := AFTER_RESTART.get(intent["operation"]["phase"]):
                self._enter(intent, phase)

    def set_terms(self, terms):
        self.journal.put("terms", proposal_of(terms["reference"]), terms)
        return {"status": "ok"}

    def approve(self, operation_id, reference, review_revision):
        if known := self.intents.get(operation_id):
            same = known["operation"]["reference"] == reference and known["reviewRevision"] == review_revision
            return progress(known) if same else {"status": "conflict"}
        if self._is_outdated(reference, review_revision) or self._was_dispatched(reference):
            return {"status": "conflict"}
        operation = {"operationId": operation_id, "reference": reference}
        return self._enter({"operation": operation, "reviewRevision": review_revision, "dispatched": False}, "accepted")

    @on_intent()
    def get(self, intent):
        return progress(intent)

    @on_intent("approval_interrupted")
    def resume(self, intent):
        return self._enter(intent, "accepted" if self._passes_checks(intent) else "refused")

    @on_intent(*AFTER_STEP)
    def step(self, intent):
        if not self._passes_checks(intent):
            return self._enter(intent, "refused")
        phase = AFTER_STEP[intent["operation"]["phase"]]
        if phase != "dispatching":
            return self._enter(intent, phase)
        # Stored first: a crash may then lose the send, but can never repeat it.
        return {**self._enter({**intent, "dispatched": True}, phase), "send": request_of(intent)}

    @on_intent("dispatching")
    def answer(self, intent, answer):
        return self._enter(intent, "uncertain" if answer == "none" else answer)

    @on_intent()
    def reconcile(self, intent, evidence):
        if not intent["dispatched"]:
            return {"status": "out_of_order"}
        earlier = intent["operation"].get("reconciliation") or {"state": "unknown", "observedAt": None}
        if evidence["read"] == "failed":
            found = {**earlier, "stale": True}
        else:
            ours = evidence["read"] == "receipt" and evidence["request"] == request_of(intent)
            state = evidence["state"] if ours else "unknown"
            found = {"state": state, "observedAt": self._now(earlier["observedAt"]), "stale": False}
        return self._store(intent, reconciliation=found)

    def _passes_checks(self, intent):
        reference = intent["operation"]["reference"]
        terms = self.terms.get(proposal_of(reference))
        if terms and not terms["authorized"]:
            return False
        return not self._is_outdated(reference, intent["reviewRevision"]) and not self._was_dispatched(reference)

    def _is_outdated(self, reference, review_revision):
        terms = self.terms.get(proposal_of(reference))
        return terms is not None and (terms["reference"], terms["reviewRevision"]) != (reference, review_revision)

    def _was_dispatched(self, reference):
        sent = (intent["operation"]["reference"] for intent in self.intents.values() if intent["dispatched"])
        return proposal_of(reference) in map(proposal_of, sent)

    def _now(self, earlier):
        """Unix seconds, which do not fall if the clock does."""
        return max(self.clock() // 1000, earlier or 0)

    def _enter(self, intent, phase):
        return self._store(intent, phase=phase, updatedAt=self._now(intent["operation"].get("updatedAt")))

    def _store(self, intent, **changes):
        changed = {**intent, "operation": {**intent["operation"], **changes}}
        self.journal.put("intents", changed["operation"]["operationId"], changed)
        return progress(changed)
