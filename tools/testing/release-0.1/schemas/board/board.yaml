$defs:
  Key: { enum: [good, bad] }
  Id: { type: string, minLength: 1, maxLength: 64 }
  Text: { type: string, maxLength: 20 }
  Note:
    type: object
    properties:
      id: { $ref: "#/$defs/Id" }
      text: { $ref: "#/$defs/Text" }
    required: [id, text]
    additionalProperties: false
  Reply:
    type: object
    properties:
      status: { enum: [200, 201, 401, 404, 409] }
      id: { $ref: "#/$defs/Id" }
      notes: { type: array, items: { $ref: "#/$defs/Note" } }
      server: { type: string }
    required: [status]
    additionalProperties: false
