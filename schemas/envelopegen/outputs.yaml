$defs:
  Generated:
    $ref: "common.yaml#/$defs/Envelope"
    required: [written, removed, unchanged]
    properties:
      ok: {const: true}
      findings: {items: {$ref: "#/$defs/OutputFinding"}}
      written: {$ref: "common.yaml#/$defs/Written"}
      removed: {$ref: "common.yaml#/$defs/Removed"}
      unchanged: {type: integer, minimum: 0, description: How many outputs were up to date already.}

  Check:
    $ref: "common.yaml#/$defs/Envelope"
    required: [checked]
    properties:
      findings: {items: {$ref: "#/$defs/OutputFinding"}}
      checked: {type: integer, minimum: 0, description: How many outputs the contracts have.}

  Translated:
    $ref: "common.yaml#/$defs/Envelope"
    required: [written, languages]
    properties:
      ok: {const: true}
      findings: {items: {$ref: "common.yaml#/$defs/Finding"}}
      written: {$ref: "common.yaml#/$defs/Written"}
      languages:
        description: An entry for each `.po` file.
        type: array
        items: {$ref: "#/$defs/Translation"}

  Built:
    $ref: "common.yaml#/$defs/Envelope"
    required: [site, languages, written, removed]
    properties:
      ok: {const: true}
      findings: {items: {$ref: "#/$defs/OutputFinding"}}
      site: {type: string, description: The folder of the site.}
      languages: {type: array, items: {type: string}, description: The tag of each language that the site has.}
      written: {$ref: "common.yaml#/$defs/Written"}
      removed: {$ref: "common.yaml#/$defs/Removed"}

  OutputFinding:
    description: A finding about a contract, an output or a translation.
    $ref: "common.yaml#/$defs/Finding"
    properties:
      diff: {type: string, description: "For a stale or edited output, the first lines that differ."}
      language: {type: string, description: "For a finding about a translation, the tag of its language."}
      source: {type: string, description: "For a gap in a translation, the text to translate."}
      done: {$ref: "#/$defs/Done"}
      total: {$ref: "#/$defs/Total"}

  Translation:
    description: One contract in one language.
    type: object
    required: [contract, language, file, done, total]
    properties:
      contract: {type: string, description: The contract's name.}
      language: {type: string, description: "The language's tag, such as `tr`."}
      file: {type: string, description: The `.po` file.}
      done: {$ref: "#/$defs/Done"}
      total: {$ref: "#/$defs/Total"}
    x-invariants:
      - rule: done <= total
        description: No more texts are done than there are.

  Done: {type: integer, minimum: 0, description: How many of a language's texts have a current translation.}
  Total: {type: integer, minimum: 0, description: How many texts the language has to translate.}
