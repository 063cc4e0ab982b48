"""The schemas of the operations' arguments, as predicates."""

import re


def text(pattern):
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL) is not None


def closed(**fields):
    return lambda value: (
        isinstance(value, dict) and value.keys() == fields.keys() and all(fields[k](value[k]) for k in fields)
    )


def any_of(*predicates):
    return lambda value: any(holds(value) for holds in predicates)


OPERATION_ID = text("[a-f0-9]{32}")
OPAQUE_ID = text("[a-zA-Z0-9._:@-]{1,128}")
REVIEW_REVISION = text(".{1,128}")
REFERENCE = closed(
    pluginId=text(r"managed\.[a-z0-9][a-z0-9._-]{0,80}"),
    nodeId=OPAQUE_ID,
    proposalId=OPAQUE_ID,
    proposalDigest=text("[a-f0-9]{64}"),
)
TERMS = closed(reference=REFERENCE, reviewRevision=REVIEW_REVISION, authorized=lambda value: isinstance(value, bool))
RECEIPT = closed(
    read=text("receipt"),
    request=closed(operationId=OPERATION_ID, reference=REFERENCE),
    state=text("pending|active|releasing|absent|attention"),
)

PARAMETERS = {
    "approve": [OPERATION_ID, REFERENCE, REVIEW_REVISION],
    "get": [OPERATION_ID],
    "resume": [OPERATION_ID],
    "step": [OPERATION_ID],
    "answer": [OPERATION_ID, text("acknowledged|succeeded|refused|none")],
    "reconcile": [OPERATION_ID, any_of(RECEIPT, closed(read=text("missing|failed")))],
    "setTerms": [TERMS],
}


def check_arguments(operation, arguments):
    for position, (holds, value) in enumerate(zip(PARAMETERS[operation], arguments, strict=True), 1):
        if not holds(value):
            raise ValueError(f"Argument {position} of {operation} is malformed.")
