# Output that states another version. Its error has `other_version`, whatever else is wrong.
version_key: v
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
commands:
  document:
    outcomes:
      counted:
        exit: 0
        schema: {type: object, required: [n, v], properties: {n: {type: integer}, v: {const: 1}}}
    runs:
      - {stdout: '{"n": 1, "v": 1}', exit: 0, outcome: counted}
      - {stdout: '{"n": 1, "v": 2}', exit: 0, error: [v], other_version: true}
      - {stdout: '{"n": "one", "v": 2}', exit: 0, error: [v], other_version: true}
      - {stdout: '{"total": 1, "v": 2}', error: [v], other_version: true}
      - {stdout: '{"n": 1, "v": 2}', exit: 7, error: [v], other_version: true}
      - {stdout: '{"n": 1, "v": 2}', exit: -9, error: [v], other_version: true}
      - {stdout: '{"error": "e", "v": 2}', exit: 1, error: [v], other_version: true}
      - {stdout: '{"n": 1, "v": "1"}', exit: 0, error: [v], other_version: true}
      - {stdout: '{"n": 1, "v": true}', exit: 0, error: [v], other_version: true}
      - {stdout: '{"n": 1, "v": {"major": 1}}', exit: 0, error: [v], other_version: true}
      - {stdout: '{"n": "one", "v": 1.0}', exit: 0, error: [n]}
      - {stdout: '{"n": 1}', exit: 0, error: [v]}
      - {stdout: '{"error": "e"}', exit: 1, outcome: failure}
      - {stdout: "[2]", exit: 0, error: []}
  several versions among prose:
    prose: true
    shared: []
    outcomes:
      counted:
        schema: {type: object, required: [n], properties: {n: {type: integer}, v: {enum: ["1.0", "1.1"]}}}
    runs:
      - {stdout: "Wait\n{\"n\": 1, \"v\": \"1.1\"}\n", exit: 0, outcome: ["> Wait", counted]}
      - {stdout: "Wait\n{\"v\": \"2.0\"}\n", exit: 0, error: [v], other_version: true}
  open stream:
    framing: ndjson
    open: {by: type}
    outcomes:
      tick:
        schema: {type: object, required: [type, n, v], properties: {type: {const: tick}, n: {type: integer}, v: {const: 1}}}
      done:
        final: true
        schema: {type: object, required: [type, v], properties: {type: {const: done}, v: {const: 1}}}
    runs:
      - {stdout: "{\"type\": \"new\", \"v\": 1}\n{\"type\": \"done\", \"v\": 1}\n", exit: 0, outcome: [unknown, done]}
      - {stdout: "{\"type\": \"tick\", \"v\": 2}\n", exit: 0, error: [v], line: 1, other_version: true}
      - {stdout: "{\"type\": \"tick\", \"v\": 2}\n", exit: -9, error: [v], line: 1, other_version: true}
      - {stdout: "{\"type\": \"new\", \"v\": 2}\n", exit: 0, error: [v], line: 1, other_version: true}
      - {stdout: "{\"error\": \"e\", \"v\": 2}\n", exit: 1, error: [v], line: 1, other_version: true}
      - {stdout: "{\"type\": \"tick\", \"n\": 1, \"v\": 1}\n{\"type\": \"done\", \"v\": 2}\n", exit: 0, error: [v], line: 2, other_version: true}
      - {stdout: "{\"type\": \"tick\", \"v\": 1}\n", exit: 0, error: [n], line: 1}
  only in the first record:
    framing: ndjson
    shared: []
    outcomes:
      row: {schema: {type: array}}
      header: {schema: {type: object, required: [v], properties: {v: {const: 3}}}}
    runs:
      - {stdout: "{\"v\": 3}\n[1]\n", exit: 0, outcome: [header, row]}
      - {stdout: "{\"v\": 1}\n[1]\n", exit: 0, error: [v], line: 1, other_version: true}
  error on stderr:
    shared: []
    outcomes:
      listed: {exit: 0, schema: {type: array}}
      fatal:
        channel: stderr
        exit: nonzero
        schema: {type: object, required: [message, v], properties: {message: {type: string}, v: {const: 1}}}
    runs:
      - {stderr: '{"message": "m", "v": 1}', exit: 1, outcome: fatal}
      - {stderr: '{"text": "m", "v": 2}', exit: 1, error: [v], "on": stderr, other_version: true}
