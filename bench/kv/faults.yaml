# For --faults. The store is partitioned while the file that KV_MARKER names exists.
partition:
  start: touch "$KV_MARKER"
  stop: rm -f "$KV_MARKER"
