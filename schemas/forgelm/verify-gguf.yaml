$defs:
  GgufCheck:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Verdict"]
    required: [checks]
    properties:
      checks: {$ref: "#/$defs/GgufResults"}
    x-invariants:
      - rule: valid == (checks.magic_ok && !(checks.metadata_error) && checks.sidecar_match != `false`)
        description: The file is valid exactly when no check that ran has failed.

  GgufResults:
    description: The result of each check.
    type: object
    required: [magic_ok, metadata_parsed, sidecar_present, sidecar_match]
    x-always: [metadata_error]
    dependentRequired: {sha256_actual: [sha256_expected], sha256_expected: [sha256_actual]}
    properties:
      magic_ok: {type: boolean, description: "Whether the file starts with `GGUF`. If not, nothing else is checked."}
      metadata_parsed: {type: boolean, description: Whether the metadata was read. Also false without the `gguf` package.}
      metadata_error: {type: [string, "null"], description: Why the metadata could not be read. Null if it was read or skipped.}
      tensor_count: {type: integer, description: "The number of tensors, if the metadata was read."}
      sidecar_present: {type: boolean, description: Whether `PATH.sha256` was found.}
      sidecar_match: {type: [boolean, "null"], description: "Whether its digest matches. False if malformed, null with no sidecar."}
      sha256_actual: {$ref: "common.yaml#/$defs/Digest", description: "The digest of the file, if there is a sidecar."}
      sha256_expected: {type: string, description: "The first word of the sidecar, even if it is no digest."}
    x-invariants:
      - rule: sidecar_present == (sidecar_match != `null`) && sidecar_present == (sha256_actual != `null`)
        description: "`sidecar_match` and the digests have values exactly when there is a sidecar."

  GgufValid:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Valid", $ref: "#/$defs/GgufCheck"]
    examples:
      - success: true
        valid: true
        reason: GGUF magic OK
        checks: {magic_ok: true, metadata_parsed: false, metadata_error: null, sidecar_present: false, sidecar_match: null}
        path: /data/tern.gguf

  GgufCorrupt:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/GgufCheck"]
    examples:
      - success: false
        valid: false
        reason: The sidecar does not match.
        checks: {magic_ok: true, metadata_parsed: false, metadata_error: null, sidecar_present: true, sidecar_match: false,
                 sha256_actual: 71b3f9d20e58ca4671b3f9d20e58ca4671b3f9d20e58ca4671b3f9d20e58ca46,
                 sha256_expected: d82a60c5b91e47f3d82a60c5b91e47f3d82a60c5b91e47f3d82a60c5b91e47f3}
        path: /data/tern.gguf

  GgufUnchecked:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/GgufCheck"]
    examples:
      - success: false
        valid: false
        reason: Not a GGUF file.
        checks: {magic_ok: false, metadata_parsed: false, metadata_error: null, sidecar_present: false, sidecar_match: null}
        path: /data/tern.zip
