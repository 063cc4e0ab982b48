$defs:
  AgentId: { type: string, format: uuid }
  TicketNumber: { type: integer, minimum: 1, maximum: 2147483647 }
  Version: { type: integer, minimum: 1, description: Goes up by one with each write to the ticket. }
  Email: { type: string, format: email, maxLength: 254, description: "Compared without case, and kept in lower case." }
  Timestamp: { type: string, format: date-time, description: "In UTC, with milliseconds." }
  Priority: { enum: [low, normal, high, urgent] }
  Tag: { type: string, pattern: "^[a-z0-9][a-z0-9_-]{0,29}$" }
  Tags: { type: array, items: { $ref: "#/$defs/Tag" }, uniqueItems: true, maxItems: 6 }
  Subject: { type: string, minLength: 1, maxLength: 150 }
  Body: { type: string, minLength: 1, maxLength: 5000 }
  MaxLoad: { type: integer, minimum: 1, maximum: 25 }
  Score: { type: integer, minimum: 1, maximum: 5 }
  Count: { type: integer, minimum: 0 }
  AgentStatus: { enum: [available, away, deactivated] }
  Assignee: { oneOf: [{ $ref: "#/$defs/AgentId" }, { type: "null" }] }
  OptionalTime: { oneOf: [{ $ref: "#/$defs/Timestamp" }, { type: "null" }] }

  NewAgent:
    type: object
    properties:
      email: { $ref: "#/$defs/Email" }
      maxLoad: { $ref: "#/$defs/MaxLoad" }
    required: [email, maxLoad]
    additionalProperties: false
  AgentChanges:
    type: object
    properties:
      status: { $ref: "#/$defs/AgentStatus" }
      maxLoad: { $ref: "#/$defs/MaxLoad" }
    minProperties: 1
    additionalProperties: false
  Agent:
    type: object
    properties:
      id: { $ref: "#/$defs/AgentId" }
      email: { $ref: "#/$defs/Email" }
      status: { $ref: "#/$defs/AgentStatus" }
      maxLoad: { $ref: "#/$defs/MaxLoad" }
      load: { $ref: "#/$defs/Count" }
      ratings: { $ref: "#/$defs/Count" }
      satisfaction:
        description: The mean score, rounded half up to one decimal place.
        type: [number, "null"]
        minimum: 1
        maximum: 5
    required: [id, email, status, maxLoad, load, ratings, satisfaction]
    additionalProperties: false

  NewTicket:
    type: object
    properties:
      requester: { $ref: "#/$defs/Email" }
      subject: { $ref: "#/$defs/Subject" }
      priority: { $ref: "#/$defs/Priority" }
      tags: { $ref: "#/$defs/Tags" }
    required: [requester, subject]
    additionalProperties: false
  TicketChanges:
    type: object
    properties:
      priority: { $ref: "#/$defs/Priority" }
      addTags: { $ref: "#/$defs/Tags" }
      removeTags: { $ref: "#/$defs/Tags" }
    minProperties: 1
    additionalProperties: false
  CustomerMessage:
    type: object
    properties:
      kind: { const: customer }
      from: { $ref: "#/$defs/Email" }
      body: { $ref: "#/$defs/Body" }
    required: [kind, from, body]
    additionalProperties: false
  AgentMessage:
    description: A question waits for the customer. A note is internal.
    type: object
    properties:
      kind: { enum: [answer, question, note] }
      agentId: { $ref: "#/$defs/AgentId" }
      body: { $ref: "#/$defs/Body" }
    required: [kind, agentId, body]
    additionalProperties: false
  Message: { oneOf: [{ $ref: "#/$defs/CustomerMessage" }, { $ref: "#/$defs/AgentMessage" }] }
  Comment:
    type: object
    properties:
      author: { $ref: "#/$defs/Email" }
      kind: { enum: [customer, answer, question, note] }
      body: { $ref: "#/$defs/Body" }
      createdAt: { $ref: "#/$defs/Timestamp" }
    required: [author, kind, body, createdAt]
    additionalProperties: false
  Sla:
    description: A target is breached once it is passed. The resolution clock runs only while the ticket is open.
    type: object
    properties:
      firstResponseDueAt: { $ref: "#/$defs/Timestamp" }
      firstRespondedAt: { $ref: "#/$defs/OptionalTime" }
      firstResponseBreached: { type: boolean }
      resolutionDueAt: { $ref: "#/$defs/OptionalTime" }
      resolutionBreached: { type: boolean }
    required: [firstResponseDueAt, firstRespondedAt, firstResponseBreached, resolutionDueAt, resolutionBreached]
    additionalProperties: false
  Ticket:
    type: object
    properties:
      number: { $ref: "#/$defs/TicketNumber" }
      version: { $ref: "#/$defs/Version" }
      subject: { $ref: "#/$defs/Subject" }
      requester: { $ref: "#/$defs/Email" }
      cc: { type: array, items: { $ref: "#/$defs/Email" }, description: Sorted. }
      status: { enum: [open, pending, resolved, closed, merged] }
      priority: { $ref: "#/$defs/Priority" }
      assigneeId: { $ref: "#/$defs/Assignee" }
      tags: { $ref: "#/$defs/Tags", description: Sorted. }
      comments: { type: array, items: { $ref: "#/$defs/Comment" } }
      createdAt: { $ref: "#/$defs/Timestamp" }
      resolvedAt: { $ref: "#/$defs/OptionalTime" }
      reopenCount: { $ref: "#/$defs/Count" }
      rating: { oneOf: [{ $ref: "#/$defs/Score" }, { type: "null" }] }
      mergedInto: { oneOf: [{ $ref: "#/$defs/TicketNumber" }, { type: "null" }] }
      sla: { oneOf: [{ $ref: "#/$defs/Sla" }, { type: "null" }], description: A merged ticket has none. }
    required:
      - number
      - version
      - subject
      - requester
      - cc
      - status
      - priority
      - assigneeId
      - tags
      - comments
      - createdAt
      - resolvedAt
      - reopenCount
      - rating
      - mergedInto
      - sla
    additionalProperties: false

  PageNumber: { type: integer, minimum: 1, maximum: 500 }
  QueueQuery:
    description: Every filter that is given must hold. By default, page 1 of 25 tickets.
    type: object
    properties:
      assigneeId: { $ref: "#/$defs/Assignee" }
      status: { enum: [open, pending] }
      tag: { $ref: "#/$defs/Tag" }
      breached: { type: boolean }
      page: { $ref: "#/$defs/PageNumber" }
      perPage: { type: integer, minimum: 1, maximum: 100 }
    additionalProperties: false
  QueueRow:
    type: object
    properties:
      number: { $ref: "#/$defs/TicketNumber" }
      subject: { $ref: "#/$defs/Subject" }
      status: { enum: [open, pending] }
      priority: { $ref: "#/$defs/Priority" }
      assigneeId: { $ref: "#/$defs/Assignee" }
    required: [number, subject, status, priority, assigneeId]
    additionalProperties: false
  QueuePage:
    type: object
    properties:
      tickets: { type: array, items: { $ref: "#/$defs/QueueRow" } }
      total: { $ref: "#/$defs/Count" }
      nextPage: { oneOf: [{ $ref: "#/$defs/PageNumber" }, { type: "null" }] }
    required: [tickets, total, nextPage]
    additionalProperties: false

  Problem:
    type: object
    properties:
      code:
        enum:
          - agent_at_capacity
          - agent_deactivated
          - agent_not_found
          - agent_unavailable
          - already_rated
          - email_taken
          - limit_below_load
          - merge_into_self
          - not_assignee
          - not_participant
          - not_requester
          - queue_empty
          - rating_window_over
          - reopen_limit
          - ticket_closed
          - ticket_not_active
          - ticket_not_found
          - ticket_not_resolved
          - ticket_unanswered
          - too_many_tags
          - too_many_tickets
          - version_conflict
    required: [code]
    additionalProperties: false
  AgentResult: { oneOf: [{ $ref: "#/$defs/Agent" }, { $ref: "#/$defs/Problem" }] }
  TicketResult: { oneOf: [{ $ref: "#/$defs/Ticket" }, { $ref: "#/$defs/Problem" }] }
  QueueResult: { oneOf: [{ $ref: "#/$defs/QueuePage" }, { $ref: "#/$defs/Problem" }] }
