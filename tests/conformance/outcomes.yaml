# Which outcome a document is. This is a contract whose commands also have `runs`, each
# with the `outcome` that it must be read as, or the path of its `error`.
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
commands:
  first that fits:
    outcomes:
      counted: {schema: {type: object, required: [n], properties: {n: {type: integer}}}}
      other: {exit: 0, schema: {type: object, required: [n]}}
    runs:
      - {stdout: '{"n": 1}', exit: 0, outcome: counted}
      - {stdout: '{"n": "1"}', exit: 0, outcome: other}
      - {stdout: '{"n": 1, "error": "e"}', exit: 1, outcome: counted}
      - {stdout: '{"error": "e"}', exit: 1, outcome: failure}
      - {stdout: '{"error": 1}', exit: 1, error: [error]}
  when:
    outcomes:
      report:
        when: {required: [files]}
        schema: {type: object, required: [files], properties: {files: {type: array}}}
    runs:
      - {stdout: '{"files": []}', exit: 1, outcome: report}
      - {stdout: '{"files": 3, "error": "e"}', exit: 1, error: [files]}
      - {stdout: '{"error": "e"}', exit: 1, outcome: failure}
  no JSON:
    outcomes:
      done: {exit: 0, schema: {type: object, required: [ok], properties: {ok: {const: true}}}}
      usage: {exit: 2, stdout: empty}
      crash: {exit: [1, 3], stdout: text}
    runs:
      - {stdout: "", exit: 2, outcome: usage}
      - {stdout: " \n", exit: 2, outcome: usage}
      - {stdout: "", exit: 0, error: []}
      - {stdout: "Out of disk\n", exit: 3, outcome: crash}
      - {stdout: "Out of disk\n", exit: 0, error: []}
      - {stdout: '{"error": "e', exit: 3, error: []}
  not records:
    shared: []
    outcomes:
      names: {exit: 0, schema: {type: array, items: {type: string}}}
      sizes: {exit: 0, schema: {type: object, additionalProperties: {type: integer}}}
      total: {exit: 0, schema: {type: integer}}
    runs:
      - {stdout: '["a"]', exit: 0, outcome: names}
      - {stdout: '{"a": 1}', exit: 0, outcome: sizes}
      - {stdout: "0", exit: 0, outcome: total}
      - {stdout: '["a", 1]', exit: 0, error: [1]}
