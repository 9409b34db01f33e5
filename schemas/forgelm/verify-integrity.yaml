$defs:
  ModelCheck:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Verdict"]
    required: [changed, removed, added, verified_count]
    properties:
      changed: {$ref: "common.yaml#/$defs/Strings", description: Files whose digest differs from the manifest.}
      removed: {$ref: "common.yaml#/$defs/Strings", description: Files in the manifest and not on disk.}
      added: {$ref: "common.yaml#/$defs/Strings", description: Files on disk and not in the manifest.}
      verified_count: {type: integer, description: Files that match.}

  ModelIntact:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Valid", $ref: "#/$defs/ModelCheck"]
    x-invariants:
      - {rule: "!(changed || removed || added)", description: All three lists are empty.}
    examples:
      - {success: true, valid: true, reason: Every file matches., changed: [], removed: [], added: [],
         verified_count: 4, path: /data/runs/final_model}

  ModelChanged:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/ModelCheck"]
    x-invariants:
      - {rule: "length(changed || removed || added) > `0`", description: At least one list names a file.}
    examples:
      - {success: false, valid: false, reason: One file changed., changed: [config.json], removed: [], added: [],
         verified_count: 3, path: /data/runs/final_model}

  ManifestUnusable:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/ModelCheck"]
    x-invariants:
      - {rule: "!(changed || removed || added)", description: All three lists are empty.}
    examples:
      - {success: false, valid: false, reason: The manifest lists no files., changed: [], removed: [], added: [],
         verified_count: 0, path: /data/runs/final_model}
