$defs:
  QueueName: { type: string, pattern: "^[a-z][a-z0-9_.]{0,31}$" }
  JobId: { type: integer, minimum: 1 }
  Receipt: { type: string, minLength: 1, maxLength: 64 }
  Payload: { type: string, minLength: 0, maxLength: 256 }
  LeaseMs: { type: integer, minimum: 100, maximum: 600000 }
  Instant: { type: integer, minimum: 0 }
  Count: { type: integer, minimum: 0 }
  QueueOptions:
    type: object
    properties:
      concurrency: { type: integer, minimum: 1, maximum: 8 }
      maxAttempts: { type: integer, minimum: 1, maximum: 10 }
      maxSize: { type: integer, minimum: 1, maximum: 100 }
    required: [concurrency, maxAttempts, maxSize]
    additionalProperties: false
  JobOptions:
    type: object
    properties:
      priority: { type: integer, minimum: 0, maximum: 9 }
      delayMs: { type: integer, minimum: 0, maximum: 3600000 }
      dedupeKey: { type: string, minLength: 1, maxLength: 40 }
      after: { $ref: "#/$defs/JobId" }
    required: []
    additionalProperties: false
  Job:
    type: object
    properties:
      id: { $ref: "#/$defs/JobId" }
      queue: { $ref: "#/$defs/QueueName" }
      payload: { $ref: "#/$defs/Payload" }
      attempts: { $ref: "#/$defs/Count" }
      runAt: { $ref: "#/$defs/Instant" }
      stage: { enum: [blocked, delayed, ready, running, done, dead, cancelled] }
    required: [id, queue, payload, attempts, runAt, stage]
    additionalProperties: false
  Enqueued:
    type: object
    properties:
      jobId: { $ref: "#/$defs/JobId" }
      created: { type: boolean }
    required: [jobId, created]
    additionalProperties: false
  Lease:
    type: object
    properties:
      receipt: { $ref: "#/$defs/Receipt" }
      until: { $ref: "#/$defs/Instant" }
      job: { $ref: "#/$defs/Job" }
    required: [receipt, until, job]
    additionalProperties: false
  Stats:
    type: object
    properties:
      blocked: { $ref: "#/$defs/Count" }
      delayed: { $ref: "#/$defs/Count" }
      ready: { $ref: "#/$defs/Count" }
      running: { $ref: "#/$defs/Count" }
      done: { $ref: "#/$defs/Count" }
      dead: { $ref: "#/$defs/Count" }
      cancelled: { $ref: "#/$defs/Count" }
    required: [blocked, delayed, ready, running, done, dead, cancelled]
    additionalProperties: false
  Refusal: { enum: [exists, no-queue, no-job, full, lost, wrong-stage] }
  Ack: { oneOf: [{ const: ok }, { $ref: "#/$defs/Refusal" }] }
