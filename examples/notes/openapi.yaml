openapi: 3.1.0
info: { title: Notes, version: 1.0.0 }
security: [{ token: [] }]
paths:
  /notes:
    get:
      operationId: listNotes
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 50, default: 10 } }
        - { name: offset, in: query, schema: { type: integer, minimum: 0 } }
        - { name: done, in: query, schema: { type: boolean } }
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Note" } }
        4XX: { description: Refused. }
    post:
      operationId: createNote
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Note" }
      responses:
        "201": { $ref: "#/components/responses/Note" }
        4XX: { description: Refused. }
  /notes/{noteId}:
    parameters:
      - { name: noteId, in: path, required: true, schema: { type: integer } }
    get:
      operationId: getNote
      responses:
        "200": { $ref: "#/components/responses/Note" }
        4XX: { description: Refused. }
    patch:
      operationId: updateNote
      parameters:
        - { name: If-Match, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title: { type: string, minLength: 1, maxLength: 40 }
                done: { type: boolean }
      responses:
        "200": { $ref: "#/components/responses/Note" }
        4XX: { description: Refused. }
    delete:
      operationId: deleteNote
      responses:
        "204": { description: Deleted. }
        4XX: { description: Refused. }
  /reset:
    post:
      operationId: deleteEverything
      responses:
        "204": { description: Emptied. }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  responses:
    Note:
      description: A note.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Note" }
  schemas:
    Note:
      type: object
      required: [id, title]
      properties:
        id: { type: integer, readOnly: true }
        title: { type: string, minLength: 1, maxLength: 40 }
        done: { type: boolean }
