"""Serves the store in Assay's adapter protocol: JSON-RPC 2.0 on stdin and stdout, one message a line."""

import json
import os
import sys

from store import Refused, Store

OPERATIONS = {
    "createActionProposal": Store.create,
    "getActionProposal": Store.get,
    "listActionProposals": Store.list,
    "decideActionProposal": Store.decide,
    "claimActionProposal": Store.claim,
    "extendActionProposalLease": Store.extend,
    "settleActionProposal": Store.settle,
    "createReplacingActionProposal": Store.create_replacing,
    "supersedeActionProposal": Store.supersede,
}
store, now = None, 0


def answer(method, params):
    global store, now
    if method == "assay.hello":
        return {"result": {"protocol": 1, "name": "proposals-sqlite", "operations": list(OPERATIONS), "durable": True}}
    if method in ("assay.reset", "assay.reopen"):
        # A reset names a new, empty folder, and a reopen the one that was in use.
        if store:
            store.close()
        store = Store(os.path.join(params[0], "proposals.db"), clock=lambda: now)
        return {"result": None}
    if method == "assay.setClock":
        now = params[0]
        return {"result": None}
    if method not in OPERATIONS:
        return {"error": {"code": -32601, "message": f"Unknown method {method}"}}
    try:
        return {"result": OPERATIONS[method](store, *params)}
    except Refused as refusal:
        return {"error": {"code": 1, "message": str(refusal)}}


for line in sys.stdin.buffer:
    request = json.loads(line)
    response = answer(request["method"], request.get("params", []))
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **response}), flush=True)
