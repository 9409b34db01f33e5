# Where prose ends and JSON begins, in the format of channels.yaml.
commands:
  lines:
    framing: ndjson
    prose: true
    outcomes:
      tick: &tick
        schema: {type: object, required: [n], properties: {n: {type: integer}, name: {type: string}}}
    runs: &stream
      # Prose may have terminal codes and brackets, and may quote what could not be a record.
      - {stdout: "\ufeffstart\n{\"n\":1}\n", exit: 0, outcome: ["> start", tick]}
      - {stdout: "\e[1mgot\e[0m {\"a\": [1]}\n{\"n\":1}\n", exit: 0, outcome: ["> \e[1mgot\e[0m {\"a\": [1]}", tick]}
      - {stdout: "1%\r\e[K2%\n{\"n\":1}\n", exit: 0, outcome: ["> 1%\r\e[K2%", tick]}
      - {stdout: "args: [\"a\", \"}\"] in [0, 1) {}\n{\"n\":1}\n", exit: 0, outcome: ["> args: [\"a\", \"}\"] in [0, 1) {}", tick]}
      - {stdout: "expected '[' in \"name\": 3\n{\"n\":1}\n", exit: 0, outcome: ["> expected '[' in \"name\": 3", tick]}
      - {stdout: "1 | fn main() {\n{\"n\":1}\n", exit: 0, outcome: ["> 1 | fn main() {", tick]}
      - {stdout: "got {\n \"a\": 1\n}\n{\"n\":1}\n", exit: 0, outcome: ["> got {", ">  \"a\": 1", "> }", tick]}
      # A record is never prose.
      - {stdout: "a\n\e[1;39m{\e[0m\e[34;1m\"n\"\e[0m:1\e[1;39m}\e[0m\n", exit: 0, error: [], line: 2}
      - {stdout: "50%\r\e[K{\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "|\b{\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "\e]0;[title\a\e[?25l{\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "⠋ {\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\"n\":1} done\n", exit: 0, error: [], line: 1}
      - {stdout: "5\" disk [#{\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\"\\u006e\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "a\n\ufeff{\"n\":1}\n", exit: 0, error: [], line: 2}
      # Nor is one that is damaged too.
      - {stdout: "50%\r{\"other\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\"name\":3}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\"n\":1,warning\n\"a\":2}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\n50% \"n\": 1\n}\n", exit: 0, error: [], line: 2}
      - {stdout: "{\"n\":1}\nScanning... {\"na", exit: 0, error: [], line: 2}
      # Nor is a part of a value a record.
      - {stdout: "Scanning... [\nwarning\n{\"n\":1}\n", exit: 0, error: [], line: 3}
      - {stdout: "got {\"a\":\n{\"n\":1}\n}\n", exit: 0, error: [], line: 2}
      - {stdout: "[warning\n{\"n\":1}\n", exit: 0, error: [], line: 2}
      - {stdout: "  {\"n\":1}\n]\n", exit: 0, error: [], line: 2}
  values:
    framing: concatenated
    prose: true
    outcomes: {tick: *tick}
    runs: *stream
  any object:
    framing: ndjson
    prose: true
    outcomes:
      value: {schema: {type: object}}
    runs:
      - {stdout: "use {} or [1]\n{}\n", exit: 0, outcome: ["> use {} or [1]", value]}
      - {stdout: "got {\"a\": 1}\n{}\n", exit: 0, error: [], line: 1}
      - {stdout: "50% {}\n", exit: 0, error: [], line: 1}
  document:
    prose: true
    outcomes:
      tick: *tick
      said: {prints: text}
    runs:
      - {stdout: "\ufeffgot {\"a\": 1}\n{\"n\":1}\n", exit: 0, outcome: ["> got {\"a\": 1}", tick]}
      - {stdout: "got {\"a\": 1}\n", exit: 0, outcome: [said]}
      - {stdout: "Scanning... {\"n\":1}\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... {\n \"in\": [\n  {\n   \"n\": 1\n  }\n ],\n \"n\": 2\n}\n", exit: 0, error: [], line: 3}
      - {stdout: "{\"n\":1}]}\n", exit: 0, error: [], line: 1}
  array:
    prose: true
    outcomes:
      listed: {schema: {type: array, items: {type: integer}}}
      said: {prints: text}
    runs:
      - {stdout: "[ ] see [1] below\n[2]\n", exit: 0, outcome: ["> [ ] see [1] below", listed]}
      - {stdout: "[1, NaN]\n", exit: 0, error: [], line: 1}
      - {stdout: "\e[1m[\e[0m1\e[1m]\e[0m\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... []\n", exit: 0, error: [], line: 1}
      - {stdout: "Scanning... [\n 1,\n 2\n]\n", exit: 0, error: [], line: 4}
  text:
    outcomes:
      tick: {<<: *tick, exit: 1}
      crash: {exit: [1, 2], prints: text}
    runs:
      - {stdout: "bad reply {\"a\": 1}\n", exit: 1, outcome: crash}
      - {stdout: "warning\n{\"n\":1}\n", exit: 1, error: []}
      - {stdout: "\e[1m{\e[0m\"n\":1}\n", exit: 1, error: []}
      - {stdout: "Scanning... {\"n\":1}\n", exit: 1, error: []}
      - {stdout: "Scanning... {\"n\":1}\n", exit: 2, outcome: crash}
  text for a stream:
    framing: ndjson
    outcomes:
      tick: *tick
      crash: {exit: 1, prints: text}
    runs:
      - {stdout: "bad reply {\"a\": 1}\n", exit: 1, outcome: [crash]}
      - {stdout: "⠋ {\"n\":1}\n", exit: 1, error: [], line: 1}
      - {stdout: "warning\n{\"n\":1}\n", exit: 1, error: [], line: 1}
  fallback:
    outcomes:
      silent: {prints: empty}
      fatal: {<<: *tick, channel: stderr, exit: 1, prose: true}
    runs:
      - {stderr: "bad reply {\"a\": 1}\n", exit: 1, outcome: [silent]}
      - {stderr: "Scanning... {\"n\":1}\n", exit: 1, error: [], line: 1, "on": stderr}
      - {stderr: "\e[1m{\e[0m\"n\":1}\n", exit: 1, error: [], line: 1, "on": stderr}
