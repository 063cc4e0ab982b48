"""Serves the store to Assay: JSON-RPC 2.0 on stdin and stdout, one message a line."""

import json
import sys

from arguments import check_arguments
from operations import Operations

METHOD_OF = {name: name for name in ("approve", "get", "resume", "step", "answer", "reconcile")}
METHOD_OF["setTerms"] = "set_terms"

store, now = None, 0


def answer(method, params):
    global store, now
    if method == "assay.hello":
        return {"result": {"protocol": 1, "name": "operation-journal", "operations": [*METHOD_OF], "durable": True}}
    if method == "assay.setClock":
        now = params[0]
        return {"result": None}
    if method in ("assay.reset", "assay.reopen"):
        if store:
            store.journal.close()
        # A reset names a new, empty folder, so both are a start.
        store = Operations(params[0], lambda: now)
        return {"result": None}
    if method not in METHOD_OF:
        return {"error": {"code": -32601, "message": f"There is no method {method}."}}
    try:
        check_arguments(method, params)
        return {"result": getattr(store, METHOD_OF[method])(*params)}
    except Exception as error:
        # Code 1 says that the operation threw. Any other would blame this adapter.
        return {"error": {"code": 1, "message": repr(error)}}


for line in sys.stdin.buffer:
    request = json.loads(line)
    reply = answer(request["method"], request.get("params", []))
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
