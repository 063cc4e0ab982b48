$defs:
  User: { type: string, pattern: "^[a-z]{2,16}$" }
  NodeId: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
  LinkToken: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
  Cursor: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
  Name: { type: string, pattern: "^[a-z0-9][a-z0-9._-]{0,31}$" }
  Text: { type: string, minLength: 0, maxLength: 80 }
  Version: { type: integer, minimum: 1 }
  Seconds: { type: integer, minimum: 1, maximum: 2592000 }
  Role: { enum: [viewer, editor] }
  Grant:
    type: object
    properties:
      grantee: { $ref: "#/$defs/User" }
      role: { $ref: "#/$defs/Role" }
      ttlSeconds: { $ref: "#/$defs/Seconds" }
    required: [grantee, role]
    additionalProperties: false
  Paging:
    type: object
    properties:
      pageSize: { type: integer, minimum: 1, maximum: 50 }
      pageToken: { $ref: "#/$defs/Cursor" }
    required: [pageSize]
    additionalProperties: false
  Item:
    type: object
    properties:
      id: { $ref: "#/$defs/NodeId" }
      name: { $ref: "#/$defs/Name" }
      kind: { enum: [file, folder] }
      owner: { $ref: "#/$defs/User" }
      version: { $ref: "#/$defs/Version" }
      size: { type: integer, minimum: 0 }
    required: [id, name, kind, owner, version, size]
    additionalProperties: false
  Stored:
    type: object
    properties:
      status: { const: 200 }
      item: { $ref: "#/$defs/Item" }
    required: [status, item]
    additionalProperties: false
  Content:
    type: object
    properties:
      status: { const: 200 }
      content: { $ref: "#/$defs/Text" }
      version: { $ref: "#/$defs/Version" }
    required: [status, content, version]
    additionalProperties: false
  Page:
    type: object
    properties:
      status: { const: 200 }
      items: { type: array, items: { $ref: "#/$defs/Item" } }
      next: { $ref: "#/$defs/Cursor" }
    required: [status, items]
    additionalProperties: false
  Linked:
    type: object
    properties:
      status: { const: 200 }
      token: { $ref: "#/$defs/LinkToken" }
    required: [status, token]
    additionalProperties: false
  Done:
    type: object
    properties:
      status: { const: 204 }
    required: [status]
    additionalProperties: false
  Problem:
    type: object
    properties:
      status: { enum: [403, 404, 409, 410, 412, 422, 507] }
    required: [status]
    additionalProperties: false
  StoredReply: { oneOf: [{ $ref: "#/$defs/Stored" }, { $ref: "#/$defs/Problem" }] }
  ContentReply: { oneOf: [{ $ref: "#/$defs/Content" }, { $ref: "#/$defs/Problem" }] }
  PageReply: { oneOf: [{ $ref: "#/$defs/Page" }, { $ref: "#/$defs/Problem" }] }
  LinkReply: { oneOf: [{ $ref: "#/$defs/Linked" }, { $ref: "#/$defs/Problem" }] }
  DoneReply: { oneOf: [{ $ref: "#/$defs/Done" }, { $ref: "#/$defs/Problem" }] }
