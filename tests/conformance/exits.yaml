# Exit statuses, in the format of outcomes.yaml. A run without `exit` is read without one.
commands:
  by status:
    outcomes:
      clean: {exit: 0, schema: &report {type: object, required: [n], properties: {n: {type: integer}}}}
      dirty: {exit: [1, 2], schema: *report}
    runs:
      - {stdout: '{"n": 0}', exit: 0, outcome: clean}
      - {stdout: '{"n": 0}', exit: 2, outcome: dirty}
      - {stdout: '{"n": 0}', exit: 3, error: []}
      - {stdout: '{"n": 0}', error: []}
  nonzero:
    outcomes:
      failed: {exit: nonzero, schema: *report}
      silent: {exit: nonzero, stdout: empty}
    runs:
      - {stdout: '{"n": 0}', outcome: failed}
      - {stdout: '{"n": 0}', exit: 255, outcome: failed}
      - {stdout: '{"n": 0}', exit: 0, error: []}
      - {stdout: '{"n": 0}', exit: -9, error: []}
      - {stdout: '{"n": 0}', exit: 3221225477, error: []}
      - {stdout: '{"n": 0}', exit: 130, outcome: failed}
      - {stdout: "", exit: 1, outcome: silent}
      - {stdout: "", exit: 137, error: []}
  listed signal:
    outcomes:
      stopped: {exit: [0, -15], schema: *report}
    runs:
      - {stdout: '{"n": 0}', exit: -15, outcome: stopped}
      - {stdout: '{"n": 0}', exit: -9, error: []}
  exit key:
    outcomes:
      ended: {exit_key: n, schema: *report}
    runs:
      - {stdout: '{"n": 4}', exit: 4, outcome: ended}
      - {stdout: '{"n": 4}', exit: 5, error: []}
