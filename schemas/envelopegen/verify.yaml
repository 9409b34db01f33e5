$defs:
  Verification:
    $ref: "common.yaml#/$defs/Envelope"
    required: [cases, coverage]
    properties:
      findings: {items: {$ref: "#/$defs/Violation"}}
      cases:
        description: All that was checked, captures first.
        type: array
        minItems: 1
        items: {$ref: "#/$defs/Case"}
      coverage: {$ref: "#/$defs/Coverage"}

  Recording:
    $ref: "common.yaml#/$defs/Envelope"
    required: [written, unchanged]
    x-always: [replaced]
    properties:
      findings: {items: {$ref: "#/$defs/Violation"}}
      written: {$ref: "common.yaml#/$defs/Written"}
      unchanged: {type: integer, minimum: 0, description: How many captures were left as they were.}
      replaced:
        description: What was taken out of the captures that were written.
        type: array
        items: {$ref: "#/$defs/Replacement"}

  Replacement:
    description: Values of one kind that were replaced at one place.
    type: object
    required: [file, kind, at, count]
    properties:
      file: {type: string, description: The capture.}
      kind:
        description: What was replaced.
        enum: [secret, address, name, path]
        x-meanings:
          secret: A secret, or a value that `--mask` or `--mask-text` hides.
          address: An e-mail address.
          name: The user's or the host's name.
          path: A folder of the machine that recorded it.
      at: {type: string, description: "The place, for people, such as `argv[2]`, `files[].owner` or `the text`."}
      count: {type: integer, minimum: 1, description: How many values were changed there.}

  Violation:
    description: |
      A finding about a run. Where the output breaks the contract, `file` and `line` are those of
      the broken promise, and `path`, `expected`, `found` and `count` are there.
    $ref: "common.yaml#/$defs/Finding"
    properties:
      case: {$ref: "#/$defs/Subject"}
      path:
        description: The keys and indexes that lead to the fault. Empty for the whole document or record.
        type: array
        items: {type: [string, integer]}
      expected: {type: string, description: "What the contract demands, in words."}
      found: {type: string, description: "What the program printed, in words."}
      count: {type: integer, minimum: 1, description: How often the fault comes in this output. Only the first is listed.}
      channel: {enum: [stderr, file], description: "Where the fault is, unless that is stdout."}
      stdout_line: {type: integer, minimum: 1, description: "For a stream, the line of the record, from 1."}
      stderr_line: {type: integer, minimum: 1, description: The same for a stream on stderr.}
      file_line: {type: integer, minimum: 1, description: The same for a stream in a file.}

  Subject:
    description: Which run it is.
    type: object
    required: [contract, command, kind, name]
    properties:
      contract: {type: string, description: The contract's name.}
      command: {type: string, description: The command's name in the contract.}
      kind:
        description: Where the output came from.
        enum: [scenario, capture, output]
        x-meanings:
          scenario: The program was run.
          capture: A recorded run was read.
          output: It was piped in, or is an example in a page.
      name: {type: string, description: "The scenario's name, the capture's path, `stdin`, or a page's path and line."}

  Case:
    description: One run, and how it fared.
    $ref: "#/$defs/Subject"
    required: [status, outcome]
    properties:
      status:
        description: The verdict.
        enum: [passed, failed, known-fault]
        x-meanings:
          passed: It keeps the contract.
          failed: It has a finding that is an error.
          known-fault: It breaks the contract, as its `violates` says. Its findings are notes.
      outcome:
        description: The outcome that the output was read as, or that of a stream's last good record. Null if there is none.
        type: [string, "null"]

  Coverage:
    description: How much of the chosen commands the runs have shown.
    type: object
    required: [percent, commands, outcomes, keys, values, unseen]
    properties:
      percent: {type: number, minimum: 0, maximum: 100, description: "The four counts together, rounded down to a tenth."}
      commands: {$ref: "#/$defs/Share", description: The commands.}
      outcomes: {$ref: "#/$defs/Share", description: The outcomes. A shared one counts once.}
      keys: {$ref: "#/$defs/Share", description: The optional keys.}
      values: {$ref: "#/$defs/Share", description: "The listed values of sets, open or closed."}
      unseen:
        description: All that no run has shown.
        type: array
        items: {$ref: "#/$defs/Unseen"}
    x-invariants:
      - rule: (percent == `100`) == (length(unseen) == `0`)
        description: 100 percent means that nothing is unseen.

  Share:
    description: How many items of one kind were shown.
    type: object
    required: [shown, total]
    properties:
      shown: {type: integer, minimum: 0, description: How many some run has shown.}
      total: {type: integer, minimum: 0, description: How many the contract has.}
    x-invariants:
      - rule: shown <= total
        description: No more are shown than there are.

  Unseen:
    description: A part of a contract that no run has shown.
    type: object
    required: [kind, contract, name]
    properties:
      kind: {enum: [command, outcome, key, value], description: Which count it belongs to.}
      contract: {type: string, description: The contract's name.}
      name: {type: string, description: "The part, for people, such as `count/counted: unit`."}
