info:
  description: 'A referee for 8 Américain. Create a game, give each player their seat''s token, and send one of the `legal_actions`

    that their view lists.


    Every POST accepts `Idempotency-Key`: a repeat with the same key and body is not applied again, and gets the first

    outcome. In a game, only a seat''s first 200 refusals and a caller''s first 1,000 verdicts and tickets are kept for that.

    Every error is `application/problem+json` with a stable `code`. Input is forgiving where the meaning is certain (`8h`,

    `8♥`, `cœur`), and output is canonical. Later versions may add fields to answers.

    '
  title: Huit
  version: 0.2.0
tags:
- name: games
  description: Creating, joining, seeing and playing games.
- name: tables
  description: Changing who sits at a table, and its clock.
- name: matches
  description: Rematches, and matches of several deals.
- name: log
  description: Reading, following and questioning a game's log.
- name: disputes
  description: Opening, reading and closing disputes.
- name: apps
  description: An app's feed, and its notes on its games.
- name: rulesets
  description: The presets, and any game's own rules, in options and in words.
- name: service
  description: What a load balancer and a monitor ask.
security:
- {}
- bearer: []
paths:
  /v1/games:
    post:
      operationId: createGame
      tags:
      - games
      summary: Create a game.
      description: 'The cards are dealt as soon as no seat is open. It needs an app''s key, except from the server''s own
        machine or where the operator has opened creation. Without a key, an `Idempotency-Key` must be a random UUID: for
        24 hours it recovers the tokens.'
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewGame'
            examples:
              againstABot:
                value:
                  seats:
                  - name: North
                  - bot: strong
              invitation:
                value:
                  seats:
                  - name: North
                  - open: true
                  rules:
                    preset: cumul
                  turn_seconds: 60
              match:
                value:
                  seats:
                  - name: North
                  - bot: strong
                  match:
                    points: 200
                  bot_seconds: 1.5
              sandbox:
                value:
                  seats:
                  - name: North
                  - name: South
                  position:
                    hands:
                    - - 8C
                      - 2H
                    - - 3S
                    discard:
                    - 5H
                    stock:
                    - KS
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CreatedGame'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
            Location:
              description: The game's path.
              required: true
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
    get:
      operationId: listGames
      tags:
      - games
      summary: List an app's own games, or all that an arbiter's key is for.
      security:
      - bearer: []
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The size of a page.
        schema:
          type: integer
          minimum: 1
          maximum: 200
          default: 50
      - name: status
        in: query
        required: false
        description: Only games in this state.
        schema:
          $ref: '#/components/schemas/Status'
      - name: player
        in: query
        required: false
        description: Only games in which this player holds a seat, or held it at the end.
        schema:
          type: string
          minLength: 1
          maxLength: 128
      - name: on_turn
        in: query
        required: false
        description: Only games in which it is that player's turn, or in which a match awaits them.
        schema:
          type: boolean
          default: false
      - name: search
        in: query
        required: false
        description: Only games whose id begins with these 6 or more characters, or in which a name or a value of the metadata
          has a word that begins so. Case and accents do not count.
        schema:
          type: string
          minLength: 1
          maxLength: 2048
      - name: since
        in: query
        required: false
        description: Only games whose last entry is not before this date or instant.
        schema:
          type: string
          examples:
          - '2026-12-25'
          - '2026-12-25T10:00:00Z'
      - name: until
        in: query
        required: false
        description: Only games whose last entry is not after this date or instant.
        schema:
          type: string
          examples:
          - '2026-12-25'
          - '2026-12-25T10:00:00Z'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GamePage'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}:
    get:
      operationId: getGame
      tags:
      - games
      summary: See a game, or resume it.
      description: With a seat's token, that seat's view, with its hand and legal actions. With none, the spectator's.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Game'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/actions:
    post:
      operationId: act
      tags:
      - games
      summary: Play, draw, pass, call or resign.
      description: The answer comes only after the commit. A refusal by the rules is a 409 with a signed `receipt`. A seat
        that has a `public_key` adds a `proof`, and gets 403 `signature_required` or `bad_signature` unless that holds.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Action'
            examples:
              draw:
                value:
                  type: draw
              play:
                value:
                  type: play
                  card: 8C
                  suit: hearts
                  carte: true
                  ply: 0
              contreCarte:
                value:
                  type: contre_carte
                  target: 1
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Acted'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/advice:
    get:
      operationId: getAdvice
      tags:
      - games
      summary: Learn why each of a seat's cards cannot be played, and get a hint.
      description: The hint is what the `strong` bot would do, from the seat's own view.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: lang
        in: query
        required: false
        description: Overrides `Accept-Language`.
        schema:
          $ref: '#/components/schemas/Language'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Advice'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats:
    post:
      operationId: joinGame
      tags:
      - games
      summary: Take the first open seat that is not kept for somebody.
      description: 'An `Idempotency-Key` must be a random UUID: for 24 hours it recovers the token.'
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Joining'
            examples:
              join:
                value:
                  invite: the invite that creation gave
                  name: South
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TakenSeat'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/abort:
    post:
      operationId: abortGame
      tags:
      - games
      summary: End a game with no winner.
      description: For the host before the first ply, except in a match's later deal. At any time for an arbiter or the game's
        app.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Aborted'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats/{seat}/token:
    post:
      operationId: replaceToken
      tags:
      - games
      summary: Replace a seat's token.
      description: For that seat, an arbiter or the app that made the game. The old token and its streams stop working, in
        every deal of a match. It can be sent to any deal while the match goes on. If the `Idempotency-Key` is a random UUID,
        a repeat with the old token still gets the new one.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: path
        required: true
        description: A seat's number.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewToken'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats/{seat}/name:
    delete:
      operationId: eraseName
      tags:
      - games
      summary: Erase a seat's name, its `player`, and the notes on its disputes.
      description: For that seat, an arbiter or the app that made the game. It reaches that person's other deals of the match,
        and the rematches that the name passed to. The record still verifies.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: path
        required: true
        description: A seat's number.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/events:
    get:
      operationId: listEvents
      tags:
      - apps
      summary: Read every entry and dispute of an app's games, or wait for the next.
      description: A reader that follows `next` gets each event once, in order within a game, through any instance. Events
        are kept for 30 days, or until their game is purged. If any that follow a cursor are gone, it gets 410 `cursor_expired`.
        A webhook gets the same events, as the `data` of a signed POST.
      security:
      - bearer: []
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before, or `now` for only a cursor. By default, begin at the oldest event.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most events to give.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: wait
        in: query
        required: false
        description: Seconds to wait for an event.
        schema:
          type: number
          minimum: 0
          maximum: 60
          default: 0
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FeedPage'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '410':
          $ref: '#/components/responses/Gone'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/metadata:
    delete:
      operationId: eraseMetadata
      tags:
      - apps
      summary: Erase a game's metadata, as its app or an arbiter.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/disputes:
    post:
      operationId: openDispute
      tags:
      - disputes
      summary: Dispute an entry, or one of your refusals.
      description: The answer holds a signed finding, worked out by replay. Play goes on. An arbiter may open one about any
        entry, with no complaint from a player.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDispute'
            examples:
              entry:
                value:
                  seq: 0
                  note: The deal was rigged.
              refusal:
                value:
                  refusal: 1
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dispute'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
    get:
      operationId: listGameDisputes
      tags:
      - disputes
      summary: 'List a game''s disputes: a seat''s own, or for an arbiter or its app all.'
      description: Anyone gets those that have a remedy, without their notes. If there is none, it needs one of those credentials.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputeList'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/disputes/{dispute_id}:
    get:
      operationId: getDispute
      tags:
      - disputes
      summary: Read a dispute, as its opener, an arbiter or the game's app.
      description: Anyone may read one that has a remedy, without its notes.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: dispute_id
        in: path
        required: true
        description: The dispute's id, such as `0-1`.
        schema:
          type: string
      - name: signature
        in: query
        required: false
        description: 'That of its finding, in place of a credential: for an opener who no longer has the seat. The answer
          then has the ruling, but no finding and no notes.'
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dispute'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/disputes/{dispute_id}/ruling:
    post:
      operationId: closeDispute
      tags:
      - disputes
      summary: Close a dispute with a signed ruling, as an arbiter.
      description: The log does not change. A `remedy` changes a finished game's `result`, or in a match its `scores`, and
        the latest one stands. A `forfeit` is never taken back.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: dispute_id
        in: path
        required: true
        description: The dispute's id, such as `0-1`.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRuling'
            examples:
              rejected:
                value:
                  decision: rejected
                  note: The move was legal.
              void:
                value:
                  decision: upheld
                  remedy:
                    void: true
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dispute'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/disputes/{dispute_id}/note:
    delete:
      operationId: eraseDisputeNote
      tags:
      - disputes
      summary: Erase a dispute's note. An arbiter erases the ruling's note too.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: dispute_id
        in: path
        required: true
        description: The dispute's id, such as `0-1`.
        schema:
          type: string
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/disputes:
    get:
      operationId: listDisputes
      tags:
      - disputes
      summary: List the disputes of an app's own games, or of all that an arbiter's key is for.
      description: An app gets no notes, and while the game goes on no finding, which shows a hand.
      security:
      - bearer: []
      parameters:
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The size of a page.
        schema:
          type: integer
          minimum: 1
          maximum: 200
          default: 50
      - name: status
        in: query
        required: false
        description: '`open` by default.'
        schema:
          $ref: '#/components/schemas/DisputeStatus'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputePage'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/log:
    get:
      operationId: getLog
      tags:
      - log
      summary: Read the log, or wait for its next entry.
      description: A reader who is past the log's end, as after a restored backup, gets `Rewound-To`; see also `rewinds`.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: after
        in: query
        required: false
        description: Begin after this entry. By default, at entry 0.
        schema:
          type: integer
          minimum: -1
          maximum: 1000000
      - name: limit
        in: query
        required: false
        description: The most entries to give.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 1000
      - name: wait
        in: query
        required: false
        description: Seconds to wait for an entry.
        schema:
          type: number
          minimum: 0
          maximum: 60
          default: 0
      - name: rewinds
        in: query
        required: false
        description: If `after` is past the log's end, answer at once and do not wait.
        schema:
          type: boolean
          default: false
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Log'
          headers:
            Rewound-To:
              description: The log's last seq, if the reader is past it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/stream:
    get:
      operationId: streamLog
      tags:
      - log
      summary: Follow the log as Server-Sent Events.
      description: An unnamed event's `data` is an `Entry`, and its `id` the entry's seq. Named events come only on request.
        `Last-Event-ID` resumes, and wins over `after`. The stream closes after the entry that ends the game, and a reconnection
        then gets 204, which stops a browser. A reader who is past the log's end, as after a restored backup, gets `Rewound-To`;
        see also `rewinds`.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: after
        in: query
        required: false
        description: Begin after this entry. By default, at entry 0.
        schema:
          type: integer
          minimum: -1
          maximum: 1000000
      - name: ticket
        in: query
        required: false
        description: From `createStreamTicket`, for a client that cannot send a header.
        schema:
          type: string
      - name: rewinds
        in: query
        required: false
        description: 'For a client that cannot read `Rewound-To`: tell it the same in an event named `rewound`, whose `data`
          is `{"rewound_to": SEQ}`.'
        schema:
          type: boolean
          default: false
      - name: view
        in: query
        required: false
        description: Follow each batch of entries with an event named `view`, whose `data` is the reader's `Game`.
        schema:
          type: boolean
          default: false
      - name: Last-Event-ID
        in: header
        required: false
        description: The seq of the last entry received. Wins over `after`.
        schema:
          type: integer
          minimum: -1
          maximum: 1000000
      responses:
        '200':
          description: OK
          content:
            text/event-stream:
              schema:
                type: string
              example: 'id: 1

                data: {"body": {"format": 1, "key": "8d546f35165b871e", "game": "e6e7db028600e1c3d910c8ba", "at": "2026-12-25T08:55:53.235Z",
                "seq": 1, "prev": "cc6bfdb809af6a383595e4e9b22e0cc22bfa46b549a68a21262fec800e2cf78a", "actor": "player", "seat":
                0, "action": {"type": "draw"}, "events": [{"type": "drew", "seat": 0, "count": 1}]}, "hash": "370dbe06e438ddfc2984d94ddd9ad3c798c35273ba28d6845b13de5f813491d6",
                "signature": "a500c8efd02665664f62a0abc1ba68ac9b01363a1c977e5de0567b80eb094e4f1253d983ba7b1648b01f4c847a3716b426c3c394e9e488b9ecb674982ca6b804",
                "private": {"cards": ["QD"]}}


                '
          headers:
            Rewound-To:
              description: The log's last seq, if the reader is past it.
              schema:
                type: string
        '204':
          description: The game has ended, and no entry follows.
          headers:
            Rewound-To:
              description: The log's last seq, if the reader is past it.
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/stream-tickets:
    post:
      operationId: createStreamTicket
      tags:
      - log
      summary: Get a way into the stream for a browser's `EventSource`.
      description: The ticket opens the seat's stream for 60 seconds, and can do nothing else. The stream then sets a cookie,
        with which the browser reconnects by itself.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StreamTicket'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/states/{seq}:
    get:
      operationId: getState
      tags:
      - log
      summary: See the game as it was after an entry.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seq
        in: path
        required: true
        description: An entry's number.
        schema:
          type: integer
          minimum: 0
          maximum: 1000000
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Game'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/verdicts:
    post:
      operationId: judgeAction
      tags:
      - log
      summary: Judge an action at any position, without applying it.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Question'
            examples:
              atTheStart:
                value:
                  at: 0
                  action:
                    type: pass
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/refusals:
    get:
      operationId: listRefusals
      tags:
      - log
      summary: Read a seat's refusals.
      description: An arbiter who names no seat gets them all.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: query
        required: false
        description: Whose side to see. By default the token's own. Another needs an arbiter's key until the game has ended.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RefusalList'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/record:
    get:
      operationId: getRecord
      tags:
      - log
      summary: Download the file that `huit verify` checks.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GameRecord'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/keys:
    get:
      operationId: getKeys
      tags:
      - log
      summary: Get every public key that this server has signed with.
      security: []
      parameters: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublicKeys'
        '400':
          $ref: '#/components/responses/BadRequest'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/next:
    post:
      operationId: nextGame
      tags:
      - matches
      summary: Go on from a finished game to its rematch, or to its match's next deal.
      description: A game has one successor at most, whoever asks and however often. A seat's token takes the same seat there.
        The deal waits for every person, but in a timed match only until its `deadline`. The host's token gets the next one.
        An app's key seats everyone at once, with the public keys that they had. In an app's game, only the app may begin
        a rematch.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GoingOn'
            examples:
              plain:
                value: {}
              withEntropy:
                value:
                  entropy: 5f0c2a
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NextGame'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/match:
    get:
      operationId: getMatch
      tags:
      - matches
      summary: Get a match's score sheet, from any of its deals.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScoreSheet'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/match/record:
    get:
      operationId: getMatchRecord
      tags:
      - matches
      summary: Download the records of all of a match's deals, as one file for `huit verify`.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MatchRecord'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/rulesets:
    get:
      operationId: listRulesets
      tags:
      - rulesets
      summary: List the presets.
      security: []
      parameters:
      - name: lang
        in: query
        required: false
        description: Overrides `Accept-Language`.
        schema:
          $ref: '#/components/schemas/Language'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RulesetList'
        '400':
          $ref: '#/components/responses/BadRequest'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/rulesets/{name}:
    get:
      operationId: getRuleset
      tags:
      - rulesets
      summary: Read one preset.
      security: []
      parameters:
      - name: name
        in: path
        required: true
        description: A preset's name.
        schema:
          type: string
      - name: lang
        in: query
        required: false
        description: Overrides `Accept-Language`.
        schema:
          $ref: '#/components/schemas/Language'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ruleset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '404':
          $ref: '#/components/responses/NotFound'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/rules:
    get:
      operationId: getGameRules
      tags:
      - rulesets
      summary: Read the rules that a game was created with.
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: lang
        in: query
        required: false
        description: Overrides `Accept-Language`.
        schema:
          $ref: '#/components/schemas/Language'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ruleset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/rules/preview:
    post:
      operationId: previewRules
      tags:
      - rulesets
      summary: Check house rules, and read them in words.
      description: The body is the `rules` of `createGame`. Nothing is stored. Options that conflict get 422, and `errors`
        names them.
      security: []
      parameters:
      - name: lang
        in: query
        required: false
        description: Overrides `Accept-Language`.
        schema:
          $ref: '#/components/schemas/Language'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Rules'
              description: A preset (`base` by default). Any option given beside it replaces that option whole.
            examples:
              houseRules:
                value:
                  preset: base
                  hand_size: 5
                  several: true
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ruleset'
        '400':
          $ref: '#/components/responses/BadRequest'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /healthz:
    get:
      operationId: getHealth
      tags:
      - service
      summary: Say that the process is alive, whatever the database does.
      security: []
      parameters: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '400':
          $ref: '#/components/responses/BadRequest'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /readyz:
    get:
      operationId: getReadiness
      tags:
      - service
      summary: 'Say that the instance can serve: 503 while its database is out of reach.'
      security: []
      parameters: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '400':
          $ref: '#/components/responses/BadRequest'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /metrics:
    get:
      operationId: getMetrics
      tags:
      - service
      summary: Give Prometheus metrics, summed over the instance's workers.
      description: From another machine it needs a monitor's key.
      parameters: []
      responses:
        '200':
          description: OK
          content:
            text/plain:
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats/{seat}:
    delete:
      operationId: openSeat
      tags:
      - tables
      summary: Leave a seat, or remove its player, before the deal.
      description: For that seat, the host, an arbiter or the app that made the game. The seat is open again, and its token,
        name and entropy go. A match allows it only before its first deal.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: path
        required: true
        description: A seat's number.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changed'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/start:
    post:
      operationId: startGame
      tags:
      - tables
      summary: Deal without waiting for the open seats.
      description: For the host, an arbiter or the app that made the game. The open seats become vacant, or go to a bot. In
        a rematch, a seat that is back may send it too, once the others have had a turn's time, or a minute with no clock.
        In a match's later deal it deals everyone in, unless an official gives `fill`. The host may not send it there. A seat
        that is back may, if there is no clock.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Starting'
            examples:
              short:
                value: {}
              withBots:
                value:
                  fill: strong
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changed'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats/{seat}/substitute:
    post:
      operationId: substitute
      tags:
      - tables
      summary: Give a seat's hand to a bot or to another person.
      description: For that seat, an arbiter or the app that made the game, in play or between a match's deals. The old token
        and its streams stop working. If the `Idempotency-Key` is a random UUID, a repeat with the old token still gets the
        new one.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: path
        required: true
        description: A seat's number.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Substitution'
            examples:
              bot:
                value:
                  bot: strong
              person:
                value:
                  name: East
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HandedOver'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/seats/{seat}/forfeit:
    post:
      operationId: forfeit
      tags:
      - tables
      summary: Give up a match, or put a seat out of it.
      description: For that seat, an arbiter or the app that made the game, from the first deal on. The seat resigns the deal
        under way, is dealt in no more, and cannot win the match. Between deals, the entry and the answer's `game` are the
        next deal's. In a game that is in no match, it is a resignation.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: seat
        in: path
        required: true
        description: A seat's number.
        schema:
          type: integer
          minimum: 0
          maximum: 9
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Forfeiting'
            examples:
              plain:
                value: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changed'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
  /v1/games/{game_id}/clock:
    post:
      operationId: setClock
      tags:
      - tables
      summary: Set or stop the clock during play.
      description: For an arbiter or the app that made the game. The seat on turn gets a whole turn, and past timeouts are
        forgiven.
      security:
      - bearer: []
      parameters:
      - name: game_id
        in: path
        required: true
        description: The game's id.
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        required: false
        description: A fresh random UUID for each request, kept for its retries. With a token or an API key, any ASCII text
          will do.
        schema:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[ -~]+$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClockSetting'
            examples:
              tenMinutes:
                value:
                  turn_seconds: 600
              stop:
                value:
                  turn_seconds: null
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changed'
          headers:
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/RequestTimeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/ContentTooLarge'
        '414':
          $ref: '#/components/responses/UriTooLong'
        '417':
          $ref: '#/components/responses/ExpectationFailed'
        '422':
          $ref: '#/components/responses/UnprocessableContent'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '431':
          $ref: '#/components/responses/RequestHeaderFieldsTooLarge'
        '500':
          $ref: '#/components/responses/InternalServerError'
        '501':
          $ref: '#/components/responses/NotImplemented'
        '503':
          $ref: '#/components/responses/ServiceUnavailable'
