$defs:
  AnnexCheck:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Verdict"]
    required: [missing_fields, manifest_hash_actual, manifest_hash_expected]
    properties:
      missing_fields:
        $ref: common.yaml#/$defs/Strings
        description: Required fields that are absent or empty. A nested one is dotted, as in `system_identification.system_name`.
      manifest_hash_actual:
        type: string
        description: The SHA-256 of the record without its `metadata`, in hex with no prefix. Empty if no hash was compared.
      manifest_hash_expected:
        type: string
        description: The file's own `metadata.manifest_hash`. Empty if no hash was compared.

  AnnexValid:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Valid", $ref: "#/$defs/AnnexCheck"]
    x-invariants:
      - rule: length(missing_fields) == `0` && manifest_hash_actual == manifest_hash_expected
        description: No field is missing, and the hashes are equal.
    examples:
      - {success: true, valid: true, reason: All fields are filled in., missing_fields: [],
         manifest_hash_actual: 5f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd396,
         manifest_hash_expected: 5f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd396,
         path: /data/annex.json}

  AnnexIncomplete:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/AnnexCheck"]
    examples:
      - {success: false, valid: false, reason: A required field is missing., missing_fields: [risk_management],
         manifest_hash_actual: "", manifest_hash_expected: "", path: /data/annex.json}

  AnnexTampered:
    type: object
    allOf: [$ref: "verify.yaml#/$defs/Invalid", $ref: "#/$defs/AnnexCheck"]
    x-invariants:
      - rule: length(missing_fields) == `0` && manifest_hash_actual != manifest_hash_expected
        description: No field is missing, and the hashes differ.
    examples:
      - {success: false, valid: false, reason: The hash does not match., missing_fields: [],
         manifest_hash_actual: c19e46b80a7d25f3c19e46b80a7d25f3c19e46b80a7d25f3c19e46b80a7d25f3,
         manifest_hash_expected: 5f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd3965f2c8e17a04bd396,
         path: /data/annex.json}
