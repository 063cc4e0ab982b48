"""Looking up, dating and digesting chat-control's records."""

import hashlib
import json
from datetime import datetime


def find(records, record_id):
    return next((record for record in records if record["id"] == record_id), None)


def matches(record, **fields):
    """Whether the record exists and has these values."""
    return record is not None and all(record.get(name) == value for name, value in fields.items())


def has_passed(time, world):
    # Instants, not text: one instant has many spellings.
    return datetime.fromisoformat(time.upper()) <= datetime.fromisoformat(world["now"].upper())


def digest(value):
    # The same bytes as RFC 8785, since the records have ASCII keys and whole numbers.
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


def is_sealed(record, field):
    """Whether the record exists and its `field` is the digest of the rest."""
    return record is not None and record[field] == digest({k: v for k, v in record.items() if k != field})
