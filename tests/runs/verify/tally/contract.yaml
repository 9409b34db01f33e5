format: 1
name: tally
version: 1
program: [tally]
outcomes:
  failure:
    exit: nonzero
    exit_key: error.code
    schema:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties: {code: {type: integer}, message: {type: string}}
commands:
  count:
    outcomes:
      counted:
        exit: 0
        schema:
          type: object
          required: [count, files]
          x-always: [at]
          properties:
            at: {type: string, format: date-time}
            count: {type: integer}
            files: {type: array, items: {$ref: file.yaml}}
        invariants:
          - {rule: count == length(files), description: One entry per file.}
  each:
    framing: ndjson
    open: {by: type}
    outcomes:
      file:
        schema:
          type: object
          required: [type, n, file]
          properties: {type: {const: file}, n: {type: integer}, file: {$ref: file.yaml}}
      summary:
        final: true
        exit: 0
        schema:
          type: object
          required: [type, count]
          properties: {type: {const: summary}, count: {type: integer}}
    invariants:
      - {rule: "[].n == sort([].n)", description: Files come in order.}
      - rule: "[-1].count == length([?type == 'file'])"
        description: The summary counts the files.
