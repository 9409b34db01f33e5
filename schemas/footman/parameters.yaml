$defs:
  Parameters:
    description: The task's parameters, in the order of its signature.
    type: array
    items: {$ref: "#/$defs/Parameter"}

  Parameter:
    description: One input of a task. Optional keys appear only where they apply.
    type: object
    required: [name, kind]
    properties:
      name: {type: string, description: The name as spelt on the command line.}
      kind:
        description: How the value is given.
        type: string
        enum: [flag, option, positional, variadic, stdin]
        x-meanings:
          flag: A switch, `--name` or `--no-name`.
          option: A named value, `--name=VALUE`.
          positional: A value identified by its position.
          variadic: All the remaining values.
          stdin: Only as a document on stdin, since it holds records or collections.
      doc: {type: string, description: "The author's help, from `doc()` or the docstring."}
      required: {type: boolean, description: True if this flag or option must be given.}
      optional: {type: boolean, description: True if this positional may be left out.}
      default: {description: "The value used when none is given, of any JSON type."}
      computed: {type: boolean, description: True if the default is worked out at run time.}
      env: {type: string, description: The environment variable to fall back on.}
      types: {$ref: "#/$defs/ScalarTypes", description: The types that the value is converted to. Absent for plain text.}
      choices: {$ref: "#/$defs/Choices", description: The values allowed.}
      accepts:
        description: Further spellings of the choices, namely an enum's aliases and values.
        type: array
        items: {type: string}
      dynamic: {$ref: "#/$defs/Completer"}
      min: {type: number, description: The lowest value allowed.}
      max: {type: number, description: The highest value allowed.}
      path:
        description: What the path must point to.
        type: string
        x-extensible-enum:
          exists: Anything that exists.
          file: A file.
          dir: A directory.
      glob: {type: string, description: A pattern that narrows file completion. It rejects nothing.}
      multiple: {type: boolean, description: True if it takes several values.}
      nosplit: {type: boolean, description: True if commas do not separate values.}
      mapping: {type: boolean, description: True if it takes `KEY=VALUE` pairs.}
      key_types: {$ref: "#/$defs/ScalarTypes", description: The types of a mapping's keys.}
      value_types: {$ref: "#/$defs/ScalarTypes", description: The types of a mapping's values.}
      value_choices: {$ref: "#/$defs/Choices", description: The values that a mapping allows.}
      secret: {type: boolean, description: True if it is prompted for without echo.}
      hidden: {type: boolean, description: True if help leaves it out.}
      stdin:
        description: How it reads stdin, which is `text`, `bytes`, `lines`, `json`, or `field:NAME` for one key of a JSON object.
        type: string
      shape: {$ref: "#/$defs/InputShape", description: The JSON document that it expects on stdin.}
      group: {$ref: "#/$defs/ValueGroup"}

  ScalarTypes:
    type: array
    items: {$ref: "#/$defs/ScalarType"}

  ScalarType:
    type: string
    x-extensible-enum:
      bool: A boolean.
      int: An integer.
      float: A number.
      path: A path, as a string.
      str: A string.

  Choices:
    description: They come from an `Enum` or a `Literal`.
    type: array
    items: {type: string}

  Completer:
    description: Present if a function supplies the choices at run time. They are not listed here.
    type: object
    required: [strict]
    properties:
      strict: {type: boolean, description: Whether other values are rejected.}

  InputShape:
    description: A dataclass, `NamedTuple`, `TypedDict` or class with an annotated `__init__`.
    type: object
    required: [name]
    properties:
      name: {type: string, description: The name of the Python class.}
      fields:
        description: Its fields. Absent where a record contains itself, since it is spelt out further up.
        type: array
        items: {$ref: "#/$defs/InputField"}

  InputField:
    description: One field of a record. With no `types`, `choices` or `shape`, its JSON is passed on as it is.
    type: object
    required: [name]
    properties:
      name: {type: string, description: The key in the document.}
      required: {type: boolean, description: True if the field has no default.}
      types: {$ref: "#/$defs/ScalarTypes", description: The types that the field is converted to.}
      choices: {$ref: "#/$defs/Choices", description: The values allowed.}
      many:
        description: The Python container, if the field is a collection.
        type: string
        x-extensible-enum: [list, tuple, set, frozenset]
      shape: {$ref: "#/$defs/InputShape", description: The record that the field holds.}

  ValueGroup:
    description: How to give a record of scalars on the command line, which takes precedence over stdin.
    type: object
    required: [names, types, min, max, many, label]
    properties:
      names:
        description: The name of each position, or null for a plain tuple.
        type: [array, "null"]
        items: {type: string}
      types: {type: array, items: {$ref: "#/$defs/ScalarTypes"}, description: The types of each position.}
      min: {type: integer, description: The fewest values in one group.}
      max: {type: integer, description: The most values in one group.}
      many: {type: boolean, description: Whether the group may repeat.}
      label: {type: string, description: The placeholder that help shows.}
    x-invariants:
      - rule: min <= max
        description: "`min` is at most `max`."
