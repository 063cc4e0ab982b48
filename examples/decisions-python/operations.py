"""Each operation's capability, own refusals and success."""

import hashlib
from base64 import b64decode
from collections import namedtuple

from records import digest, find, has_passed, is_sealed, matches


class Question:
    """The arguments of `decide`, with names for the parts that most rules read."""

    def __init__(self, world, request, phase):
        self.world, self.request, self.phase = world, request, phase
        self.target, self.command = request["target"], request["command"]
        self.operation = "prompt" if phase == "dispatch" else self.command["operation"]
        self.binding = world["binding"]
        self.conversation = self.binding and self.binding["scope"]["conversation"]
        self.connection = find(world["connections"], request["connection"])
        self.actor = self.connection and self.connection["actor"]

    def named(self, table, field):
        """The record that a field of the command names."""
        return find(self.world[table], self.command[field])


def never(q):
    return ()


def observe(q):
    cursor = q.world["cursor"]
    ours = matches(
        cursor,
        id=q.command["cursor"],
        actor=q.actor,
        conversation=q.conversation,
        branch=q.target["branch"],
        sourceEpoch=q.world["sourceEpoch"],
        snapshotDigest=q.binding["snapshotDigest"],
    )
    if q.command["cursor"] is not None and (not ours or has_passed(cursor["expiresAt"], q.world)):
        yield "refused:cursor"


def own_draft(q, revision):
    place = {"conversation": q.conversation, "branch": q.target["branch"]}
    if not matches(q.named("drafts", "draft"), actor=q.actor, revision=revision, state="unsent", **place):
        yield "refused:draft"


def attachable(q, upload_ids):
    uploads = [find(q.world["uploads"], upload_id) for upload_id in upload_ids]
    if not all(matches(u, actor=q.actor, state="staged", recipientScope=q.binding["scope"]) for u in uploads):
        yield "refused:upload"


def prompt(q):
    yield from own_draft(q, q.command["draftRevision"])
    draft = q.named("drafts", "draft")
    if draft["text"].startswith("/"):
        yield "refused:text-policy"
    yield from attachable(q, draft["attachments"])
    sizes = [find(q.world["uploads"], upload_id)["size"] for upload_id in draft["attachments"]]
    if sizes and not within(q.world["nativeLimits"], sizes):
        yield "refused:unsupported-capability"


def within(limits, sizes):
    return (
        limits["verified"]
        and len(sizes) <= limits["attachments"]
        and max(sizes) <= limits["fileBytes"]
        and sum(sizes) <= limits["messageBytes"]
    )


def dispatch(q):
    sent = {"clientRequest": q.request["id"], "connection": q.request["connection"]}
    admitted = [request["id"] for request in q.world["requests"] if matches(request, **sent)]
    queue = q.world["queue"]
    item = next((item for item in queue if item["request"] in admitted[:1]), queue[0] if queue else None)
    if not matches(item, state="queued"):
        yield "refused:queue-race"
    if not has_payload(q, item):
        yield "refused:payload"


def has_payload(q, item):
    payload = find(q.world["payloads"], item["frozenPayload"])
    return is_sealed(payload, "digest") and payload["digest"] == item["payloadDigest"]


def still_queued(q):
    if not matches(q.named("queue", "item"), state="queued", revision=q.command["revision"]):
        yield "refused:queue-race"


def edit_queued(q):
    yield from still_queued(q)
    yield from prompt(q)


def takeover(q):
    if q.connection["id"] == q.binding["controllerConnection"]:
        yield "refused:already-controller"


def approval(q):
    shown = q.named("approvals", "approval")
    decision = shown and find(q.world["decisions"], shown["decision"])
    if decision and decision["state"] != "pending":
        yield "refused:decision-completed"
    current = {"intentDigest": q.command["intentDigest"], "policyRevision": q.binding["policyRevision"]}
    if not matches(shown, state="pending", target=q.target, **current):
        yield "refused:approval"
    if shown["deadline"] is not None and has_passed(shown["deadline"], q.world):
        yield "refused:approval-uncertain"
    if shown["dialogForm"] != "permission":
        yield "refused:unsupported-capability"
    if not is_choosable(q, find(shown["choices"], q.command["choice"])):
        yield "refused:choice"


def is_choosable(q, choice):
    if not matches(choice, enabled=True) or choice["effect"] == "permission-change":
        return False
    verified = choice["cancelSafety"] == "verified" and choice["mappingEvidence"] in q.world["verifiedCancelMappings"]
    return choice["effect"] != "cancel" or verified


def confirmed(q, state="confirmed"):
    record = q.named("confirmations", "confirmation")
    # An answer is to whichever operation the record asks about.
    operation = record["operation"] if record and q.operation == "answer-confirmation" else q.operation
    intent = {"target": q.target, "operation": operation, "stop": q.binding["stop"]}
    holder = {"actor": q.actor, "connection": q.connection["id"], "connectionGeneration": q.connection["generation"]}
    fits = matches(record, state=state, intentDigest=digest(intent), **intent, **holder)
    if not fits or has_passed(record["expiresAt"], q.world):
        yield "refused:confirmation"


