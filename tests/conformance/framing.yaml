# Documents and streams, in the format of outcomes.yaml. For a stream, `outcome` lists
# that of each record, and `line` is the line of the error.
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
commands:
  document:
    shared: []
    outcomes:
      value: {schema: {type: array}}
    runs:
      - {stdout: " [1,\r\n 2]\n\n", exit: 0, outcome: value}
      - {stdout: "[] []", exit: 0, error: []}
      - {stdout: "warning\n[]", exit: 0, error: []}
      - {stdout: "\ufeff[]", exit: 0, outcome: value}
      - {stdout: "\ufeff\ufeff[]", exit: 0, error: []}
      - {stdout: "\ufeff", exit: 0, error: []}
      - {stdout: "\e[1;39m[]\e[0m", exit: 0, error: []}
      - {stdout: "[1,]", exit: 0, error: []}
      - {stdout: "[NaN]", exit: 0, error: []}
      - {stdout: "[1e999]", exit: 0, error: []}
      - {stdout: "[1", exit: 0, error: []}
  endless:
    framing: ndjson
    outcomes:
      tick: &tick
        schema: {type: object, required: [type, n], properties: {type: {const: tick}, n: {type: integer}}}
    runs:
      - {stdout: "", exit: 0, outcome: []}
      - {stdout: "", exit: 1, error: []}
      - {stdout: "\ufeff", exit: 0, outcome: []}
      - {stdout: "\ufeff{\"type\":\"tick\",\"n\":1}\n", exit: 0, outcome: [tick]}
      - {stdout: "\n\ufeff{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: [], line: 2}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\r\n\n{\"type\":\"tick\",\"n\":2}", exit: 0, outcome: [tick, tick]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: -9, error: []}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n{\"type\":\"tick\",\"n\":\"2\"}\n", exit: 0, error: [n], line: 2}
      - {stdout: "{\"type\":\"tick\",\n\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n{\"error\":\"e\"}\n", exit: 1, outcome: [tick, failure]}
  ending:
    framing: ndjson
    outcomes:
      tick: *tick
      done:
        final: true
        exit: 0
        schema: {type: object, required: [type], properties: {type: {const: done}}}
    runs:
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n{\"type\":\"done\"}\n", exit: 0, outcome: [tick, done]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: []}
      - {stdout: "{\"type\":\"done\"}\n", exit: 1, error: [], line: 1}
      - {stdout: "{\"type\":\"done\"}\n{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: [], line: 2}
      - {stdout: "{\"type\":\"new\"}\n", exit: 0, error: [type], line: 1}
  stopping early:
    framing: ndjson
    outcomes:
      tick: *tick
      done:
        final: true
        exit: 0
        schema: {type: object, required: [type], properties: {type: {const: done}}}
      gave_up: {prints: empty, final: true, exit: 4}
      usage: {prints: empty, exit: 5}
    runs:
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: 4, outcome: [tick, gave_up]}
      - {stdout: "", exit: 4, outcome: [gave_up]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: 5, error: []}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: -9, error: []}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", error: []}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n{\"ty", exit: 4, error: [], line: 2}
  open:
    framing: ndjson
    open: {by: type}
    outcomes:
      tick: *tick
    runs:
      - {stdout: "{\"type\":\"new\"}\n{\"type\":\"tick\",\"n\":1}\n", exit: 0, outcome: [unknown, tick]}
      - {stdout: "{\"type\":\"tick\"}\n", exit: 0, error: [n], line: 1}
      - {stdout: "{\"type\":\"retry\",\"error\":\"e\"}\n", exit: 0, outcome: [unknown]}
      - {stdout: "{\"error\":\"e\"}\n", exit: 1, outcome: [failure]}
