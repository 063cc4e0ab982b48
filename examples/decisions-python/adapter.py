"""Serves `decide` to Assay: JSON-RPC 2.0 on stdin and stdout, one message a line."""

import json
import sys
import traceback

from decisions import decide

OPERATIONS = {"decide": decide}

METHODS = {
    "assay.hello": lambda: {"protocol": 1, "name": "decisions-python", "operations": [*OPERATIONS], "durable": False},
    # `decide` is pure, and its world says what time it is.
    "assay.reset": lambda data_dir: None,
    "assay.setClock": lambda now: None,
    **OPERATIONS,
}


def answer(request):
    method = METHODS.get(request["method"])
    if method is None:
        return {"error": {"code": -32601, "message": f"There is no method {request['method']}."}}
    try:
        return {"result": method(*request.get("params", []))}
    except Exception as error:
        traceback.print_exc()
        # Code 1 says that the operation threw. Any other would blame this adapter.
        return {"error": {"code": 1, "message": repr(error)}}


# Bytes, because the protocol is UTF-8 whatever the locale is.
for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request)}), flush=True)
