# Each keyword of JSON Schema. `valid` values must be read, and each of `invalid` must be
# refused with an error at its path.
shapes:
  type:
    schema: {type: [integer, "null"]}
    valid: [1, -0, 1.0, null, 123456789012345678901234567890]
    invalid: [{value: 1.5}, {value: true}, {value: "1"}, {value: []}]
  number:
    schema: {type: number}
    valid: [1, 1.5, -2.5e-8]
    invalid: [{value: false}, {value: null}]
  enum:
    schema: {enum: [a, 1, null, [1], {k: true}]}
    valid: [a, 1, 1.0, null, [1.0], {k: true}]
    invalid: [{value: A}, {value: true}, {value: [true]}, {value: {k: 1}}]
  const:
    schema: {type: object, properties: {n: {const: 0}, f: {const: false}}}
    valid: [{}, {n: 0, f: false}, {n: 0.0}]
    invalid: [{value: {n: false}, path: [n]}, {value: {f: 0}, path: [f]}]
  boolean schemas:
    schema: {type: object, properties: {any: true, none: false}}
    valid: [{any: [null]}]
    invalid: [{value: {none: null}, path: [none]}]
  no type:
    schema: {properties: {a: {type: string}}, minLength: 2}
    valid: [{a: x}, ab, 1, [], null]
    invalid: [{value: {a: 1}, path: [a]}, {value: a}]

  bounds:
    schema: {type: number, minimum: 1, exclusiveMaximum: 3}
    valid: [1, 2.99]
    invalid: [{value: 0.99}, {value: 3}]
  other bounds:
    schema: {type: integer, exclusiveMinimum: 0, maximum: 9007199254740993}
    valid: [1, 9007199254740993]
    invalid: [{value: 0}, {value: 9007199254740994}]
  multipleOf:
    schema: {type: number, multipleOf: 0.1}
    valid: [0.3, 0, -7]
    invalid: [{value: 0.35}]

  length in code points:
    schema: {type: string, minLength: 2, maxLength: 2}
    valid: [ab, "😀😀"]
    invalid: [{value: "😀"}, {value: abc}]
  pattern:
    schema: {type: string, pattern: '^\w\d$'}
    valid: [a1]
    invalid: [{value: "a1\n"}, {value: "é1"}, {value: "a٧"}]
  unanchored pattern:
    schema: {type: string, pattern: '\p{Lu}'}
    valid: [aÉb]
    invalid: [{value: aéb}]
  annotations:
    schema: {type: string, format: date, default: a, x-extensible-enum: [a], x-invariants: [{rule: "@ == 'a'"}]}
    valid: [a, not a date]
    invalid: [{value: 1}]

  required:
    schema: {type: object, required: [a], x-always: [b], properties: {a: {type: [string, "null"]}, b: {}}}
    valid: [{a: null}, {a: x, unknown: [1]}]
    invalid: [{value: {b: 1}, path: [a]}, {value: [a]}]
  odd keys:
    schema:
      type: object
      required: [__proto__]
      properties: {__proto__: {type: integer}, constructor: {type: integer}, "": {type: integer}}
    valid: [{__proto__: 1}, {__proto__: 1, constructor: 2, "": 3, extra: 4}]
    invalid: [{value: {}, path: [__proto__]}, {value: {__proto__: 1, "": a}, path: [""]}]
  closed object:
    schema: {type: object, properties: {a: {}}, additionalProperties: false}
    valid: [{}, {a: 1}]
    invalid: [{value: {a: 1, b: 2}, path: [b]}]
  map:
    schema: {type: object, additionalProperties: {type: array, items: {type: integer}}, minProperties: 1, maxProperties: 2}
    valid: [{a: []}, {a: [1], b: [2]}]
    invalid: [{value: {a: [1, x]}, path: [a, 1]}, {value: {}}, {value: {a: [], b: [], c: []}}]
  patternProperties:
    schema: {type: object, patternProperties: {^n: {type: integer}, z$: {minimum: 5}}, additionalProperties: {type: string}}
    valid: [{n: 1, nz: 5, other: a}]
    invalid: [{value: {n: a}, path: [n]}, {value: {nz: 4}, path: [nz]}, {value: {o: 1}, path: [o]}]
  propertyNames:
    schema: {type: object, propertyNames: {maxLength: 2}}
    valid: [{ab: 1}]
    invalid: [{value: {abc: 1}, path: [abc]}]
  dependentRequired:
    schema: {type: object, properties: {a: {}, b: {}}, dependentRequired: {a: [b]}}
    valid: [{}, {b: 1}, {a: null, b: null}]
    invalid: [{value: {a: null}, path: [b]}]
  dependentSchemas:
    schema: {type: object, dependentSchemas: {a: {properties: {b: {type: integer}}}}}
    valid: [{b: x}, {a: 1, b: 1}]
    invalid: [{value: {a: 1, b: x}, path: [b]}]
  unevaluatedProperties:
    schema:
      type: object
      properties: {kind: {}}
      if: {required: [kind], properties: {kind: {const: a}}}
      then: {properties: {size: {}}}
      unevaluatedProperties: false
    valid: [{kind: a, size: 1}, {kind: b}]
    invalid: [{value: {kind: b, size: 1}, path: [size]}]

  items:
    schema: {type: array, items: {type: object, required: [n], properties: {n: {type: integer}}}, minItems: 1, maxItems: 2}
    valid: [[{n: 1}], [{n: 1}, {n: 2}]]
    invalid: [{value: [{n: 1}, {n: a}], path: [1, n]}, {value: []}, {value: [{n: 1}, {n: 1}, {n: 1}]}]
  prefixItems:
    schema: {type: array, prefixItems: [{type: string}], items: {type: integer}}
    valid: [[], [a], [a, 1, 2]]
    invalid: [{value: [1], path: [0]}, {value: [a, 1, b], path: [2]}]
  tuple:
    schema: {type: array, prefixItems: [{const: at}, {type: integer}], minItems: 2, maxItems: 2}
    valid: [[at, 1]]
    invalid: [{value: [at]}, {value: [to, 1], path: [0]}]
  uniqueItems:
    schema: {type: array, uniqueItems: true}
    valid: [[1, true], [0, false, null], [{a: 1}, {a: true}]]
    invalid: [{value: [1, 1.0]}, {value: [{a: 1, b: 2}, {b: 2, a: 1}]}]
  contains:
    schema: {type: array, contains: {type: string}, minContains: 2, maxContains: 3}
    valid: [[a, 1, b]]
    invalid: [{value: [a, 1]}, {value: [a, b, c, d]}]
  unevaluatedItems:
    schema: {type: array, prefixItems: [{}], contains: {type: string}, unevaluatedItems: {type: integer}}
    valid: [[null, a, 1]]
    invalid: [{value: [null, a, null], path: [2]}]

  allOf:
    schema:
      allOf:
        - {type: object, required: [a], properties: {a: {type: number}}}
        - {required: [b], properties: {a: {type: integer}}}
    valid: [{a: 1, b: 2}]
    invalid: [{value: {a: 1.5, b: 2}, path: [a]}, {value: {a: 1}, path: [b]}]
  anyOf by tag:
    schema:
      anyOf:
        - {type: object, required: [kind, n], properties: {kind: {const: a}, n: {type: integer}}}
        - {type: object, required: [kind, n], properties: {kind: {const: b}, n: {type: string}}}
    valid: [{kind: a, n: 1}, {kind: b, n: x}]
    invalid: [{value: {kind: b, n: 1}, path: [n]}, {value: {kind: c, n: 1}, path: [kind]}, {value: []}]
  anyOf by keys:
    schema:
      anyOf:
        - {type: object, required: [path], properties: {path: {type: string}}}
        - {type: object, required: [url], properties: {url: {type: string}}}
    valid: [{path: a}, {url: a}, {path: 1, url: a}]
    invalid: [{value: {url: 1}, path: [url]}]
  oneOf:
    schema: {oneOf: [{type: integer}, {type: number, minimum: 2}]}
    valid: [1, 2.5]
    invalid: [{value: 2}, {value: a}]
  not:
    schema: {type: object, not: {required: [a, b]}}
    valid: [{a: 1}, {b: 1}]
    invalid: [{value: {a: 1, b: 1}}]
  if:
    schema:
      type: object
      properties: {ok: {type: boolean}}
      if: {properties: {ok: {const: true}}}
      then: {required: [value]}
      else: {required: [error]}
    valid: [{ok: true, value: 1}, {ok: false, error: a}, {value: 1}]
    invalid: [{value: {ok: false, value: 1}, path: [error]}, {value: {}, path: [value]}]

  $ref:
    schema:
      type: object
      properties: {name: {$ref: "#/$defs/Name", maxLength: 2}, next: {$ref: "#"}}
      $defs: {Name: {type: string}}
    valid: [{next: {next: {name: ab}}}]
    invalid: [{value: {next: {next: {name: abc}}}, path: [next, next, name]}]
  $dynamicRef:
    schema: {$dynamicAnchor: tree, type: array, items: {$dynamicRef: "#tree"}}
    valid: [[[], [[]]]]
    invalid: [{value: [[1]], path: [0, 0]}]
  2019-09:
    schema: {$schema: "https://json-schema.org/draft/2019-09/schema", type: array, items: {$recursiveRef: "#"}}
    valid: [[[]]]
    invalid: [{value: [1], path: [0]}]
  draft 7 tuples:
    schema: {$schema: "http://json-schema.org/draft-07/schema#", type: array, items: [{type: string}], additionalItems: false}
    valid: [[a]]
    invalid: [{value: [a, b], path: [1]}]
  draft 7 dependencies:
    schema: {$schema: "http://json-schema.org/draft-07/schema#", type: object, dependencies: {a: [b], c: {required: [d]}}}
    valid: [{a: 1, b: 1}, {d: 1}]
    invalid: [{value: {a: 1}, path: [b]}, {value: {c: 1}, path: [d]}]

  nullable:
    schema:
      type: object
      properties:
        typed: {type: string, minLength: 2, nullable: true}
        listed: {type: string, enum: [a], nullable: yes}
        referred: {$ref: "#/$defs/Job", nullable: true}
        wrapped: {allOf: [{$ref: "#/$defs/Job"}], nullable: true}
        member: {allOf: [{$ref: "#/$defs/Job"}, {nullable: true}]}
        extended: {allOf: [{$ref: "#/$defs/Job"}], properties: {at: {type: string}}, nullable: true}
        branch: {oneOf: [{$ref: "#/$defs/Job"}, {nullable: true}]}
        both: {oneOf: [{type: string, nullable: true}, {type: integer, x-nullable: true}]}
        plain: {$ref: "#/$defs/Job", nullable: false}
        narrowed: {allOf: [{type: string, nullable: true}, {type: string}]}
      $defs: {Job: {type: object, required: [id], properties: {id: {type: integer}}}}
    valid:
      - {typed: null, listed: null, referred: null, wrapped: null, member: null, extended: null, branch: null, both: null}
      - {typed: ab, listed: a, referred: {id: 1}, wrapped: {id: 1}, member: {id: 1}, extended: {id: 1, at: x}, branch: {id: 1}, both: 1}
    invalid:
      - {value: {typed: a}, path: [typed]}
      - {value: {listed: b}, path: [listed]}
      - {value: {referred: {}}, path: [referred, id]}
      - {value: {extended: {id: 1, at: 1}}, path: [extended, at]}
      - {value: {branch: 1}, path: [branch]}
      - {value: {plain: null}, path: [plain]}
      - {value: {narrowed: null}, path: [narrowed]}
  bounds with flags:
    schema: {type: number, minimum: 1, exclusiveMinimum: true, maximum: 3, exclusiveMaximum: false}
    valid: [1.5, 3]
    invalid: [{value: 1}, {value: 3.5}]
  oneOf by format:
    schema:
      type: object
      properties:
        named: {oneOf: [{type: string, enum: [wax]}, {type: string, format: uri}]}
        beside: {type: string, oneOf: [{format: ipv4}, {format: ipv6}]}
        width: {oneOf: [{type: integer, format: int32}, {type: integer, format: int64}]}
        inside:
          oneOf:
            - {type: object, required: [at], properties: {at: {type: string, format: date}}}
            - {type: object, required: [at], properties: {at: {type: string, format: date-time}}}
            - {type: object, required: [id]}
        same: {oneOf: [{type: string, format: uri}, {type: string, format: uri, maxLength: 5}]}
    valid:
      - {named: wax, beside: "::1", width: 1, inside: {at: "2027-01-02"}, same: "urn:a:b"}
      - {named: "urn:a:b", inside: {id: 1}}
    invalid:
      - {value: {named: 1}, path: [named]}
      - {value: {inside: {at: "2027-01-02", id: 1}}, path: [inside]}
      - {value: {same: "a:b"}, path: [same]}
  slow pattern:
    schema:
      type: object
      properties: {name: {type: string, pattern: "^([a-z]+-?)+$"}}
      patternProperties: {"^(a|aa)+$": {type: integer}}
    valid: [{name: a-b, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_: x}]
    invalid:
      - {value: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_}, path: [name]}
      - {value: {aaa: x}, path: [aaa]}
