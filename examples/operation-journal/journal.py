"""A map on disk: an append-only file of JSON lines, in which a key's last line wins."""

import json
import os


class Journal:
    def __init__(self, folder):
        self.tables = {"intents": {}, "terms": {}}
        self.file = open(os.path.join(folder, "journal.jsonl"), "a+b")
        self.file.seek(0)
        data = self.file.read()
        # A line without its end was cut short by a crash, so nobody was told of it.
        whole = data[: data.rfind(b"\n") + 1]
        self.file.truncate(len(whole))
        for line in whole.splitlines():
            table, key, value = json.loads(line)
            self.tables[table][key] = value
        # A new file's name is durable only once its folder is.
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)

    def put(self, table, key, value):
        """Returns once the value is on disk."""
        self.file.write(json.dumps([table, key, value]).encode() + b"\n")
        self.file.flush()
        os.fsync(self.file.fileno())
        self.tables[table][key] = value

    def close(self):
        self.file.close()
