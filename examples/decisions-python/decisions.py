"""The `decisions` profile of chat-control: the refusals that operations share, tier by tier."""

from itertools import chain

from operations import OPERATIONS, Question, dispatch, success
from records import digest, find, has_passed, matches

CONTROLLER_ONLY = {"prompt", "edit-queued", "cancel-queued", "approval", "interrupt", "force-stop", "recover"}
OF_ONE_GENERATION = CONTROLLER_ONLY | {
    "takeover",
    "acquire-recovery-control",
    "issue-confirmation",
    "answer-confirmation",
}
UNAUDITED = {"observe", "list-drafts"}
AFTER_PREFLIGHT = {"prompt", "edit-queued", "approval", "recover"}
WHILE_OPEN = {"prompt", "edit-queued", "approval", "takeover", "interrupt"}


def decide(world, request, phase):
    q = Question(world, request, phase)
    own = dispatch if phase == "dispatch" else OPERATIONS[q.operation].refusals
    # Generators are lazy, so each rule may take it that none before it holds.
    answers = chain(authority(q), target(q), retry(q), control(q), own(q))
    return next(answers, None) or success(q)


def authority(q):
    if not has_channel(q):
        yield "refused:channel"
    grant = find(q.world["grants"], q.connection["grant"])
    live = matches(grant, state="active", actor=q.actor, revision=q.connection["grantRevision"])
    if not live or has_passed(grant["expiresAt"], q.world):
        yield "refused:grant"
    if not matches(q.binding, scope=grant["scope"]) or q.connection["conversation"] != q.conversation:
        yield "refused:scope"
    if q.binding["sourceRootRef"] not in q.world["approvedMappings"]:
        yield "refused:mapping"
    if OPERATIONS[q.operation].capability not in grant["capabilities"]:
        yield "refused:capability"


def has_channel(q):
    if q.connection is None:
        return False
    if q.phase == "dispatch":
        return q.connection["state"] != "revoked"
    authenticated = q.connection["authenticatedChannelRef"] in q.world["authenticatedChannels"]
    return q.connection["state"] == "connected" and authenticated


def target(q):
    if q.connection["transport"] == "private-host" or q.operation not in q.world["verifiedOperations"]:
        yield "refused:unsupported-capability"
    branches = [q.binding["branch"], *(q.world["viewBranches"] if q.operation == "observe" else [])]
    same_run = matches(q.target, conversation=q.conversation, execution=q.binding["execution"])
    if not same_run or q.target["branch"] not in branches:
        yield "refused:target"


def retry(q):
    earlier = q.world["requestIndex"]
    if q.phase == "admission" and matches(earlier, actor=q.actor):
        if earlier["digest"] == digest({"target": q.target, "command": q.command}):
            yield f"existing:{earlier['state']}"
        else:
            yield "refused:conflicting-request"


def control(q):
    if q.operation in OF_ONE_GENERATION and q.target["controllerGeneration"] != q.binding["controllerGeneration"]:
        yield "refused:generation"
    if q.operation not in UNAUDITED and not q.world["auditWritable"]:
        yield "refused:audit"
    if q.operation in CONTROLLER_ONLY and q.connection["id"] != q.binding["controllerConnection"]:
        yield "refused:controller"
    if q.operation in AFTER_PREFLIGHT and not (q.world["trustVerified"] and q.world["policyVerified"]):
        yield "refused:preflight"
    if q.operation in WHILE_OPEN and q.binding["admission"] != "open":
        yield "refused:fenced"
