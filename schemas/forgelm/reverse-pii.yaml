$defs:
  Scanned:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [query_hash, identifier_type, scan_mode, salt_source, matches, files_scanned, match_count]
    properties:
      query_hash:
        $ref: common.yaml#/$defs/Digest
        x-varies: true
        description: SHA-256 of the salt and the query. `purge` uses the same salt, so its `target_id` in the audit log compares with this.
      identifier_type:
        enum: [literal, email, phone, tr_id, us_ssn, iban, credit_card, custom]
        description: The value of `--type`.
        x-meanings:
          literal: Plain text. The default.
          email: An email address.
          phone: A phone number.
          tr_id: A Turkish identity number.
          us_ssn: A US social security number.
          iban: A bank account number.
          credit_card: A card number.
          custom: A regular expression.
      scan_mode:
        enum: [plaintext, hash]
        description: What was searched for.
        x-meanings:
          plaintext: The query itself. The default.
          hash: The salted digest of the query, with `--salt-source`.
      salt_source:
        enum: [plaintext, per_dir, env_var]
        description: Where the salt came from. The audit event records it too.
        x-meanings:
          plaintext: No `--salt-source` was given.
          per_dir: The salt file of the output folder.
          env_var: That file, mixed with `FORGELM_AUDIT_SECRET`.
      matches: {type: array, items: {$ref: "#/$defs/MatchedLine"}, description: Every line that matched.}
      files_scanned:
        type: array
        items: {$ref: "#/$defs/ScannedFile"}
        description: Every file searched, in the order that the patterns gave.
      match_count: {type: integer, description: Lines that matched.}
    x-invariants:
      - {rule: match_count == length(matches), description: "`match_count` is the length of `matches`."}
      - {rule: "match_count == sum(files_scanned[].match_count)", description: The files' counts add up to `match_count`.}
    examples:
      - success: true
        query_hash: 90d4b7e21c6fa83590d4b7e21c6fa83590d4b7e21c6fa83590d4b7e21c6fa835
        identifier_type: email
        scan_mode: plaintext
        salt_source: plaintext
        matches: [{file: /data/tides.jsonl, line: 7, snippet: Write to harbour@example.org for a berth.}]
        files_scanned: [{path: /data/tides.jsonl, match_count: 1}]
        match_count: 1

  MatchedLine:
    description: A line that holds the identifier.
    type: object
    required: [file, line, snippet]
    properties:
      file: {type: string, description: The absolute path of the file.}
      line: {type: integer, minimum: 1, description: "The line number, from 1."}
      snippet: {type: string, maxLength: 160, description: "The match and the text on both sides, with `…` where it was cut."}

  ScannedFile:
    description: A file that was searched.
    type: object
    required: [path, match_count]
    properties:
      path: {type: string, description: The absolute path of the file.}
      match_count: {type: integer, description: Lines that matched.}
