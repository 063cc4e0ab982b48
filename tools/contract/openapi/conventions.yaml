openapi: 3.1.0
info: { title: Conventions that the notes example lacks, version: "1" }
paths:
  /users:
    get:
      operationId: listUsers
      parameters:
        - name: page
          in: query
          style: deepObject
          schema:
            { type: object, properties: { size: { type: integer, minimum: 1, default: 3 }, number: { type: integer } } }
        - name: filter
          in: query
          style: deepObject
          schema:
            { type: object, properties: { role: { $ref: "#/components/schemas/Role" }, minAge: { type: integer } } }
      responses:
        200:
          description: A page.
          headers: { X-Total-Count: { description: The number of users that match., schema: { type: integer } } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/User" } } } }
    post:
      operationId: createUser
      requestBody: { $ref: "#/components/requestBodies/User" }
      responses: { 201: { $ref: "#/components/responses/User" }, 409: { description: The email or the nick is taken. } }
  /users/{userId}:
    parameters: [{ $ref: "#/components/parameters/User" }]
    get:
      {
        operationId: getUser,
        responses: { 200: { $ref: "#/components/responses/User" }, 410: { description: Deleted. } },
      }
    delete: { operationId: deleteUser, summary: Soft-delete a user, responses: { 204: { description: Deleted. } } }
  /users/{userId}/profile:
    parameters: [{ $ref: "#/components/parameters/User" }]
    get: { operationId: getProfile, responses: { 200: { $ref: "#/components/responses/Profile" } } }
    patch:
      operationId: editProfile
      requestBody: { content: { application/merge-patch+json: { schema: { $ref: "#/components/schemas/Profile" } } } }
      responses: { 200: { $ref: "#/components/responses/Profile" } }
    delete: { operationId: resetProfile, responses: { 204: { description: Reset. } } }
  /users/{userId}/credit:
    parameters: [{ $ref: "#/components/parameters/User" }]
    post:
      operationId: credit
      parameters: [{ name: Idempotency-Key, in: header, schema: { type: string } }]
      requestBody:
        { content: { application/json: { schema: { type: object, properties: { amount: { type: integer } } } } } }
      responses: { 200: { $ref: "#/components/responses/User" } }
  /teams:
    post:
      operationId: createTeam
      responses:
        201:
          description: Made.
          content: { application/json: { schema: { type: object, properties: { id: { type: integer } } } } }
  /teams/{teamId}:
    parameters: [{ $ref: "#/components/parameters/Team" }]
    delete: { operationId: deleteTeam, responses: { 204: { description: Deleted. } } }
  /teams/{teamId}/members:
    parameters: [{ $ref: "#/components/parameters/Team" }]
    get:
      operationId: listMembers
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1 } }
        - { name: cursor, in: query, schema: { type: string } }
      responses:
        200:
          description: A page.
          headers: { X-Next-Cursor: { schema: { type: string } } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/User" } } } }
  /teams/{teamId}/members/{userId}:
    parameters: [{ $ref: "#/components/parameters/Team" }, { $ref: "#/components/parameters/User" }]
    put: { operationId: addMember, responses: { 204: { description: Added. } } }
    delete: { operationId: removeMember, responses: { 204: { description: Removed. } } }
  /posts:
    get:
      operationId: listPosts
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1 } }
        - { name: starting_after, in: query, schema: { type: string } }
        - { name: ending_before, in: query, schema: { type: string } }
        - { name: "filter[draft]", in: query, schema: { type: boolean } }
      responses:
        200:
          description: A page.
          content:
            application/vnd.api+json:
              schema:
                { type: object, properties: { data: { type: array, items: { $ref: "#/components/schemas/Post" } } } }
    post:
      operationId: createPost
      requestBody: { $ref: "#/components/requestBodies/Post" }
      responses: { 201: { $ref: "#/components/responses/Post" }, 422: { description: The user must exist. } }
  /posts/{id}.json:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    get: { operationId: getPost, responses: { 200: { $ref: "#/components/responses/Post" } } }
    patch:
      operationId: editPost
      parameters: [{ name: update_mask, in: query, required: true, schema: { type: string } }]
      requestBody: { $ref: "#/components/requestBodies/Post" }
      responses: { 200: { $ref: "#/components/responses/Post" } }
    delete: { operationId: deletePost, responses: { 204: { description: Deleted. } } }
  /plans:
    post:
      operationId: createPlan
      security: [{ client: [], secret: [] }]
      requestBody: { $ref: "#/components/requestBodies/Plan" }
      responses:
        202:
          description: A job.
          content:
            application/json:
              { schema: { type: object, properties: { id: { type: integer }, planId: { type: integer }, step: {} } } }
  /plans/{planId}:
    parameters: [{ name: planId, in: path, required: true, schema: { type: integer } }]
    get: { operationId: getPlan, responses: { 200: { $ref: "#/components/responses/Plan" } } }
    post:
      operationId: updatePlan
      requestBody: { $ref: "#/components/requestBodies/Plan" }
      responses: { 200: { $ref: "#/components/responses/Plan" } }
    delete: { operationId: deletePlan, responses: { 204: { description: Deleted. } } }
components:
  securitySchemes:
    client: { type: apiKey, in: header, name: X-Client }
    secret: { type: apiKey, in: query, name: secret }
  parameters:
    User: { name: userId, in: path, required: true, schema: { type: integer } }
    Team: { name: teamId, in: path, required: true, schema: { type: integer } }
  requestBodies:
    Post:
      { required: true, content: { application/vnd.api+json: { schema: { $ref: "#/components/schemas/OnePost" } } } }
    Plan:
      content:
        application/x-www-form-urlencoded:
          schema: { $ref: "#/components/schemas/Plan" }
          encoding: { metadata: { style: deepObject }, tiers: { style: deepObject } }
    User: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/User" } } } }
  responses:
    Post:
      {
        description: A post.,
        content: { application/vnd.api+json: { schema: { $ref: "#/components/schemas/OnePost" } } },
      }
    Plan: { description: A plan., content: { application/json: { schema: { $ref: "#/components/schemas/Plan" } } } }
    User: { description: A user., content: { application/json: { schema: { $ref: "#/components/schemas/User" } } } }
    Profile:
      { description: A profile., content: { application/json: { schema: { $ref: "#/components/schemas/Profile" } } } }
  schemas:
    OnePost: { type: object, required: [data], properties: { data: { $ref: "#/components/schemas/Post" } } }
    Post:
      type: object
      required: [type]
      properties:
        type: { const: posts }
        id: { type: string }
        attributes: { type: object, properties: { title: { type: string, maxLength: 40 }, draft: { type: boolean } } }
        relationships:
          type: object
          properties: { user: { properties: { data: { required: [id], properties: { id: { type: string } } } } } }
    Plan:
      type: object
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        metadata: { type: object, additionalProperties: { type: string, maxLength: 20 } }
        tiers: { type: array, items: { type: object, properties: { units: { type: integer, minimum: 1 } } } }
    Role: { type: string, enum: [reader, editor] }
    Profile: { type: object, properties: { bio: { type: string }, city: { type: string } } }
    User:
      type: object
      required: [id, email]
      properties:
        id: { type: integer, readOnly: true }
        email: { type: string, format: email }
        nick: { type: string, description: It is stored in lower case. }
        role: { $ref: "#/components/schemas/Role" }
        age: { type: integer }
        balance: { type: integer, readOnly: true }
