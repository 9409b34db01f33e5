# Stderr, files, concatenated values and prose, in the format of framing.yaml. `on` is the
# channel of the error. A line of prose is written as "> " and its text. With several
# channels at once, `outcome` has a result for each.
commands:
  error on stderr:
    outcomes:
      listed: {exit: 0, schema: &list {type: array, items: {type: integer}}}
      fatal: &fatal
        channel: stderr
        exit: [1, 12]
        schema: {type: object, required: [code], properties: {code: {type: integer}}}
      usage: {exit: 2, prints: empty}
    runs:
      - {stdout: "[1]", stderr: '{"code": "a log, which is never judged"}', exit: 0, outcome: listed}
      - {stderr: '{"code": 12}', exit: 12, outcome: fatal}
      - {stderr: '{"code": 12}', outcome: fatal}
      - {stdout: "\ufeff", stderr: "\ufeff{\"code\": 12}", exit: 12, outcome: fatal}
      - {stderr: '{"code": "12"}', exit: 12, error: [code], "on": stderr}
      - {stderr: '{"code": 1', exit: 1, error: [], "on": stderr}
      - {stderr: "", exit: 1, error: [], "on": stderr}
      - {stderr: "panic\n", exit: 1, error: [], "on": stderr}
      - {stderr: "skipping a\n{\"code\": 1}\n", exit: 1, error: [], "on": stderr}
      - {stderr: '{"code": 3}', exit: 3, error: [], "on": stderr}
      - {stdout: "oops", stderr: '{"code": 1}', exit: 1, error: [], "on": stdout}
      - {stderr: "unknown flag\n", exit: 2, outcome: usage}
      - {stderr: '{"code": 1}', exit: -9, error: []}
      - {exit: 0, error: [], "on": stdout}
  stream with an error on stderr:
    framing: ndjson
    outcomes:
      tick: &tick
        schema: {type: object, required: [type, n], properties: {type: {const: tick}, n: {type: integer}}}
      done: &done {final: true, schema: {type: object, required: [type], properties: {type: {const: done}}}}
      fatal: {<<: *fatal, prose: true}
    runs:
      - {stdout: "{\"type\":\"done\"}\n", stderr: '{"code": 1}', exit: 1, outcome: [done]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", stderr: "why\n{\"code\": 1}\n", exit: 1, outcome: [tick, "> why", fatal]}
      - {stderr: '{"code": 1}', exit: 1, outcome: [fatal]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", stderr: "panic\n", exit: 1, error: [], "on": stdout}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", stderr: '{"code": null}', exit: 1, error: [code], "on": stderr}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", stderr: '{"code": 1}', exit: 0, error: []}
  only stderr:
    channel: stderr
    framing: ndjson
    outcomes: {tick: *tick}
    runs:
      - {stdout: "anything {", stderr: "{\"type\":\"tick\",\"n\":1}\n", exit: 1, outcome: [tick]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: 1, error: [], "on": stderr}
      - {stderr: "{\"type\":\"tick\",\"n\":1}\nwarning\n", exit: 0, error: [], line: 2, "on": stderr}
  in a file:
    channel: file
    file: {option: --out}
    outcomes:
      listed: {schema: *list}
      aborted: {exit: 1, prints: empty}
    runs:
      - {stdout: "3 runs", files: {a.json: "[1]"}, exit: 0, outcome: listed}
      - {files: {a.json: "\ufeff[1]\r\n"}, exit: 0, outcome: listed}
      - {files: {a.json: "[true]"}, exit: 0, error: [0], "on": file}
      - {files: {a.json: "[1,"}, exit: 0, error: [], "on": file}
      - {files: {a.json: ""}, exit: 0, error: [], "on": file}
      - {stdout: "[1]", exit: 0, error: [], "on": file}
      - {files: {a.json: ""}, exit: 1, outcome: aborted}
      - {exit: 1, outcome: aborted}
  stream in a file:
    channel: file
    file: {name: log.jsonl}
    framing: ndjson
    outcomes: {tick: *tick}
    runs:
      - {files: {log.jsonl: "{\"type\":\"tick\",\"n\":1}\n", other.json: "3"}, exit: 0, outcome: [tick]}
      - {files: {other.json: "{\"type\":\"tick\",\"n\":1}\n"}, exit: 0, error: [], "on": file}
      - {files: {log.jsonl: ""}, exit: 0, error: [], "on": file}
  with a log:
    also:
      stderr: {framing: ndjson, open: {by: type}}
    outcomes:
      listed: {schema: *list}
      tick: {<<: *tick, channel: stderr}
    runs:
      - {stdout: "[]", exit: 1, outcome: {stdout: listed, stderr: []}}
      - stdout: "[1]"
        stderr: "{\"type\":\"tick\",\"n\":1}\n{\"type\":\"new\"}\n"
        exit: 0
        outcome: {stdout: listed, stderr: [tick, unknown_stderr]}
      - {stdout: "[1]", stderr: "{\"type\":\"tick\"}\n", exit: 0, error: [n], line: 1, "on": stderr}
      - {stdout: "[1]", stderr: "warning\n", exit: 0, error: [], line: 1, "on": stderr}
      - {stderr: "{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: [], "on": stdout}
  with a report:
    framing: ndjson
    file: {option: -o}
    also: {file: {}}
    outcomes:
      tick: *tick
      listed: {channel: file, schema: *list}
    runs:
      - {files: {r: "[2]"}, exit: 0, outcome: {stdout: [], file: listed}}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: [], "on": file}
  concatenated:
    framing: concatenated
    outcomes:
      tick: *tick
      complaint: {exit: 2, prints: text}
    runs:
      - {stdout: "{\n \"type\": \"tick\",\n \"n\": 1\n}\n\n{\"type\":\"tick\",\"n\":2}{\"n\":3,\"type\":\"tick\"} \t", exit: 0, outcome: [tick, tick, tick]}
      - {stdout: "{\"type\":\"tick\",\"n\":1,\"é\":\"}\\\"{\\\\\"}", exit: 0, outcome: [tick]}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n\n{\n\"type\":\"tick\"\n}", exit: 0, error: [n], line: 3}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\n{\n\"type\":\"tick\",\n", exit: 0, error: [], line: 2, "on": stdout}
      - {stdout: "{\"type\":\"tick\",\"n\":1},{\"type\":\"tick\",\"n\":1}", exit: 0, error: [], line: 1}
      - {stdout: "{\"type\":\"tick\",\"n\":1}\nbye\n", exit: 2, error: [], line: 2}
      - {stdout: "\ufeff{\n \"type\": \"tick\",\n \"n\": 1\n}", exit: 0, outcome: [tick]}
      - {stdout: "2 errors\nin all\n", exit: 2, outcome: [complaint]}
      - {stdout: "", exit: 0, outcome: []}
  concatenated scalars:
    framing: concatenated
    outcomes:
      count: {schema: {type: integer, minimum: 10}}
      word: {schema: {type: [string, boolean]}}
    runs:
      - {stdout: "12 345\n\"a b\"\"c\"true 10", exit: 0, outcome: [count, count, word, word, word, count]}
      - {stdout: "truefalse", exit: 0, error: [], line: 1}
      - {stdout: "12 NaN", exit: 0, error: [], line: 1}
      - {stdout: "12\n\"ab", exit: 0, error: [], line: 2}
  lines among prose:
    framing: ndjson
    prose: true
    outcomes: {tick: *tick, done: *done}
    runs: &among_prose
      - stdout: "[1/2] start\r\n{\"type\":\"tick\",\"n\":1}\n\n  42\n{not json}\n[ ] todo\n  {\"type\":\"done\"}\nbye"
        exit: 0
        outcome: ["> [1/2] start", tick, ">   42", "> {not json}", "> [ ] todo", done, "> bye"]
      - {stdout: "start\n{\"type\":\"tick\",\"n\":\"1\"}\n", exit: 0, error: [n], line: 2}
      - {stdout: "start\n{\"type\":\"tick\",\"n\":1,}\n{\"type\":\"done\"}\n", exit: 0, error: [], line: 2}
      - {stdout: "start\n[1, 2]\n{\"type\":\"done\"}\n", exit: 0, error: [], line: 2}
      - {stdout: "\ufeff{\"type\":\"tick\",\"n\":1}\n{\"type\":\"done\"}\n", exit: 0, outcome: [tick, done]}
      - {stdout: "\e[2K{\"type\":\"tick\",\"n\":1}\n{\"type\":\"done\"}\n", exit: 0, error: [], line: 1}
      - {stdout: "{\"type\":\"done\"}\nbye\n{\"type\":\"tick\",\"n\":1}\n", exit: 0, error: [], line: 3}
      - {stdout: "start\n{", exit: 0, error: [], line: 2}
      - {stdout: "only prose\n", exit: 0, error: []}
  values among prose:
    framing: concatenated
    prose: true
    outcomes: {tick: *tick, done: *done}
    runs: *among_prose
  document among prose:
    prose: true
    outcomes:
      listed: {exit: 0, schema: *list}
      help: {exit: 2, prints: text}
    runs:
      - {stdout: "[1]", exit: 0, outcome: [listed]}
      - {stdout: "a\n[\n 1,\n 2\n]\n[0:01] 100%\n", exit: 0, outcome: ["> a", listed, "> [0:01] 100%"]}
      - {stdout: "a\n[null]\n", exit: 0, error: [0]}
      - {stdout: "[1]\nand\n[2]\n", exit: 0, error: [], line: 3}
      - {stdout: "a\n[1,\n", exit: 0, error: [], line: 2}
      - {stdout: "no JSON\n", exit: 0, error: []}
      - {stdout: "[usage] tool\n", exit: 2, outcome: [help]}
