# What `strict=False` makes of runs that strict reading refuses at `error`. `tolerant` has the
# `outcome`, the paths of the `problems`, and the paths that are `lost`: reading them raises.
# A stream's paths start with the record's index. A run without `tolerant` raises all the same.
outcomes:
  failure:
    exit: nonzero
    schema: {type: object, required: [error], properties: {error: {type: string}}}
commands:
  keys:
    outcomes:
      counted:
        exit: 0
        schema:
          type: object
          required: [lines, unit]
          properties:
            lines: {type: integer, minimum: 0}
            unit: {enum: [line, word]}
            name: {type: string, pattern: "^[a-z]+$"}
            note: {type: [string, "null"]}
          dependentRequired: {note: [name]}
    runs:
      - {stdout: '{"lines": 1, "unit": "line"}', exit: 0, outcome: counted}
      - stdout: '{"lines": "1", "unit": "line", "new": 2}'
        exit: 0
        error: [lines]
        tolerant: {outcome: counted, problems: [[lines]], lost: [[lines]]}
      - stdout: '{"unit": "byte", "name": null}'
        exit: 0
        error: [lines]
        tolerant: {outcome: counted, problems: [[lines], [unit], [name]], lost: [[lines], [unit], [name]]}
      - stdout: '{"lines": -1, "unit": "line", "name": "A"}'
        exit: 0
        error: [lines]
        tolerant: {outcome: counted, problems: [[lines], [name]], lost: []}
      - stdout: '{"lines": 1, "unit": "line", "note": null}'
        exit: 0
        error: [name]
        tolerant: {outcome: counted, problems: [[name]], lost: []}
      # The content alone tells the outcome.
      - stdout: '{"lines": 1, "unit": "line"}'
        exit: 3
        error: []
        tolerant: {outcome: counted, problems: [[]], lost: []}
      - stdout: '{"error": "e"}'
        exit: 0
        error: []
        tolerant: {outcome: failure, problems: [[]], lost: []}
      # Keys speak for both outcomes, and the status decides.
      - stdout: '{"lines": 1, "unit": "line", "error": 5}'
        exit: 1
        error: []
        tolerant: {outcome: failure, problems: [[error]], lost: [[error]]}
      # Neither the content nor the status fits.
      - {stdout: '{"lines": 1, "message": "disk full"}', exit: 1, error: [error]}
      - {stdout: '{"message": "e"}', exit: 0, error: [lines]}
      - {stdout: '{}', exit: 0, error: [lines]}
      - {stdout: '[]', exit: 0, error: []}
      - {stdout: '{"lines": 1, "unit": "li', exit: 0, error: []}
      - {stdout: '', exit: 0, error: []}
      - {stdout: '{"lines": 1, "unit": "line"}', exit: -9, error: []}
      - {stdout: '{"lines": 1, "unit": "line"}', exit: 137, error: []}
  containers:
    outcomes:
      listed:
        exit: 0
        schema:
          type: object
          properties:
            names: {type: array, items: {type: string}, maxItems: 2}
            pair: {type: array, prefixItems: [{type: string}, {type: integer}], minItems: 2, maxItems: 2}
            sizes: {type: object, additionalProperties: {type: integer}}
            files: {type: array, items: &file {type: object, required: [path], properties: {path: {type: string}}}}
            folders: {type: object, additionalProperties: {type: array, items: *file}}
            closed: {type: object, properties: {a: {type: integer}, old: false}, additionalProperties: false}
            totals: {type: object, properties: {all: {type: integer}}, additionalProperties: {type: integer}}
    runs:
      - stdout: '{"names": ["a", 1], "pair": ["a"], "sizes": {"a": 1, "b": "2"}}'
        exit: 0
        error: [names, 1]
        tolerant: {outcome: listed, problems: [[names, 1], [pair], [sizes, b]], lost: [[names], [pair], [sizes]]}
      - stdout: '{"names": ["a", "b", "c"]}'
        exit: 0
        error: [names]
        tolerant: {outcome: listed, problems: [[names]], lost: []}
      - stdout: '{"files": [{"path": "a"}, {"path": 2}, null, {"path": "d"}]}'
        exit: 0
        error: [files, 1, path]
        tolerant: {outcome: listed, problems: [[files, 1, path], [files, 2]], lost: [[files, 1, path], [files, 2]]}
      - stdout: '{"folders": {"a": [{"path": "a"}], "b": {"error": "denied"}}}'
        exit: 0
        error: [folders, b]
        tolerant: {outcome: listed, problems: [[folders, b]], lost: [[folders, b]]}
      - stdout: '{"closed": {"a": 1, "old": 2, "new": 3}}'
        exit: 0
        error: [closed, old]
        tolerant: {outcome: listed, problems: [[closed, old], [closed, new]], lost: []}
      - stdout: '{"totals": {"all": 3, "c": 1, "go": "2"}}'
        exit: 0
        error: [totals, go]
        tolerant: {outcome: listed, problems: [[totals, go]], lost: [[totals, extra]]}
      # Every key is optional, so this fits. But nothing of the outcome is there.
      - {stdout: '{"message": "e"}', exit: 1, error: []}
  variants:
    outcomes:
      listed:
        exit: 0
        schema:
          type: array
          items:
            anyOf:
              - {type: object, required: [kind, size], properties: {kind: {const: file}, size: {type: integer}}}
              - {type: object, required: [kind, target], properties: {kind: {const: link}, target: {type: string}}}
    runs:
      - stdout: '[{"kind": "file", "size": 1}, {"kind": "pipe", "size": 0}, {"kind": "link"}, {"size": 2}]'
        exit: 0
        error: [1, kind]
        tolerant: {outcome: listed, problems: [[1, kind], [2, target], [3, kind]], lost: [[1], [2, target], [3]]}
      # A tool that fails may print an empty list, which would look like "nothing found".
      - {stdout: '[]', exit: 2, error: []}
  untagged variants:
    outcomes:
      probed:
        exit: 0
        schema:
          type: array
          items:
            anyOf:
              - {type: object, required: [id, width], properties: {id: {type: integer}, width: {type: integer}}}
              - {type: object, required: [id, rate], properties: {id: {type: integer}, rate: {type: integer}}}
    runs:
      - stdout: '[{"id": 1, "rate": "8000"}, {"id": 2}]'
        exit: 0
        error: [0, rate]
        tolerant: {outcome: probed, problems: [[0, rate], [1, width]], lost: [[0, rate], [1]]}
  scalars:
    outcomes:
      names: {exit: 0, schema: {type: array, items: {type: string, minLength: 1}}}
    runs:
      - stdout: '["a", ""]'
        exit: 0
        error: [1]
        tolerant: {outcome: names, problems: [[1]], lost: []}
      - {stdout: '["a", 1]', exit: 0, error: [1]}
  one shape twice:
    shared: []
    outcomes:
      clean: {exit: 0, schema: &report {type: object, required: [n], properties: {n: {type: integer}}}}
      dirty: {schema: *report}
    runs:
      - stdout: '{"n": "1"}'
        exit: 0
        error: [n]
        tolerant: {outcome: clean, problems: [[n]], lost: [[n]]}
  map of strings:
    outcomes:
      versions: {exit: 0, schema: {type: object, minProperties: 1, additionalProperties: {type: string}}}
    runs:
      - stdout: '{}'
        exit: 0
        error: []
        tolerant: {outcome: versions, problems: [[]], lost: []}
      - {stdout: '{"message": "disk full"}', exit: 1, error: []}
  repeated by a condition:
    outcomes:
      sized:
        exit: 0
        schema:
          type: object
          properties: {kind: {type: string}, size: {type: integer}}
          patternProperties: {"^x-": {type: integer}}
          additionalProperties: false
          if: {required: [kind]}
          then: {properties: {size: {type: integer}}}
    runs:
      - stdout: '{"kind": "a", "size": "1", "new": 2}'
        exit: 0
        error: [size]
        tolerant: {outcome: sized, problems: [[size], [new]], lost: [[size]]}
  two tags:
    framing: ndjson
    outcomes:
      file:
        schema: {type: object, required: [type, kind], properties: {type: {const: file}, kind: {const: file}}}
      link:
        schema: {type: object, required: [type, kind], properties: {type: {const: link}, kind: {const: link}}}
      summary:
        final: true
        schema: {type: object, required: [files, seconds], properties: {files: {type: integer}, seconds: {type: number}}}
    runs:
      - stdout: |
          {"type": "link"}
          {"seconds": 1}
          {"files": 1, "seconds": 2}
        exit: 0
        error: [kind]
        line: 1
        tolerant: {outcome: [link, null, summary], problems: [[0, kind], [1, files]], lost: [[0, kind], [1]]}
      # One key does not make a final record of it, so the stream is cut.
      - {stdout: '{"seconds": 1}', exit: 0, error: [files], line: 1}
  tags:
    shared: []
    outcomes:
      passed:
        schema: {type: object, required: [status, n], properties: {status: {enum: [ok, warned]}, n: {type: integer}}}
      failed:
        schema: {type: object, required: [status], properties: {status: {const: failed}}}
    runs:
      - stdout: '{"status": "ok"}'
        exit: 0
        error: [n]
        tolerant: {outcome: passed, problems: [[n]], lost: [[n]]}
      - {stdout: '{"status": "cancelled", "n": 1}', exit: 0, error: [status]}
      - {stdout: '{"n": 1}', exit: 0, error: [status]}
  when:
    shared: []
    outcomes:
      report:
        when: {required: [files]}
        schema: {type: object, required: [files, ms], properties: {files: {type: array}, ms: {type: integer}}}
      idle:
        schema: {type: object, required: [reason, ms], properties: {reason: {type: string}, ms: {type: integer}}}
    runs:
      - stdout: '{"files": 3, "ms": 1, "reason": "r"}'
        exit: 0
        error: [files]
        tolerant: {outcome: report, problems: [[files]], lost: [[files]]}
      - {stdout: '{"paths": [], "ms": 1}', exit: 0, error: [reason]}
  failure on stderr:
    shared: []
    outcomes:
      counted: {exit: 0, schema: {type: object, required: [n], properties: {n: {type: integer}}}}
      fatal:
        channel: stderr
        exit: nonzero
        schema: {type: object, required: [code, why], properties: {code: {type: integer}, why: {type: string}}}
    runs:
      - stderr: '{"code": 1}'
        exit: 1
        error: [why]
        tolerant: {outcome: fatal, problems: [[why]], lost: [[why]]}
      - {stdout: '{"n": 1}', stderr: '{"code": 1, "why": "w"}', exit: 1, error: []}
  stream:
    framing: ndjson
    shared: []
    outcomes:
      tick:
        schema: {type: object, required: [type, n], properties: {type: {const: tick}, n: {type: integer}}}
      done:
        final: true
        exit: 0
        schema: {type: object, required: [type, total], properties: {type: {const: done}, total: {type: integer}}}
    runs:
      - stdout: |
          {"type": "tick", "n": "1"}
          {"type": "tock"}
          7
          {"type": "tick", "n": 2}
          {"type": "done"}
        exit: 0
        error: [n]
        line: 1
        tolerant:
          outcome: [tick, null, null, tick, done]
          problems: [[0, n], [1, type], [2], [4, total]]
          lost: [[0, n], [1], [2], [4, total]]
      - stdout: '{"type": "done", "total": 1}'
        exit: 3
        error: []
        line: 1
        tolerant: {outcome: [done], problems: [[0]], lost: []}
      - {stdout: '{"type": "tick", "n": 1}', exit: 0, error: []}
      - {stdout: "{\"type\": \"tick\", \"n\": 1}\n{\"type\": \"do", exit: 0, error: [], line: 2}
      - {stdout: '{"type": "done", "total": 1}', exit: -9, error: []}
  stream with no end:
    framing: ndjson
    shared: []
    outcomes:
      row: {exit: 0, schema: {type: object, required: [n], properties: {n: {type: integer}}}}
      silent: {exit: 0, prints: empty}
    runs:
      - stdout: '{"m": 1}'
        exit: 0
        error: [n]
        line: 1
        tolerant: {outcome: [null], problems: [[0, n]], lost: [[0]]}
      - {stdout: '{"message": "disk full"}', exit: 1, error: [n], line: 1}
      # Only its status can show that such a stream is whole.
      - {stdout: '{"n": 1}', exit: 1, error: []}