def acquire_recovery_control(q):
    yield from confirmed(q)
    if matches(find(q.world["connections"], q.binding["controllerConnection"]), state="connected"):
        yield "refused:controller-present"
    if q.binding["state"] == "active":
        yield "refused:stop-proof"


def recover(q):
    yield from confirmed(q)
    if not is_proven_stopped(q, q.named("stops", "stop")):
        yield "refused:stop-proof"


def is_proven_stopped(q, stop):
    if not matches(stop, state="stopped") or not matches(q.binding, state="stopped", stop=stop["id"]):
        return False
    cohort = find(q.world["proofs"], stop["supervisorEvidence"])
    return (
        is_trusted(q, cohort, "cohortProof")
        and is_trusted(q, find(q.world["proofs"], stop["effectsEvidence"]), "effectReport")
        and matches(cohort, membershipComplete=True, membershipEpoch=q.world["membershipEpoch"])
        and all(member["terminatedAt"] is not None for member in cohort["members"])
    )


def is_trusted(q, proof, kind):
    return (
        matches(proof, kind=kind, **{field: q.binding[field] for field in ("stop", "execution", "cohortRef")})
        and proof["authority"] in q.world["trustedAuthorities"]
        and is_sealed(proof, "verificationDigest")
        and proof["verificationDigest"] == q.world["trustedProofs"].get(proof["id"])
    )


def update_draft(q):
    yield from own_draft(q, q.command["revision"])
    yield from attachable(q, q.command["attachments"])


def begin_upload(q):
    held = sum(upload["size"] for upload in q.world["uploads"] if upload["state"] != "discarded")
    if held + q.command["size"] > q.world["privateStorageCapacity"]:
        yield "refused:capacity"


def own_upload(q, *states):
    upload = q.named("uploads", "upload")
    if not matches(upload, actor=q.actor, revision=q.command["revision"]) or upload["state"] not in states:
        yield "refused:upload"


def append_upload(q):
    yield from own_upload(q, "receiving")
    upload, offset = q.named("uploads", "upload"), q.command["offset"]
    if offset != upload["receivedBytes"] or offset + len(b64decode(q.command["dataBase64"])) > upload["size"]:
        yield "refused:upload"


def complete_upload(q):
    yield from own_upload(q, "receiving")
    upload = q.named("uploads", "upload")
    data = b64decode(q.world["blobBytes"].get(upload["privateBlobRef"], ""))
    if upload["receivedBytes"] != upload["size"] or hashlib.sha256(data).hexdigest() != upload["digest"]:
        yield "refused:upload"


def discard_upload(q):
    yield from own_upload(q, "receiving", "staged")
    waiting = [item["frozenPayload"] for item in q.world["queue"] if item["state"] == "queued"]
    if any(p["id"] in waiting and find(p["uploads"], q.command["upload"]) for p in q.world["payloads"]):
        yield "refused:upload-in-use"


Operation = namedtuple("Operation", "capability refusals success")

OPERATIONS = {
    "observe": Operation("observe", observe, "observing"),
    "prompt": Operation("send", prompt, "queued"),
    "edit-queued": Operation("send", edit_queued, "queue-edited"),
    "cancel-queued": Operation("send", still_queued, "recovered-as-draft"),
    "takeover": Operation("take-control", takeover, "transferred"),
    "approval": Operation("approve", approval, "approval-resolved"),
    "interrupt": Operation("interrupt", never, "interrupt-fenced"),
    "force-stop": Operation("force-stop", confirmed, "force-stop-fenced"),
    "acquire-recovery-control": Operation("recover-control", acquire_recovery_control, "recovery-control-acquired"),
    "recover": Operation("recover", recover, "recovery-eligible"),
    "list-drafts": Operation("draft", never, "drafts-listed"),
    "create-draft": Operation("draft", never, "draft-created"),
    "update-draft": Operation("draft", update_draft, "draft-updated"),
    "discard-draft": Operation("draft", lambda q: own_draft(q, q.command["revision"]), "draft-discarded"),
    "begin-upload": Operation("upload", begin_upload, "upload-receiving"),
    "append-upload": Operation("upload", append_upload, "upload-receiving"),
    "complete-upload": Operation("upload", complete_upload, "upload-staged"),
    "discard-upload": Operation("upload", discard_upload, "upload-discarded"),
    "issue-confirmation": Operation("confirm", never, "confirmation-issued"),
    "answer-confirmation": Operation("confirm", lambda q: confirmed(q, "pending"), "confirmation-confirmed"),
}


def success(q):
    if q.phase == "dispatch":
        return "dispatched"
    if q.operation == "cancel-queued" and not has_payload(q, q.named("queue", "item")):
        return "recovery-failed"
    if q.operation == "answer-confirmation" and q.command["answer"] == "decline":
        return "confirmation-declined"
    return OPERATIONS[q.operation].success
