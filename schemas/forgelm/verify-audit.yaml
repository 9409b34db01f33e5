$defs:
  LogCheck:
    type: object
    required: [entries_count, hmac_verified, errors]
    properties:
      entries_count: {type: integer, description: "Non-blank lines read, whether or not they verified."}
      hmac_verified:
        type: [boolean, "null"]
        description: Null with no secret, as when `--hmac-secret-env` names an unset variable. Otherwise the same as `valid`, so false need not mean a bad HMAC.
      errors:
        $ref: common.yaml#/$defs/Strings
        description: "The first fault. It starts with `line N: `, counted from 1, unless it concerns the whole file."
    x-invariants:
      - rule: (valid && length(errors) == `0`) || (!valid && length(errors) == `1`)
        description: "`errors` is empty for a valid log, and otherwise has one entry."
      - rule: hmac_verified == `null` || hmac_verified == valid
        description: "`hmac_verified` is null or equals `valid`."

  LogIntact:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Valid", $ref: "#/$defs/LogCheck"]
    properties:
      entries_count: {minimum: 1}
    examples:
      - {success: true, valid: true, entries_count: 14, hmac_verified: null, errors: []}

  LogBroken:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/LogCheck"]
    examples:
      - {success: false, valid: false, entries_count: 14, hmac_verified: false, errors: ["line 9: HMAC mismatch"]}

  LogUnchecked:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/LogCheck"]
    examples:
      - {success: false, valid: false, entries_count: 0, hmac_verified: null, errors: [The log has no entries.]}