openapi: 3.1.0
components:
  schemas:
    Abort:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: abort
      required:
      - type
    Aborted:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        game:
          $ref: '#/components/schemas/Game'
      required:
      - entries
      - game
    About:
      type: object
      properties:
        seq:
          type: integer
          minimum: 0
          maximum: 1000000
          description: An entry.
        refusal:
          type: integer
          minimum: 1
          maximum: 1000000
          description: The `n` of one of the seat's own refusals.
      description: What is disputed.
    Absent:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: absent
      required:
      - seat
      - type
      description: It is dealt in, though its player is not back.
    Acted:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        game:
          $ref: '#/components/schemas/SeatGame'
      required:
      - entries
      - game
      description: The seat's view after its action and any bots' moves.
    Action:
      description: What a seat can do. Its token says which seat.
      oneOf:
      - $ref: '#/components/schemas/Play'
      - $ref: '#/components/schemas/Draw'
      - $ref: '#/components/schemas/Pass'
      - $ref: '#/components/schemas/Carte'
      - $ref: '#/components/schemas/ContreCarte'
      - $ref: '#/components/schemas/Resign'
      discriminator:
        propertyName: type
        mapping:
          play: '#/components/schemas/Play'
          draw: '#/components/schemas/Draw'
          pass: '#/components/schemas/Pass'
          carte: '#/components/schemas/Carte'
          contre_carte: '#/components/schemas/ContreCarte'
          resign: '#/components/schemas/Resign'
    Actor:
      type: string
      enum:
      - player
      - bot
      - clock
      - host
      - arbiter
    Advice:
      type: object
      properties:
        unplayable:
          type: array
          items:
            $ref: '#/components/schemas/UnplayableCard'
          description: Each card of the hand that cannot be played now, once.
        hint:
          anyOf:
          - $ref: '#/components/schemas/Action'
          - type: 'null'
          description: What the `strong` bot would do. Null out of turn.
      required:
      - hint
      - unplayable
      description: What a user interface may tell its player.
    AfterDrawOption:
      type: string
      enum:
      - any
      - drawn
      - none
    AfterPenaltyOption:
      type: string
      enum:
      - play
      - lose_turn
    AwaitedEvent:
      type: object
      properties:
        id:
          type: string
          description: Unique, and the same each time that the event is given.
        game:
          type: string
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: The game's.
        type:
          type: string
          const: awaited
        entry:
          $ref: '#/components/schemas/Entry'
          description: The same as that of the event before.
        turn:
          $ref: '#/components/schemas/PlayerOnTurn'
      required:
      - entry
      - game
      - id
      - metadata
      - turn
      - type
      description: A match waits for one more person than the one whom the event before names.
    Bot:
      type: string
      enum:
      - random
      - strong
    BotSeated:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: bot_seated
        bot:
          type: string
      required:
      - bot
      - seat
      - type
    Card:
      type: string
      description: Rank then suit letter, or JK.
      pattern: ^((2|3|4|5|6|7|8|9|10|J|Q|K|A)[CDHS]|JK)$
      examples:
      - 8H
      - 10S
      - JK
    Carte:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: carte
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - type
      description: Say Carte on one card, in or out of turn.
    CarteOption:
      type: string
      enum:
      - until_caught
      - until_next_move
      - 'off'
    Caught:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: caught
        by:
          type: integer
          minimum: 0
          description: The seat that called Contre-carte.
      required:
      - by
      - seat
      - type
    Changed:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        game:
          $ref: '#/components/schemas/Game'
      required:
      - entries
      - game
      description: The spectator's view after the change, and after any bots' moves.
    ClockSet:
      type: object
      properties:
        type:
          type: string
          const: clock_set
        turn_seconds:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: Null if the clock was stopped.
      required:
      - turn_seconds
      - type
    ClockSetting:
      type: object
      properties:
        turn_seconds:
          anyOf:
          - type: integer
            minimum: 1
            maximum: 2592000
          - type: 'null'
          description: The time for a turn. Null stops the clock.
      required:
      - turn_seconds
      additionalProperties: false
    ContreCarte:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: contre_carte
        target:
          type: integer
          minimum: 0
          maximum: 999
          description: The seat that holds one card and has not said Carte.
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - target
      - type
      description: Catch a seat that has not said Carte, in or out of turn.
    Create:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: create
        engine:
          type: integer
          minimum: 0
        preset:
          type: string
        rules:
          $ref: '#/components/schemas/Options'
        dealer:
          type: integer
          minimum: 0
        seats:
          type: array
          items:
            $ref: '#/components/schemas/SeatKind'
            description: How the seat was created, or last changed hands.
        turn_seconds:
          type: integer
          minimum: 0
        sandbox:
          type: boolean
        match:
          $ref: '#/components/schemas/MatchGoal'
        previous:
          $ref: '#/components/schemas/PreviousGame'
        so_far:
          $ref: '#/components/schemas/MatchSoFar'
        vacant:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats that were left vacant in an earlier game.
        knocked_out:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats that are out of the match.
        forfeited:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats that have forfeited the match.
        public_keys:
          type: array
          items:
            anyOf:
            - type: string
              pattern: ^[0-9a-fA-F]{64}$
            - type: 'null'
          description: By seat, if some seat signs its moves.
      required:
      - dealer
      - engine
      - preset
      - rules
      - seats
      - type
      description: 'Entry 0: the terms of the game.'
    CreatedGame:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        game:
          $ref: '#/components/schemas/Game'
        tokens:
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
          description: By seat. Null for an open seat, a bot, or a token beyond recovery.
        host_token:
          anyOf:
          - type: string
          - type: 'null'
          description: Shows no hand. It may open a seat, start the game, and abort it before the first ply. In a match's
            later deal it may do none of those.
        invite:
          anyOf:
          - type: string
          - type: 'null'
          description: Null if no seat is open.
      required:
      - entries
      - game
      - host_token
      - invite
      - tokens
      description: The spectator's view, and the credentials to hand out.
    Credential:
      type: string
      enum:
      - seat_token
      - invite
      - host_token
      - app_key
      - arbiter_key
      - none
    DealScore:
      type: object
      properties:
        game:
          type: string
        points:
          anyOf:
          - type: array
            items:
              type: integer
              minimum: 0
          - type: 'null'
          description: By seat, as played. Null unless it has finished and counts points.
        scores:
          anyOf:
          - type: array
            items:
              type: integer
              minimum: 0
          - type: 'null'
          description: By seat, what it added to `totals`. Null until the deal has ended.
        result:
          anyOf:
          - $ref: '#/components/schemas/GameResult'
          - type: 'null'
          description: Null until the deal has ended.
      required:
      - game
      - points
      - result
      - scores
    Dealt:
      type: object
      properties:
        type:
          type: string
          const: dealt
        counts:
          type: array
          items:
            type: integer
            minimum: 0
          description: Cards in each hand.
        top_card:
          $ref: '#/components/schemas/Card'
        suit:
          anyOf:
          - $ref: '#/components/schemas/Suit'
          - type: 'null'
          description: Null if the starter leaves the play open.
        direction:
          $ref: '#/components/schemas/Direction'
        stock:
          type: integer
          minimum: 0
        discard:
          type: integer
          minimum: 0
        buried:
          type: integer
          minimum: 0
          description: Cards that could not start the discard, and went under the stock.
      required:
      - buried
      - counts
      - direction
      - discard
      - stock
      - suit
      - top_card
      - type
    Decision:
      type: string
      enum:
      - upheld
      - rejected
    Deed:
      type: object
      properties:
        actor:
          $ref: '#/components/schemas/Actor'
        seat:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        at:
          $ref: '#/components/schemas/Instant'
        credential:
          $ref: '#/components/schemas/Credential'
        generation:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: 'For a seat''s token: how often it had been replaced.'
        signed_by:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: The player's own key, if it signed the action.
        proof:
          $ref: '#/components/schemas/Proof'
          description: With `signed_by`.
      required:
      - actor
      - at
      - credential
      - generation
      - seat
      description: Who acted, when, and with which credential.
    Difference:
      type: object
      properties:
        section:
          type: string
          description: 'The section that refusals cite: I, II.A, II.B, II.C, II.D or III.'
        title:
          type: string
        text:
          type: string
          description: The sentences of these rules that the preset's lack.
        instead_of:
          type: string
          description: The preset's sentences that do not hold here.
      required:
      - instead_of
      - section
      - text
      - title
      description: Either text may be empty.
    Direction:
      type: string
      enum:
      - clockwise
      - counterclockwise
    Dispute:
      type: object
      properties:
        id:
          type: string
          description: Its opener's seat, or `a` for an arbiter, and then its number.
        game:
          type: string
        seat:
          type: integer
          minimum: 0
          description: As in its finding.
        status:
          $ref: '#/components/schemas/DisputeStatus'
        opened_at:
          $ref: '#/components/schemas/Instant'
        note:
          anyOf:
          - type: string
          - type: 'null'
        finding:
          anyOf:
          - $ref: '#/components/schemas/Finding'
          - type: 'null'
          description: Null for an app while the game goes on, and with `signature`.
        ruling:
          anyOf:
          - $ref: '#/components/schemas/Ruling'
          - type: 'null'
        ruling_note:
          anyOf:
          - type: string
          - type: 'null'
        opener:
          type: string
          description: 'In an arbiter''s lists, until the ruling: the name of the player who opened it.'
      required:
      - finding
      - game
      - id
      - note
      - opened_at
      - ruling
      - ruling_note
      - seat
      - status
    DisputeClosed:
      type: object
      properties:
        id:
          type: string
          description: Unique, and the same each time that the event is given.
        game:
          type: string
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: The game's.
        type:
          type: string
          const: dispute_closed
        dispute:
          type: string
          description: Its id.
        result:
          anyOf:
          - $ref: '#/components/schemas/GameResult'
          - type: 'null'
          description: The game's, with this ruling. Null if the game had not ended.
      required:
      - dispute
      - game
      - id
      - metadata
      - result
      - type
    DisputeList:
      type: object
      properties:
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          description: Oldest first.
      required:
      - disputes
    DisputeOpened:
      type: object
      properties:
        id:
          type: string
          description: Unique, and the same each time that the event is given.
        game:
          type: string
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: The game's.
        type:
          type: string
          const: dispute_opened
        dispute:
          type: string
          description: Its id.
      required:
      - dispute
      - game
      - id
      - metadata
      - type
    DisputePage:
      type: object
      properties:
        has_more:
          type: boolean
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Give it as `after` for the next page.
        unreadable:
          type: array
          items:
            type: string
          description: The game of each item that is damaged in the store, and left out.
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          description: Oldest first.
      required:
      - disputes
      - has_more
      - next
    DisputeStatus:
      type: string
      enum:
      - open
      - closed
    Draw:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: draw
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - type
      description: Draw a card, or the whole of a pending penalty.
    DrawReason:
      type: string
      enum:
      - penalty
      - contre_carte
      - last_card
    Drew:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: drew
        count:
          type: integer
          minimum: 0
        reason:
          $ref: '#/components/schemas/DrawReason'
          description: Absent for a plain draw.
      required:
      - count
      - seat
      - type
    Effect:
      type: object
      properties:
        wild:
          type: boolean
        draw:
          type: integer
          minimum: 1
          maximum: 20
        skip:
          type: boolean
        reverse:
          type: boolean
        replay:
          type: boolean
        stack_with:
          type: array
          items:
            type: string
        cancel_with:
          type: array
          items:
            type: string
        last:
          $ref: '#/components/schemas/LastOption'
        adds:
          type: boolean
          description: By default true, and left out of answers while it is.
        several:
          $ref: '#/components/schemas/SeveralOption'
        names_suit:
          type: boolean
          description: By default true, and left out of answers while it is.
      additionalProperties: false
    EffectsByCard:
      type: object
      description: By rank, exact card (which wins over its rank) or JK.
      additionalProperties:
        $ref: '#/components/schemas/Effect'
    EndReason:
      type: string
      enum:
      - out
      - blocked
      - ply_limit
      - last_player
      - aborted
    Ended:
      type: object
      properties:
        type:
          type: string
          const: ended
        reason:
          $ref: '#/components/schemas/EndReason'
        winners:
          type: array
          items:
            type: integer
            minimum: 0
        points:
          type: array
          items:
            type: integer
            minimum: 0
          description: Each seat's score, if the rules count points.
        held:
          type: array
          items:
            type: integer
            minimum: 0
          description: 'In a match that has a fine: the points in each hand at the end, or when it was resigned with any penalty.'
      required:
      - reason
      - type
      - winners
    Entry:
      type: object
      properties:
        hash:
          type: string
          description: SHA-256 of the body in RFC 8785 form.
        signature:
          type: string
          description: Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.
        body:
          $ref: '#/components/schemas/EntryBody'
        private:
          $ref: '#/components/schemas/Private'
          description: Outside the hash.
      required:
      - body
      - hash
      - signature
      description: 'One accepted action. Keep those that you are given: they are your receipts.'
      examples:
      - body:
          format: 1
          key: 8d546f35165b871e
          game: e6e7db028600e1c3d910c8ba
          at: '2026-12-25T08:55:53.235Z'
          seq: 1
          prev: cc6bfdb809af6a383595e4e9b22e0cc22bfa46b549a68a21262fec800e2cf78a
          actor: player
          seat: 0
          action:
            type: draw
          events:
          - type: drew
            seat: 0
            count: 1
        hash: 370dbe06e438ddfc2984d94ddd9ad3c798c35273ba28d6845b13de5f813491d6
        signature: a500c8efd02665664f62a0abc1ba68ac9b01363a1c977e5de0567b80eb094e4f1253d983ba7b1648b01f4c847a3716b426c3c394e9e488b9ecb674982ca6b804
        private:
          cards:
          - QD
    EntryBody:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        key:
          type: string
          description: The signing key's id.
        game:
          type: string
        at:
          $ref: '#/components/schemas/Instant'
        seq:
          type: integer
          minimum: 0
        prev:
          anyOf:
          - type: string
          - type: 'null'
          description: The hash of the entry before.
        actor:
          $ref: '#/components/schemas/Actor'
        seat:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        action:
          $ref: '#/components/schemas/LoggedAction'
        events:
          type: array
          items:
            $ref: '#/components/schemas/Event'
        commitment:
          type: string
          description: 'In entry 0: the hash of the secret.'
        secret:
          $ref: '#/components/schemas/Secret'
          description: In the entry that ends the game.
        proof:
          $ref: '#/components/schemas/Proof'
          description: If the seat signs its moves.
      required:
      - action
      - actor
      - at
      - events
      - format
      - game
      - key
      - prev
      - seat
      - seq
    EntryEvent:
      type: object
      properties:
        id:
          type: string
          description: Unique, and the same each time that the event is given.
        game:
          type: string
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: The game's.
        type:
          type: string
          const: entry
        entry:
          $ref: '#/components/schemas/Entry'
        turn:
          anyOf:
          - $ref: '#/components/schemas/PlayerOnTurn'
          - type: 'null'
          description: Null unless the entry begins a person's turn, or a wait for them.
        match:
          $ref: '#/components/schemas/MatchNews'
          description: With the entry that ends a deal of a match.
      required:
      - entry
      - game
      - id
      - metadata
      - turn
      - type
      description: An entry, as a spectator sees it.
    Event:
      description: A public fact.
      oneOf:
      - $ref: '#/components/schemas/Joined'
      - $ref: '#/components/schemas/Dealt'
      - $ref: '#/components/schemas/TurnBegan'
      - $ref: '#/components/schemas/Played'
      - $ref: '#/components/schemas/Drew'
      - $ref: '#/components/schemas/Passed'
      - $ref: '#/components/schemas/Reshuffled'
      - $ref: '#/components/schemas/Reversed'
      - $ref: '#/components/schemas/Skipped'
      - $ref: '#/components/schemas/PenaltyPending'
      - $ref: '#/components/schemas/PenaltyCancelled'
      - $ref: '#/components/schemas/SaidCarte'
      - $ref: '#/components/schemas/Caught'
      - $ref: '#/components/schemas/Resigned'
      - $ref: '#/components/schemas/TokenReplaced'
      - $ref: '#/components/schemas/Ended'
      - $ref: '#/components/schemas/Left'
      - $ref: '#/components/schemas/Vacated'
      - $ref: '#/components/schemas/BotSeated'
      - $ref: '#/components/schemas/Substituted'
      - $ref: '#/components/schemas/ClockSet'
      - $ref: '#/components/schemas/Absent'
      - $ref: '#/components/schemas/Forfeited'
      - $ref: '#/components/schemas/Untimed'
      - $ref: '#/components/schemas/Summoned'
      - $ref: '#/components/schemas/SkipPending'
      - $ref: '#/components/schemas/SkipCancelled'
      discriminator:
        propertyName: type
        mapping:
          joined: '#/components/schemas/Joined'
          dealt: '#/components/schemas/Dealt'
          turn_began: '#/components/schemas/TurnBegan'
          played: '#/components/schemas/Played'
          drew: '#/components/schemas/Drew'
          passed: '#/components/schemas/Passed'
          reshuffled: '#/components/schemas/Reshuffled'
          reversed: '#/components/schemas/Reversed'
          skipped: '#/components/schemas/Skipped'
          penalty_pending: '#/components/schemas/PenaltyPending'
          penalty_cancelled: '#/components/schemas/PenaltyCancelled'
          said_carte: '#/components/schemas/SaidCarte'
          caught: '#/components/schemas/Caught'
          resigned: '#/components/schemas/Resigned'
          token_replaced: '#/components/schemas/TokenReplaced'
          ended: '#/components/schemas/Ended'
          left: '#/components/schemas/Left'
          vacated: '#/components/schemas/Vacated'
          bot_seated: '#/components/schemas/BotSeated'
          substituted: '#/components/schemas/Substituted'
          clock_set: '#/components/schemas/ClockSet'
          absent: '#/components/schemas/Absent'
          forfeited: '#/components/schemas/Forfeited'
          untimed: '#/components/schemas/Untimed'
          summoned: '#/components/schemas/Summoned'
          skip_pending: '#/components/schemas/SkipPending'
          skip_cancelled: '#/components/schemas/SkipCancelled'
    FeedEvent:
      description: Something that happened in an app's game.
      oneOf:
      - $ref: '#/components/schemas/EntryEvent'
      - $ref: '#/components/schemas/DisputeOpened'
      - $ref: '#/components/schemas/DisputeClosed'
      - $ref: '#/components/schemas/AwaitedEvent'
      discriminator:
        propertyName: type
        mapping:
          entry: '#/components/schemas/EntryEvent'
          dispute_opened: '#/components/schemas/DisputeOpened'
          dispute_closed: '#/components/schemas/DisputeClosed'
          awaited: '#/components/schemas/AwaitedEvent'
    FeedPage:
      type: object
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/FeedEvent'
          description: In order within each game.
        cursors:
          type: array
          items:
            type: string
          description: For each event, the cursor after it. Absent if there is none.
        next:
          type: string
          description: Give it as `after`, even if the page is empty.
        has_more:
          type: boolean
          description: More events are waiting already.
        unreadable:
          type: array
          items:
            type: string
          description: Games that are damaged in the store, whose events are left out.
      required:
      - events
      - has_more
      - next
    FieldError:
      type: object
      properties:
        field:
          type: string
          description: A dotted path.
        detail:
          type: string
      required:
      - detail
      - field
    Finding:
      type: object
      properties:
        hash:
          type: string
          description: SHA-256 of the body in RFC 8785 form.
        signature:
          type: string
          description: Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.
        body:
          $ref: '#/components/schemas/FindingBody'
      required:
      - body
      - hash
      - signature
      description: What a replay shows about the disputed entry or refusal.
    FindingBody:
      type: object
      properties:
        legal:
          type: boolean
        code:
          anyOf:
          - $ref: '#/components/schemas/RefusalCode'
          - type: 'null'
        rule:
          type: string
          description: The section of the rules.
        format:
          type: integer
          minimum: 0
        key:
          type: string
          description: The signing key's id.
        game:
          type: string
        at:
          $ref: '#/components/schemas/Instant'
        dispute:
          type: string
        seat:
          type: integer
          minimum: 0
          description: The seat that opened the dispute. If an arbiter did, the entry's seat, or else 0.
        arbiter:
          type: string
          description: The id of the key of the arbiter who opened it, if one did.
        seq:
          type: integer
          minimum: 0
          description: The last entry that was replayed.
        about:
          $ref: '#/components/schemas/About'
        subject:
          type: string
          description: The hash of the entry or refusal.
        acted:
          $ref: '#/components/schemas/Deed'
        action:
          $ref: '#/components/schemas/LoggedAction'
        before:
          anyOf:
          - $ref: '#/components/schemas/UnnamedGame'
          - type: 'null'
          description: That seat's view just before the action. Null for entry 0.
        hands:
          anyOf:
          - type: array
            items:
              type: array
              items:
                $ref: '#/components/schemas/Card'
          - type: 'null'
          description: Every hand just before the action, once the game has ended.
      required:
      - about
      - acted
      - action
      - at
      - before
      - code
      - dispute
      - format
      - game
      - hands
      - key
      - legal
      - rule
      - seat
      - seq
      - subject
    Forfeit:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: forfeit
      required:
      - type
    Forfeited:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: forfeited
      required:
      - seat
      - type
    Forfeiting:
      type: object
      properties:
        proof:
          $ref: '#/components/schemas/Proof'
          description: From a seat that signs, for its own forfeit. It signs an action whose only field is its `type`.
      additionalProperties: false
    Game:
      type: object
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/Status'
        sandbox:
          type: boolean
          description: The cards were chosen by the game's creator.
        preset:
          type: string
        dealer:
          type: integer
          minimum: 0
        turn_seconds:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        deadline:
          anyOf:
          - $ref: '#/components/schemas/Instant'
          - type: 'null'
          description: When the clock ends this turn, or the wait between a match's deals.
        seq:
          type: integer
          minimum: 0
          description: The last log entry's number.
        ply:
          type: integer
          minimum: 0
          description: How many plays, draws and passes were accepted.
        turn:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: The seat on turn. Null unless the game is being played.
        direction:
          $ref: '#/components/schemas/Direction'
        top_card:
          anyOf:
          - $ref: '#/components/schemas/Card'
          - type: 'null'
          description: Null before the deal.
        suit:
          anyOf:
          - $ref: '#/components/schemas/Suit'
          - type: 'null'
          description: The suit to follow. Null before the deal, and while the play is open to any card.
        pending_draw:
          type: integer
          minimum: 0
          description: A penalty that the seat on turn must answer or draw.
        pending_skip:
          type: boolean
          description: The seat on turn must answer a skip, or pass.
        stock:
          type: integer
          minimum: 0
          description: How many cards are left to draw.
        discard:
          type: integer
          minimum: 0
          description: How many cards are face up.
        winners:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats, as it was played. Empty until the game has finished.
        points:
          anyOf:
          - type: array
            items:
              type: integer
              minimum: 0
          - type: 'null'
          description: Each seat's score in a finished game, if the rules count points.
        seats:
          type: array
          items:
            $ref: '#/components/schemas/Seat'
        bot_seconds:
          type: number
          minimum: 0
          maximum: 10
          description: How long a bot takes over each move.
        max_timeouts:
          type: integer
          minimum: 0
          description: A seat whose `timeouts` reach this is resigned.
        result:
          anyOf:
          - $ref: '#/components/schemas/GameResult'
          - type: 'null'
          description: Null until the game has ended.
        match:
          anyOf:
          - $ref: '#/components/schemas/MatchGoal'
          - type: 'null'
          description: Null unless the game is a deal of a match.
        created_at:
          $ref: '#/components/schemas/Instant'
        updated_at:
          $ref: '#/components/schemas/Instant'
          description: The time of the last entry.
        house_rules:
          type: boolean
          description: The options differ from those of the preset that it names.
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: In an app's game, for it and arbiters.
        moved:
          type: boolean
          description: Only in a game that has moved to another server. It stands here as it was.
        previous:
          anyOf:
          - type: string
          - type: 'null'
          description: The id of the game that this one follows.
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: The id of the game that follows this one, once somebody has asked for it.
        you:
          $ref: '#/components/schemas/You'
      required:
      - bot_seconds
      - created_at
      - deadline
      - dealer
      - direction
      - discard
      - house_rules
      - id
      - match
      - max_timeouts
      - next
      - pending_draw
      - pending_skip
      - ply
      - points
      - preset
      - previous
      - result
      - sandbox
      - seats
      - seq
      - status
      - stock
      - suit
      - top_card
      - turn
      - turn_seconds
      - updated_at
      - winners
      description: A game as one reader may see it. A spectator's view has no `you`.
      examples:
      - id: e6e7db028600e1c3d910c8ba
        status: playing
        sandbox: true
        preset: base
        dealer: 1
        turn_seconds: null
        max_timeouts: 3
        deadline: null
        seq: 0
        ply: 0
        seats:
        - seat: 0
          name: North
          cards: 3
          kind: named
          open: false
          vacant: false
          bot: null
          public_key: null
          said_carte: false
          resigned: false
          timeouts: 0
        - seat: 1
          name: South
          cards: 2
          kind: named
          open: false
          vacant: false
          bot: null
          public_key: null
          said_carte: false
          resigned: false
          timeouts: 0
        turn: 0
        direction: clockwise
        top_card: 5H
        suit: hearts
        pending_draw: 0
        pending_skip: false
        stock: 2
        discard: 1
        winners: []
        points: null
        bot_seconds: 0
        result: null
        match: null
        previous: null
        next: null
        created_at: '2026-12-25T08:55:53.201Z'
        updated_at: '2026-12-25T08:55:53.201Z'
        house_rules: false
    GamePage:
      type: object
      properties:
        has_more:
          type: boolean
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Give it as `after` for the next page.
        unreadable:
          type: array
          items:
            type: string
          description: The game of each item that is damaged in the store, and left out.
        games:
          type: array
          items:
            $ref: '#/components/schemas/Game'
          description: Newest first.
      required:
      - games
      - has_more
      - next
    GameRecord:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        game:
          type: string
        names:
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
          description: By seat. Only the seal vouches for them.
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/Refusal'
          description: Those that the caller may read.
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          description: Those that the caller may read, which include all that have a remedy.
        keys:
          $ref: '#/components/schemas/KeyTable'
        seal:
          $ref: '#/components/schemas/Seal'
      required:
      - disputes
      - entries
      - format
      - game
      - keys
      - names
      - refusals
      - seal
      description: The file that `huit verify` checks.
    GameResult:
      type: object
      properties:
        winners:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats. Empty if the game is void or was aborted.
        void:
          type: boolean
        ruled:
          type: boolean
          description: The game has a remedy.
      required:
      - ruled
      - void
      - winners
      description: 'What counts: the winners as played, unless an arbiter''s remedy says otherwise.'
    GoingOn:
      type: object
      properties:
        entropy:
          type: string
          pattern: ^[0-9a-fA-F]{1,64}$
          description: Mixed into the shuffle, so that the server cannot have chosen the deal.
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: Ed25519. With one, each of this person's actions needs a `proof`.
      additionalProperties: false
      description: Only with a seat's token. A seat that is to go on signing gives its key again.
    HandSizes:
      description: By default {}, and left out of answers while it is.
      type: object
      properties:
        '2':
          type: integer
          minimum: 1
          maximum: 13
        '3':
          type: integer
          minimum: 1
          maximum: 13
        '4':
          type: integer
          minimum: 1
          maximum: 13
        '5':
          type: integer
          minimum: 1
          maximum: 13
        '6':
          type: integer
          minimum: 1
          maximum: 13
        '7':
          type: integer
          minimum: 1
          maximum: 13
        '8':
          type: integer
          minimum: 1
          maximum: 13
        '9':
          type: integer
          minimum: 1
          maximum: 13
        '10':
          type: integer
          minimum: 1
          maximum: 13
      additionalProperties: false
    HandedOver:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        game:
          $ref: '#/components/schemas/Game'
        seat:
          type: integer
          minimum: 0
        token:
          anyOf:
          - type: string
          - type: 'null'
          description: For the person who takes over. Null for a bot, or if it is beyond recovery.
      required:
      - entries
      - game
      - seat
      - token
    Health:
      type: object
      properties:
        status:
          type: string
      required:
      - status
    Instant:
      type: string
      description: RFC 3339, in UTC.
      examples:
      - '2026-12-25T10:00:00.123Z'
    Join:
      type: object
      properties:
        type:
          type: string
          const: join
        entropy:
          type: string
        returning:
          type: boolean
          description: Its player had left this rematch.
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
      required:
      - type
    Joined:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: joined
      required:
      - seat
      - type
    Joining:
      type: object
      properties:
        player:
          type: string
          minLength: 1
          maxLength: 128
          description: 'With an app''s key: its own id for this person. Only the app and arbiters see it.'
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: Ed25519. With one, each of this person's actions needs a `proof`.
        invite:
          type: string
          description: From the answer to `createGame`.
        name:
          type: string
          minLength: 1
          maxLength: 64
          description: The player's name.
        entropy:
          type: string
          pattern: ^[0-9a-fA-F]{1,64}$
          description: Mixed into the shuffle, so that the server cannot have chosen the deal.
      required:
      - invite
      - name
      additionalProperties: false
    KeyTable:
      type: object
      description: Key id to Ed25519 public key, in hex.
      additionalProperties:
        type: string
    Language:
      type: string
      enum:
      - en
      - fr
    LastOption:
      type: string
      enum:
      - wins
      - forbidden
      - draws
    Leave:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: leave
      required:
      - type
    Left:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: left
      required:
      - seat
      - type
    Log:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
        has_more:
          type: boolean
      required:
      - entries
      - has_more
      description: A page of entries, in order.
    LoggedAction:
      description: An accepted action.
      oneOf:
      - $ref: '#/components/schemas/Play'
      - $ref: '#/components/schemas/Draw'
      - $ref: '#/components/schemas/Pass'
      - $ref: '#/components/schemas/Carte'
      - $ref: '#/components/schemas/ContreCarte'
      - $ref: '#/components/schemas/Resign'
      - $ref: '#/components/schemas/Create'
      - $ref: '#/components/schemas/Join'
      - $ref: '#/components/schemas/Abort'
      - $ref: '#/components/schemas/ReplaceToken'
      - $ref: '#/components/schemas/Leave'
      - $ref: '#/components/schemas/Start'
      - $ref: '#/components/schemas/SeatAll'
      - $ref: '#/components/schemas/Substitute'
      - $ref: '#/components/schemas/SetClock'
      - $ref: '#/components/schemas/Forfeit'
      - $ref: '#/components/schemas/Summon'
      discriminator:
        propertyName: type
        mapping:
          play: '#/components/schemas/Play'
          draw: '#/components/schemas/Draw'
          pass: '#/components/schemas/Pass'
          carte: '#/components/schemas/Carte'
          contre_carte: '#/components/schemas/ContreCarte'
          resign: '#/components/schemas/Resign'
          create: '#/components/schemas/Create'
          join: '#/components/schemas/Join'
          abort: '#/components/schemas/Abort'
          replace_token: '#/components/schemas/ReplaceToken'
          leave: '#/components/schemas/Leave'
          start: '#/components/schemas/Start'
          seat_all: '#/components/schemas/SeatAll'
          substitute: '#/components/schemas/Substitute'
          set_clock: '#/components/schemas/SetClock'
          forfeit: '#/components/schemas/Forfeit'
          summon: '#/components/schemas/Summon'
    LowestRankOption:
      type: string
      enum:
      - '2'
      - '6'
      - '7'
    MatchGoal:
      type: object
      properties:
        points:
          type: integer
          minimum: 1
          maximum: 100000
          description: It ends when a total reaches this.
        knockout:
          type: boolean
          description: 'With `points`: whoever reaches them is dealt in no more, until fewer than two are left.'
        deals:
          type: integer
          minimum: 1
          maximum: 200
          description: It ends after this many deals that count.
        wins:
          type: integer
          minimum: 1
          maximum: 200
          description: It ends when a seat has won this many deals.
        fine:
          type: integer
          minimum: 0
          maximum: 2000
          description: What resigning a deal costs beyond the hand. By default, twice the dearest card.
        scoring:
          $ref: '#/components/schemas/Scoring'
          description: By default each seat is charged its hand, and the lowest total wins. With `winner_collects`, a deal's
            winners add the others' charges, and the highest total wins.
      description: What a match is played to, which is one of `points`, `deals` and `wins`, and how it is scored.
    MatchNews:
      type: object
      properties:
        status:
          $ref: '#/components/schemas/MatchStatus'
        totals:
          type: array
          items:
            type: integer
            minimum: 0
        winners:
          type: array
          items:
            type: integer
            minimum: 0
      required:
      - status
      - totals
      - winners
      description: The score sheet's, as they stood when the deal ended.
    MatchPoints:
      type: object
      description: The `points` that a match would count.
      additionalProperties:
        type: integer
    MatchRecord:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        deals:
          type: array
          items:
            $ref: '#/components/schemas/GameRecord'
          description: In order.
        rematch:
          $ref: '#/components/schemas/Entry'
          description: Its entry 0, if only the rematch keeps this match from going on.
        seal:
          $ref: '#/components/schemas/Seal'
      required:
      - deals
      - format
      - seal
      description: The file that `huit verify` checks for a whole match.
    MatchSoFar:
      type: object
      properties:
        first:
          type: string
          description: The id of its first deal.
        deals:
          type: integer
          minimum: 0
        totals:
          type: array
          items:
            type: integer
            minimum: 0
        ended_at:
          $ref: '#/components/schemas/Instant'
          description: When the deal before ended.
        remedies:
          type: array
          items:
            type: integer
            minimum: 0
          description: How many each earlier deal had had when this one was made.
        timed_out:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats that the clock resigned in the deal before.
        adjourned:
          type: boolean
          description: The deal before ended while a seat was still untimed.
      required:
      - deals
      - first
      - totals
      description: The match before this deal.
    MatchStatus:
      type: string
      enum:
      - playing
      - finished
      - abandoned
    Metadata:
      type: object
      description: Strings by name. Names and values take 2,048 bytes of UTF-8 at most, in all.
      additionalProperties:
        type: string
      maxProperties: 20
    MustPlayAfterDrawOption:
      type: string
      enum:
      - drawn
      - any
      - 'no'
    NewDispute:
      type: object
      properties:
        seq:
          type: integer
          minimum: 0
          maximum: 1000000
          description: An entry.
        refusal:
          type: integer
          minimum: 1
          maximum: 1000000
          description: The `n` of one of the seat's own refusals.
        note:
          type: string
          minLength: 0
          maxLength: 1000
          description: Kept outside any hash, so that it can be erased.
      additionalProperties: false
      description: About `seq` or `refusal`.
    NewGame:
      type: object
      properties:
        seats:
          type: array
          items:
            $ref: '#/components/schemas/NewSeat'
          description: Clockwise. At least two, and one for a person.
          maxItems: 10
          minItems: 2
        rules:
          $ref: '#/components/schemas/Rules'
          description: A preset (`base` by default). Any option given beside it replaces that option whole.
        dealer:
          anyOf:
          - type: integer
            minimum: 0
            maximum: 9
          - type: string
            const: random
          description: By default the last seat, so that seat 0 begins.
        turn_seconds:
          type: integer
          minimum: 1
          maximum: 2592000
          description: The time for a turn. By default there is no clock.
        bot_seconds:
          type: number
          minimum: 0
          maximum: 10
          description: How long a bot takes over each move. By default, no time.
        match:
          $ref: '#/components/schemas/MatchGoal'
          description: Makes this game the first deal of a match.
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: With an app's key. Only the app and arbiters see it.
        deck:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: 'For a sandbox game: the whole pack, top card first.'
          maxItems: 162
        position:
          $ref: '#/components/schemas/Position'
          description: For a sandbox game, instead of `deck`.
      required:
      - seats
      additionalProperties: false
      description: Only `seats` is required.
    NewRuling:
      type: object
      properties:
        decision:
          $ref: '#/components/schemas/Decision'
          description: '`upheld` sides with whoever opened the dispute.'
        note:
          type: string
          minLength: 0
          maxLength: 1000
          description: Kept outside any hash, so that it can be erased.
        remedy:
          $ref: '#/components/schemas/Remedy'
          description: Only with `upheld`, once the game has finished.
      required:
      - decision
      additionalProperties: false
    NewSeat:
      type: object
      properties:
        player:
          type: string
          minLength: 1
          maxLength: 128
          description: 'With an app''s key: its own id for this person. Only the app and arbiters see it.'
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: Ed25519. With one, each of this person's actions needs a `proof`.
        name:
          type: string
          minLength: 1
          maxLength: 64
          description: The player's name. A bot may have one too.
        open:
          type: boolean
          description: Left for whoever holds the invite.
        bot:
          $ref: '#/components/schemas/Bot'
      additionalProperties: false
      description: A named seat, an open one, or a bot's.
    NewToken:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        seat:
          type: integer
          minimum: 0
        token:
          anyOf:
          - type: string
          - type: 'null'
          description: Null only in a repeat that comes after 24 hours, or after a replacement.
      required:
      - entries
      - seat
      - token
    NextGame:
      type: object
      properties:
        game:
          $ref: '#/components/schemas/Game'
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: For a seat, those that this request added. Otherwise, all so far.
        seat:
          type: integer
          minimum: 0
        token:
          anyOf:
          - type: string
          - type: 'null'
          description: Null only for a rematch, if it has been replaced there.
        tokens:
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
          description: By seat. The host gets none of them.
        host_token:
          type: string
        invite:
          anyOf:
          - type: string
          - type: 'null'
          description: For a rematch's seat that is opened again. Null after the deal.
      required:
      - entries
      - game
      description: 'A seat gets what a join gets: `seat`, `token` and its view. The host and the app get what a creation gets.'
    Options:
      type: object
      properties:
        packs:
          type: integer
          minimum: 1
          maximum: 3
        lowest_rank:
          $ref: '#/components/schemas/LowestRankOption'
        jokers:
          type: integer
          minimum: 0
          maximum: 6
        max_players:
          type: integer
          minimum: 2
          maximum: 10
        hand_size:
          type: integer
          minimum: 1
          maximum: 13
        effects:
          $ref: '#/components/schemas/EffectsByCard'
        after_penalty:
          $ref: '#/components/schemas/AfterPenaltyOption'
        reverse_with_two:
          $ref: '#/components/schemas/ReverseWithTwoOption'
        wild_on_wild:
          type: boolean
        max_draws:
          anyOf:
          - type: integer
            minimum: 1
            maximum: 200
          - type: 'null'
        voluntary_draw:
          type: boolean
        after_draw:
          $ref: '#/components/schemas/AfterDrawOption'
        must_play_after_draw:
          $ref: '#/components/schemas/MustPlayAfterDrawOption'
        starter:
          $ref: '#/components/schemas/StarterOption'
        reshuffle:
          type: boolean
        carte:
          $ref: '#/components/schemas/CarteOption'
        carte_penalty:
          type: integer
          minimum: 1
          maximum: 10
        points:
          anyOf:
          - $ref: '#/components/schemas/PointsByCard'
          - type: 'null'
        last_card_penalty:
          type: integer
          minimum: 1
          maximum: 10
          description: By default 1, and left out of answers while it is.
        several:
          type: boolean
          description: By default false, and left out of answers while it is.
        hand_size_with:
          $ref: '#/components/schemas/HandSizes'
      required:
      - packs
      - lowest_rank
      - jokers
      - max_players
      - hand_size
      - effects
      - after_penalty
      - reverse_with_two
      - wild_on_wild
      - max_draws
      - voluntary_draw
      - after_draw
      - must_play_after_draw
      - starter
      - reshuffle
      - carte
      - carte_penalty
      - points
      description: A whole ruleset.
    Paragraph:
      type: object
      properties:
        section:
          type: string
          description: 'The section that refusals cite: I, II.A, II.B, II.C, II.D or III.'
        title:
          type: string
        text:
          type: string
      required:
      - section
      - text
      - title
    PartHashes:
      type: object
      description: Each other member of the file, to the hash of its value.
      additionalProperties:
        type: string
    Pass:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: pass
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - type
      description: End the turn without playing, once drawing is over or a skip waits.
    Passed:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: passed
      required:
      - seat
      - type
    PenaltyCancelled:
      type: object
      properties:
        type:
          type: string
          const: penalty_cancelled
        count:
          type: integer
          minimum: 0
      required:
      - count
      - type
    PenaltyPending:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: penalty_pending
        count:
          type: integer
          minimum: 0
          description: The whole sum owed.
      required:
      - count
      - seat
      - type
    Play:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: play
        card:
          $ref: '#/components/schemas/Card'
        also:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: 'Where the rules have `several`: cards that follow `card`, in this order, so that the last is on top.'
          maxItems: 3
          minItems: 1
        suit:
          $ref: '#/components/schemas/Suit'
          description: The suit to follow, named with a wild card.
        carte:
          type: boolean
          description: Says Carte with a play that leaves one card.
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - card
      - type
      description: Play a card, or several of one rank.
    Played:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: played
        card:
          $ref: '#/components/schemas/Card'
        suit:
          anyOf:
          - $ref: '#/components/schemas/Suit'
          - type: 'null'
          description: The suit to follow from now on. Null if the card leaves the play open.
      required:
      - card
      - seat
      - suit
      - type
    PlayerOnTurn:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        player:
          anyOf:
          - type: string
          - type: 'null'
          description: Null if the app gave none, and once erased.
        deadline:
          anyOf:
          - $ref: '#/components/schemas/Instant'
          - type: 'null'
          description: When their time is up. Null if nothing limits it.
      required:
      - deadline
      - player
      - seat
    PointsByCard:
      type: object
      description: By rank, exact card (which wins over its rank) or JK.
      additionalProperties:
        type: integer
        minimum: 0
        maximum: 1000
    Position:
      type: object
      properties:
        hands:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/Card'
            maxItems: 162
          description: By seat.
          maxItems: 10
        discard:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: Top last.
          maxItems: 162
        stock:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: Top first. Empty by default.
          maxItems: 162
        turn:
          type: integer
          minimum: 0
          maximum: 9
          description: By default, the dealer's left.
        suit:
          $ref: '#/components/schemas/Suit'
          description: By default the top card's, or none if that card leaves the play open.
        direction:
          $ref: '#/components/schemas/Direction'
      required:
      - discard
      - hands
      description: Cards that it does not name are out of play, and the top card has no effect left to apply.
    PreviousGame:
      type: object
      properties:
        game:
          type: string
        hash:
          type: string
          description: Of its last entry.
      required:
      - game
      - hash
    Private:
      type: object
      properties:
        cards:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: The cards that this reader received in this entry.
      required:
      - cards
    Problem:
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
          minimum: 0
        code:
          $ref: '#/components/schemas/ProblemCode'
          description: 'Stable: branch on this.'
        detail:
          type: string
          description: The cause, in the `Language` that `Accept-Language` asks for, else in English.
        rule:
          type: string
          description: For a refusal, the section of the rules.
        receipt:
          $ref: '#/components/schemas/Refusal'
          description: For a refused action.
        errors:
          type: array
          items:
            $ref: '#/components/schemas/FieldError'
          description: For `invalid_request`.
      required:
      - code
      - detail
      - status
      - title
      - type
      description: RFC 9457.
    ProblemCode:
      type: string
      enum:
      - bad_json
      - bad_request
      - token_required
      - bad_token
      - forbidden
      - bad_invite
      - signature_required
      - bad_signature
      - not_found
      - game_not_found
      - method_not_allowed
      - request_timeout
      - game_not_started
      - game_over
      - seat_vacant
      - stale
      - seat_resigned
      - not_your_turn
      - card_not_in_hand
      - several_not_allowed
      - card_not_playable
      - suit_required
      - suit_not_allowed
      - carte_not_allowed
      - turn_skipped
      - already_drew
      - must_play
      - nothing_to_draw
      - must_draw_first
      - contre_carte_unfounded
      - game_full
      - game_started
      - game_not_over
      - game_aborted
      - game_moved
      - too_few_players
      - cannot_deal
      - match_too_long
      - seat_not_taken
      - seat_left
      - seat_has_no_token
      - too_many_replacements
      - too_many_disputes
      - dispute_closed
      - already_seated
      - cursor_expired
      - too_large
      - url_too_long
      - range_not_satisfiable
      - expectation_failed
      - invalid_request
      - idempotency_key_reused
      - rate_limited
      - too_many_streams
      - headers_too_large
      - internal_error
      - not_implemented
      - unavailable
    Proof:
      type: object
      properties:
        seen:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The last entry that the player has seen.
        signature:
          type: string
          pattern: ^[0-9a-fA-F]{128}$
          description: Ed25519 over `huit/move/HASH`. HASH is the SHA-256, in hex, of the RFC 8785 form of an object with
            `game` (its id), `seat`, `seen` (that entry's hash) and `action` (as the log spells it, so without `ply`).
      required:
      - seen
      - signature
      description: A player's own signature of an action, and of the log up to an entry.
    PublicKeys:
      type: object
      properties:
        keys:
          $ref: '#/components/schemas/KeyTable'
      required:
      - keys
    Question:
      type: object
      properties:
        action:
          $ref: '#/components/schemas/Action'
        at:
          type: integer
          minimum: 0
          maximum: 1000000
          description: Judge the position after this entry. By default, the present one.
        seat:
          type: integer
          minimum: 0
          maximum: 9
          description: By default, the token's own.
      required:
      - action
      additionalProperties: false
      description: An action to judge.
    Refusal:
      type: object
      properties:
        hash:
          type: string
          description: SHA-256 of the body in RFC 8785 form.
        signature:
          type: string
          description: Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.
        body:
          $ref: '#/components/schemas/RefusalBody'
      required:
      - body
      - hash
      - signature
      description: The signed receipt for a refused action.
      examples:
      - body:
          format: 1
          key: 8d546f35165b871e
          game: e6e7db028600e1c3d910c8ba
          at: '2026-12-25T08:55:53.220Z'
          seat: 0
          n: 1
          seq: 0
          entry: cc6bfdb809af6a383595e4e9b22e0cc22bfa46b549a68a21262fec800e2cf78a
          action:
            type: play
            card: KS
          code: card_not_playable
        hash: c9b3f8e8a6d782405d9e328377f30e05350d61606695fee0958d0089a3b92d0f
        signature: 04161c5a61bf73d2c6e0aa2b480ae9b7e0ca8e17504e5d3d2cd9937f4917c9f031882ff1d48df374d7c6a020e4c5d68146102f97fa15ffd16e309dbe20aa4b01
    RefusalBody:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        key:
          type: string
          description: The signing key's id.
        game:
          type: string
        at:
          $ref: '#/components/schemas/Instant'
        seat:
          type: integer
          minimum: 0
        n:
          type: integer
          minimum: 0
          description: Counts this seat's refusals, from 1.
        seq:
          type: integer
          minimum: 0
          description: The entry after which it was judged.
        entry:
          type: string
          description: That entry's hash.
        action:
          $ref: '#/components/schemas/Action'
        code:
          $ref: '#/components/schemas/RefusalCode'
        proof:
          $ref: '#/components/schemas/Proof'
          description: If the seat signs its moves.
      required:
      - action
      - at
      - code
      - entry
      - format
      - game
      - key
      - n
      - seat
      - seq
    RefusalCode:
      type: string
      enum:
      - game_not_started
      - game_over
      - seat_vacant
      - stale
      - seat_resigned
      - not_your_turn
      - card_not_in_hand
      - several_not_allowed
      - card_not_playable
      - suit_required
      - suit_not_allowed
      - carte_not_allowed
      - turn_skipped
      - already_drew
      - must_play
      - nothing_to_draw
      - must_draw_first
      - contre_carte_unfounded
    RefusalCount:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        count:
          type: integer
          minimum: 0
          description: Including those past 200, which are not stored.
      required:
      - count
      - seat
    RefusalList:
      type: object
      properties:
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/Refusal'
        counts:
          type: array
          items:
            $ref: '#/components/schemas/RefusalCount'
      required:
      - counts
      - refusals
    Remedy:
      type: object
      properties:
        void:
          type: boolean
          description: 'True: the game counts for nothing.'
        winners:
          type: array
          items:
            type: integer
            minimum: 0
            maximum: 9
          description: The seats that win in place of those that did.
          maxItems: 10
        points:
          type: array
          items:
            type: integer
            minimum: 0
            maximum: 1000000
          description: 'In a match: the deal''s `scores`, one for each seat.'
          maxItems: 10
        forfeit:
          type: array
          items:
            type: integer
            minimum: 0
            maximum: 9
          description: 'In a match: the seats that are put out of it, for good.'
          maxItems: 10
      description: What an arbiter makes of a finished game. Exactly one of these is given.
    ReplaceToken:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: replace_token
      required:
      - type
    Reshuffled:
      type: object
      properties:
        type:
          type: string
          const: reshuffled
        count:
          type: integer
          minimum: 0
          description: Cards in the new stock.
      required:
      - count
      - type
    Resign:
      type: object
      properties:
        ply:
          type: integer
          minimum: 0
          maximum: 1000000
          description: If given, the action is refused as `stale` unless the game is at this ply.
        type:
          type: string
          const: resign
        proof:
          $ref: '#/components/schemas/Proof'
          description: Only to act for a seat that has a `public_key`. The log keeps it beside the action.
      required:
      - type
      description: Leave the game. Never listed in `legal_actions`.
    Resigned:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: resigned
        count:
          type: integer
          minimum: 0
          description: Cards that went under the stock.
      required:
      - count
      - seat
      - type
    ReverseWithTwoOption:
      type: string
      enum:
      - nothing
      - replay
    Reversed:
      type: object
      properties:
        type:
          type: string
          const: reversed
        direction:
          $ref: '#/components/schemas/Direction'
      required:
      - direction
      - type
    Rules:
      type: object
      properties:
        preset:
          type: string
          examples:
          - base
          - cumul
        packs:
          type: integer
          minimum: 1
          maximum: 3
        lowest_rank:
          $ref: '#/components/schemas/LowestRankOption'
        jokers:
          type: integer
          minimum: 0
          maximum: 6
        max_players:
          type: integer
          minimum: 2
          maximum: 10
        hand_size:
          type: integer
          minimum: 1
          maximum: 13
        effects:
          $ref: '#/components/schemas/EffectsByCard'
        after_penalty:
          $ref: '#/components/schemas/AfterPenaltyOption'
        reverse_with_two:
          $ref: '#/components/schemas/ReverseWithTwoOption'
        wild_on_wild:
          type: boolean
        max_draws:
          anyOf:
          - type: integer
            minimum: 1
            maximum: 200
          - type: 'null'
        voluntary_draw:
          type: boolean
        after_draw:
          $ref: '#/components/schemas/AfterDrawOption'
        must_play_after_draw:
          $ref: '#/components/schemas/MustPlayAfterDrawOption'
        starter:
          $ref: '#/components/schemas/StarterOption'
        reshuffle:
          type: boolean
        carte:
          $ref: '#/components/schemas/CarteOption'
        carte_penalty:
          type: integer
          minimum: 1
          maximum: 10
        points:
          anyOf:
          - $ref: '#/components/schemas/PointsByCard'
          - type: 'null'
        last_card_penalty:
          type: integer
          minimum: 1
          maximum: 10
          description: By default 1, and left out of answers while it is.
        several:
          type: boolean
          description: By default false, and left out of answers while it is.
        hand_size_with:
          $ref: '#/components/schemas/HandSizes'
      additionalProperties: false
    Ruleset:
      type: object
      properties:
        name:
          type: string
          description: The preset's name.
        title:
          type: string
          description: The preset's title, unless these are house rules.
        preset_title:
          type: string
        options:
          $ref: '#/components/schemas/Options'
        most_players:
          type: integer
          minimum: 0
          description: How many the pack can seat, within `max_players`.
        match_points:
          $ref: '#/components/schemas/MatchPoints'
        description:
          type: array
          items:
            $ref: '#/components/schemas/Paragraph'
          description: The rules in plain words, generated from the options.
        differences:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
          description: How they differ from the preset as it is now, in those same words.
      required:
      - description
      - differences
      - match_points
      - most_players
      - name
      - options
      - preset_title
      - title
      description: A preset, house rules, or one game's rules.
    RulesetList:
      type: object
      properties:
        rulesets:
          type: array
          items:
            $ref: '#/components/schemas/Ruleset'
      required:
      - rulesets
    Ruling:
      type: object
      properties:
        hash:
          type: string
          description: SHA-256 of the body in RFC 8785 form.
        signature:
          type: string
          description: Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.
        body:
          $ref: '#/components/schemas/RulingBody'
      required:
      - body
      - hash
      - signature
      description: An arbiter's signed decision.
    RulingBody:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        key:
          type: string
          description: The signing key's id.
        game:
          type: string
        at:
          $ref: '#/components/schemas/Instant'
        dispute:
          type: string
        finding:
          type: string
          description: The finding's hash.
        arbiter:
          type: string
          description: The id of the arbiter's key.
        decision:
          $ref: '#/components/schemas/Decision'
          description: '`upheld` sides with whoever opened the dispute.'
        remedy:
          $ref: '#/components/schemas/Remedy'
        remedy_number:
          type: integer
          minimum: 0
          description: Counts the game's remedies, from 1.
      required:
      - arbiter
      - at
      - decision
      - dispute
      - finding
      - format
      - game
      - key
    SaidCarte:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: said_carte
      required:
      - seat
      - type
    ScoreSheet:
      type: object
      properties:
        id:
          type: string
          description: The id of the match's first deal.
        status:
          $ref: '#/components/schemas/MatchStatus'
        deals:
          type: array
          items:
            $ref: '#/components/schemas/DealScore'
          description: In order, with the one that is under way.
        totals:
          type: array
          items:
            type: integer
            minimum: 0
          description: 'By seat: points, or deals won. They are the sums of the deals'' `scores`.'
        winners:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats. Empty unless the match has finished.
        forfeited:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats that have given up the match, or were put out of it.
      required:
      - deals
      - forfeited
      - id
      - status
      - totals
      - winners
    Scoring:
      type: string
      enum:
      - losers_pay
      - winner_collects
    Seal:
      type: object
      properties:
        hash:
          type: string
          description: SHA-256 of the body in RFC 8785 form.
        signature:
          type: string
          description: Ed25519 over `huit/KIND/HASH`, where KIND is entry, refusal, finding, ruling or file.
        body:
          $ref: '#/components/schemas/SealBody'
      required:
      - body
      - hash
      - signature
      description: Vouches for all else that a file holds, as of the instant at which it was made.
    SealBody:
      type: object
      properties:
        format:
          type: integer
          minimum: 0
        key:
          type: string
          description: The signing key's id.
        at:
          $ref: '#/components/schemas/Instant'
        parts:
          $ref: '#/components/schemas/PartHashes'
      required:
      - at
      - format
      - key
      - parts
    Seat:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        name:
          anyOf:
          - type: string
          - type: 'null'
          description: Null while the seat is open to anyone, for a bot without one, and once erased.
        player:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
          - type: 'null'
          description: In an app's game, for it and arbiters. Null if there is none, and once erased.
        kind:
          $ref: '#/components/schemas/SeatKind'
          description: How the seat was created, or last changed hands.
        open:
          type: boolean
          description: Still waiting for its player.
        vacant:
          type: boolean
          description: 'Not dealt in: the game was started without it, or it is knocked out or has forfeited.'
        bot:
          anyOf:
          - $ref: '#/components/schemas/Bot'
          - type: 'null'
        public_key:
          anyOf:
          - type: string
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: Null unless the seat signs its moves.
        cards:
          type: integer
          minimum: 0
          description: How many it holds.
        said_carte:
          type: boolean
        resigned:
          type: boolean
        timeouts:
          type: integer
          minimum: 0
          description: How many of its turns in a row the clock has ended.
      required:
      - bot
      - cards
      - kind
      - name
      - open
      - public_key
      - resigned
      - said_carte
      - seat
      - timeouts
      - vacant
      description: What everyone may know about a seat.
    SeatAll:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: seat_all
        public_keys:
          type: array
          items:
            anyOf:
            - type: string
              pattern: ^[0-9a-fA-F]{64}$
            - type: 'null'
          description: By seat, if some of them sign their moves.
      required:
      - type
      description: An app seats everyone who is awaited from the previous game.
    SeatGame:
      type: object
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/Status'
        sandbox:
          type: boolean
          description: The cards were chosen by the game's creator.
        preset:
          type: string
        dealer:
          type: integer
          minimum: 0
        turn_seconds:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        deadline:
          anyOf:
          - $ref: '#/components/schemas/Instant'
          - type: 'null'
          description: When the clock ends this turn, or the wait between a match's deals.
        seq:
          type: integer
          minimum: 0
          description: The last log entry's number.
        ply:
          type: integer
          minimum: 0
          description: How many plays, draws and passes were accepted.
        turn:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: The seat on turn. Null unless the game is being played.
        direction:
          $ref: '#/components/schemas/Direction'
        top_card:
          anyOf:
          - $ref: '#/components/schemas/Card'
          - type: 'null'
          description: Null before the deal.
        suit:
          anyOf:
          - $ref: '#/components/schemas/Suit'
          - type: 'null'
          description: The suit to follow. Null before the deal, and while the play is open to any card.
        pending_draw:
          type: integer
          minimum: 0
          description: A penalty that the seat on turn must answer or draw.
        pending_skip:
          type: boolean
          description: The seat on turn must answer a skip, or pass.
        stock:
          type: integer
          minimum: 0
          description: How many cards are left to draw.
        discard:
          type: integer
          minimum: 0
          description: How many cards are face up.
        winners:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats, as it was played. Empty until the game has finished.
        points:
          anyOf:
          - type: array
            items:
              type: integer
              minimum: 0
          - type: 'null'
          description: Each seat's score in a finished game, if the rules count points.
        seats:
          type: array
          items:
            $ref: '#/components/schemas/Seat'
        bot_seconds:
          type: number
          minimum: 0
          maximum: 10
          description: How long a bot takes over each move.
        max_timeouts:
          type: integer
          minimum: 0
          description: A seat whose `timeouts` reach this is resigned.
        result:
          anyOf:
          - $ref: '#/components/schemas/GameResult'
          - type: 'null'
          description: Null until the game has ended.
        match:
          anyOf:
          - $ref: '#/components/schemas/MatchGoal'
          - type: 'null'
          description: Null unless the game is a deal of a match.
        created_at:
          $ref: '#/components/schemas/Instant'
        updated_at:
          $ref: '#/components/schemas/Instant'
          description: The time of the last entry.
        house_rules:
          type: boolean
          description: The options differ from those of the preset that it names.
        metadata:
          $ref: '#/components/schemas/Metadata'
          description: In an app's game, for it and arbiters.
        moved:
          type: boolean
          description: Only in a game that has moved to another server. It stands here as it was.
        previous:
          anyOf:
          - type: string
          - type: 'null'
          description: The id of the game that this one follows.
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: The id of the game that follows this one, once somebody has asked for it.
        you:
          $ref: '#/components/schemas/You'
      required:
      - bot_seconds
      - created_at
      - deadline
      - dealer
      - direction
      - discard
      - house_rules
      - id
      - match
      - max_timeouts
      - next
      - pending_draw
      - pending_skip
      - ply
      - points
      - preset
      - previous
      - result
      - sandbox
      - seats
      - seq
      - status
      - stock
      - suit
      - top_card
      - turn
      - turn_seconds
      - updated_at
      - winners
      - you
      description: A game as one seat sees it.
      examples:
      - id: e6e7db028600e1c3d910c8ba
        status: playing
        sandbox: true
        preset: base
        dealer: 1
        turn_seconds: null
        max_timeouts: 3
        deadline: null
        seq: 0
        ply: 0
        seats:
        - seat: 0
          name: North
          cards: 3
          kind: named
          open: false
          vacant: false
          bot: null
          public_key: null
          said_carte: false
          resigned: false
          timeouts: 0
        - seat: 1
          name: South
          cards: 2
          kind: named
          open: false
          vacant: false
          bot: null
          public_key: null
          said_carte: false
          resigned: false
          timeouts: 0
        turn: 0
        direction: clockwise
        top_card: 5H
        suit: hearts
        pending_draw: 0
        pending_skip: false
        stock: 2
        discard: 1
        winners: []
        points: null
        bot_seconds: 0
        result: null
        match: null
        previous: null
        next: null
        created_at: '2026-12-25T08:55:53.201Z'
        updated_at: '2026-12-25T08:55:53.201Z'
        house_rules: false
        you:
          seat: 0
          hand:
          - 9C
          - 2H
          - KS
          legal_actions:
          - type: play
            card: 2H
          - type: draw
    SeatKind:
      type: string
      enum:
      - named
      - open
      - bot
    Secret:
      type: object
      properties:
        seed:
          type: string
        deck:
          type: array
          items:
            $ref: '#/components/schemas/Card'
        position:
          $ref: '#/components/schemas/Position'
      required:
      - seed
      description: What the commitment hid. It gives every card.
    SetClock:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: set_clock
        turn_seconds:
          type: integer
          minimum: 0
          description: Absent if the clock was stopped.
      required:
      - type
    SeveralOption:
      type: string
      enum:
      - each
      - once
      - 'no'
      description: By default "each", and left out of answers while it is.
    SkipCancelled:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: skip_cancelled
      required:
      - seat
      - type
    SkipPending:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: skip_pending
      required:
      - seat
      - type
      description: It must answer the skip, or pass.
    Skipped:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: skipped
      required:
      - seat
      - type
    Start:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: start
        fill:
          type: string
          description: The bot that got the open seats.
        everyone:
          type: boolean
          description: Those who were not back were dealt in too.
      required:
      - type
    StarterOption:
      type: string
      enum:
      - plain
      - not_wild
      - any
      - no_effect
    Starting:
      type: object
      properties:
        fill:
          $ref: '#/components/schemas/Bot'
          description: Gives the open seats to this bot. Without it they are left vacant, or in a later deal dealt in.
      additionalProperties: false
    Status:
      type: string
      enum:
      - waiting
      - playing
      - finished
      - aborted
    StreamTicket:
      type: object
      properties:
        ticket:
          type: string
        url:
          type: string
          description: The path to give to `EventSource`.
        expires_at:
          $ref: '#/components/schemas/Instant'
      required:
      - expires_at
      - ticket
      - url
    Substitute:
      type: object
      properties:
        by:
          type: string
          description: '`app` when the host acted with an app''s key.'
        type:
          type: string
          const: substitute
        bot:
          type: string
          description: Absent if a person took over.
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: That person's, if they sign their moves.
      required:
      - type
    Substituted:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: substituted
        bot:
          type: string
          description: Absent if a person took over.
      required:
      - seat
      - type
    Substitution:
      type: object
      properties:
        player:
          type: string
          minLength: 1
          maxLength: 128
          description: 'With an app''s key: its own id for this person. Only the app and arbiters see it.'
        public_key:
          type: string
          pattern: ^[0-9a-fA-F]{64}$
          description: Ed25519. With one, each of this person's actions needs a `proof`.
        bot:
          $ref: '#/components/schemas/Bot'
        name:
          type: string
          minLength: 1
          maxLength: 64
          description: The person who takes over.
        proof:
          $ref: '#/components/schemas/Proof'
          description: From a seat that signs, when it hands itself over. It signs the entry's action, which has no name.
      additionalProperties: false
      description: Either `bot` or `name`.
    Suit:
      type: string
      enum:
      - clubs
      - diamonds
      - hearts
      - spades
    Summon:
      type: object
      properties:
        type:
          type: string
          const: summon
      required:
      - type
      description: The first `next` of a timed match, from somebody who has no seat to take. It begins the deadline.
    Summoned:
      type: object
      properties:
        type:
          type: string
          const: summoned
      required:
      - type
    TakenSeat:
      type: object
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/Entry'
          description: The entries that this request added, bots' moves included.
        seat:
          type: integer
          minimum: 0
        token:
          anyOf:
          - type: string
          - type: 'null'
          description: Null only in a repeat that comes after 24 hours, or after a replacement.
        game:
          $ref: '#/components/schemas/Game'
      required:
      - entries
      - game
      - seat
      - token
      description: The joiner's seat, token and view.
    TokenReplaced:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: token_replaced
        generation:
          type: integer
          minimum: 0
          description: How many times this seat's token has now been replaced.
      required:
      - generation
      - seat
      - type
    TurnBegan:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: turn_began
      required:
      - seat
      - type
    UnnamedGame:
      type: object
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/Status'
        sandbox:
          type: boolean
          description: The cards were chosen by the game's creator.
        preset:
          type: string
        dealer:
          type: integer
          minimum: 0
        turn_seconds:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
        deadline:
          anyOf:
          - $ref: '#/components/schemas/Instant'
          - type: 'null'
          description: When the clock ends this turn, or the wait between a match's deals.
        seq:
          type: integer
          minimum: 0
          description: The last log entry's number.
        ply:
          type: integer
          minimum: 0
          description: How many plays, draws and passes were accepted.
        turn:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: The seat on turn. Null unless the game is being played.
        direction:
          $ref: '#/components/schemas/Direction'
        top_card:
          anyOf:
          - $ref: '#/components/schemas/Card'
          - type: 'null'
          description: Null before the deal.
        suit:
          anyOf:
          - $ref: '#/components/schemas/Suit'
          - type: 'null'
          description: The suit to follow. Null before the deal, and while the play is open to any card.
        pending_draw:
          type: integer
          minimum: 0
          description: A penalty that the seat on turn must answer or draw.
        pending_skip:
          type: boolean
          description: Only while a skip waits.
        stock:
          type: integer
          minimum: 0
          description: How many cards are left to draw.
        discard:
          type: integer
          minimum: 0
          description: How many cards are face up.
        winners:
          type: array
          items:
            type: integer
            minimum: 0
          description: Seats, as it was played. Empty until the game has finished.
        points:
          anyOf:
          - type: array
            items:
              type: integer
              minimum: 0
          - type: 'null'
          description: Each seat's score in a finished game, if the rules count points.
        seats:
          type: array
          items:
            $ref: '#/components/schemas/UnnamedSeat'
        you:
          $ref: '#/components/schemas/You'
      required:
      - deadline
      - dealer
      - direction
      - discard
      - id
      - pending_draw
      - ply
      - points
      - preset
      - sandbox
      - seats
      - seq
      - status
      - stock
      - suit
      - top_card
      - turn
      - turn_seconds
      - winners
      - you
      description: A seat's view without names, as a signed finding holds it.
    UnnamedSeat:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        kind:
          $ref: '#/components/schemas/SeatKind'
          description: How the seat was created, or last changed hands.
        open:
          type: boolean
          description: Still waiting for its player.
        cards:
          type: integer
          minimum: 0
          description: How many it holds.
        said_carte:
          type: boolean
        resigned:
          type: boolean
      required:
      - cards
      - kind
      - open
      - resigned
      - said_carte
      - seat
    UnplayableCard:
      type: object
      properties:
        card:
          $ref: '#/components/schemas/Card'
        code:
          $ref: '#/components/schemas/RefusalCode'
        rule:
          type: string
          description: The section of the rules.
        detail:
          type: string
      required:
      - card
      - code
      - detail
      - rule
    Untimed:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: untimed
      required:
      - seat
      - type
      description: In an adjourned match, it was last seen long ago, and is not timed until its next ply.
    Vacated:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        type:
          type: string
          const: vacated
      required:
      - seat
      - type
    Verdict:
      type: object
      properties:
        legal:
          type: boolean
        code:
          anyOf:
          - $ref: '#/components/schemas/RefusalCode'
          - type: 'null'
        rule:
          type: string
          description: The section of the rules.
        detail:
          type: string
        at:
          type: integer
          minimum: 0
          description: The entry after which it was judged.
        seat:
          type: integer
          minimum: 0
        action:
          $ref: '#/components/schemas/Action'
      required:
      - action
      - at
      - code
      - detail
      - legal
      - rule
      - seat
      description: What the rules would say to an action.
    You:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
        hand:
          type: array
          items:
            $ref: '#/components/schemas/Card'
          description: In pack order.
        legal_actions:
          type: array
          items:
            $ref: '#/components/schemas/Action'
          description: Every action that would be accepted now, ready to send. It leaves out `resign`, lists a play that leaves
            one card only with `carte`, and lists a winning wild card only without a suit. Several cards are listed once for
            each that can be on top.
      required:
      - hand
      - legal_actions
      - seat
      description: What only this seat may know.
  responses:
    BadRequest:
      description: 'Bad Request: `bad_json`, `bad_request`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Bad Request
            status: 400
            code: bad_json
            detail: 'The body is empty: it must be JSON.'
    Unauthorized:
      description: 'Unauthorized: `token_required`, `bad_token`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Unauthorized
            status: 401
            code: token_required
            detail: 'This needs a seat''s token. Send it as Authorization: Bearer.'
      headers:
        WWW-Authenticate:
          description: '`Bearer`.'
          required: true
          schema:
            type: string
    Forbidden:
      description: 'Forbidden: `forbidden`, `bad_invite`, `signature_required`, `bad_signature`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Forbidden
            status: 403
            code: forbidden
            detail: This token is for another game.
    NotFound:
      description: 'Not Found: `not_found`, `game_not_found`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Not Found
            status: 404
            code: game_not_found
            detail: There is no game with this id.
    RequestTimeout:
      description: 'Request Timeout: `request_timeout`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Request Timeout
            status: 408
            code: request_timeout
            detail: The body did not arrive within 10 seconds.
    Conflict:
      description: 'Conflict: `game_not_started`, `game_over`, `seat_vacant`, `stale`, `seat_resigned`, `not_your_turn`, `card_not_in_hand`,
        `several_not_allowed`, `card_not_playable`, `suit_required`, `suit_not_allowed`, `carte_not_allowed`, `turn_skipped`,
        `already_drew`, `must_play`, `nothing_to_draw`, `must_draw_first`, `contre_carte_unfounded`, `game_full`, `game_started`,
        `game_not_over`, `game_aborted`, `game_moved`, `too_few_players`, `cannot_deal`, `match_too_long`, `seat_not_taken`,
        `seat_left`, `seat_has_no_token`, `too_many_replacements`, `too_many_disputes`, `dispute_closed`, `already_seated`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Conflict
            status: 409
            code: card_not_playable
            detail: KS has neither the suit to follow (hearts) nor the rank of 5H.
            rule: II.A
            receipt:
              body:
                format: 1
                key: 8d546f35165b871e
                game: e6e7db028600e1c3d910c8ba
                at: '2026-12-25T08:55:53.220Z'
                seat: 0
                n: 1
                seq: 0
                entry: cc6bfdb809af6a383595e4e9b22e0cc22bfa46b549a68a21262fec800e2cf78a
                action:
                  type: play
                  card: KS
                code: card_not_playable
              hash: c9b3f8e8a6d782405d9e328377f30e05350d61606695fee0958d0089a3b92d0f
              signature: 04161c5a61bf73d2c6e0aa2b480ae9b7e0ca8e17504e5d3d2cd9937f4917c9f031882ff1d48df374d7c6a020e4c5d68146102f97fa15ffd16e309dbe20aa4b01
      headers:
        Idempotent-Replayed:
          description: '`true` on a repeat.'
          schema:
            type: string
    Gone:
      description: 'Gone: `cursor_expired`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Gone
            status: 410
            code: cursor_expired
            detail: Events after this cursor have expired.
    ContentTooLarge:
      description: 'Content Too Large: `too_large`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Content Too Large
            status: 413
            code: too_large
            detail: The body is larger than 64 KiB.
    UriTooLong:
      description: 'URI Too Long: `url_too_long`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: URI Too Long
            status: 414
            code: url_too_long
            detail: The URL is too long.
    ExpectationFailed:
      description: 'Expectation Failed: `expectation_failed`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Expectation Failed
            status: 417
            code: expectation_failed
            detail: The only Expect header that is known is 100-continue.
    UnprocessableContent:
      description: 'Unprocessable Content: `invalid_request`, `idempotency_key_reused`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Unprocessable Content
            status: 422
            code: invalid_request
            detail: 'card: is required.'
            errors:
            - field: card
              detail: is required
    TooManyRequests:
      description: 'Too Many Requests: `rate_limited`, `too_many_streams`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Too Many Requests
            status: 429
            code: rate_limited
            detail: 'Too many requests: slow down.'
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema:
            type: integer
    RequestHeaderFieldsTooLarge:
      description: 'Request Header Fields Too Large: `headers_too_large`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Request Header Fields Too Large
            status: 431
            code: headers_too_large
            detail: The headers are too long, or too many.
    InternalServerError:
      description: 'Internal Server Error: `internal_error`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Internal Server Error
            status: 500
            code: internal_error
            detail: The server failed.
    NotImplemented:
      description: 'Not Implemented: `not_implemented`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Not Implemented
            status: 501
            code: not_implemented
            detail: The only Transfer-Encoding that is known is chunked.
    ServiceUnavailable:
      description: 'Service Unavailable: `unavailable`.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: about:blank
            title: Service Unavailable
            status: 503
            code: unavailable
            detail: The database is out of reach, full or busy.
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema:
            type: integer
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A seat's or the host's token, or an API key.
