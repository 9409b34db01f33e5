$defs:
  ReturnShape:
    description: A return annotation in footman's own notation.
    type: object
    required: [kind]
    properties:
      kind:
        description: The sort of value.
        type: string
        x-extensible-enum:
          str: A string.
          int: An integer.
          float: A number.
          bool: A boolean.
          none: Always null.
          any: Any value.
          path: A path, as a string.
          datetime: An ISO date and time.
          date: An ISO date.
          time: An ISO time.
          uuid: A UUID, as a string.
          decimal: A decimal, as a string that keeps every digit.
          enum: One of `values`, from an `Enum` or a `Literal`.
          list: An array of `items`, from a list, a set or `tuple[T, ...]`.
          map: An object whose values all have the shape in `values`.
          object: A dataclass or `TypedDict`. With no `fields`, any object.
          row: A `NamedTuple`, written as an array in the order of `fields`.
      name: {type: string, description: The name of the Python class.}
      fields:
        description: The shape of each field, by name.
        type: object
        additionalProperties: {$ref: "#/$defs/ReturnShape"}
      items: {$ref: "#/$defs/ReturnShape", description: The shape of each element.}
      values:
        description: For `enum`, the possible values. For `map`, the shape of each value.
        anyOf: [{type: array}, {$ref: "#/$defs/ReturnShape"}]
      members:
        description: The members of an `Enum` class.
        type: array
        items: {$ref: "#/$defs/EnumMember"}
      nullable: {type: boolean, description: True if the value may also be null.}
      required: {type: boolean, description: False on a `TypedDict` field that may be missing.}
    x-notes:
      - An `int` or `Stdout[int]` annotation declares no shape. Nor does one that this notation cannot express, such as a union of two types; the task still runs and returns as usual. Any other `Stdout[T]` declares `T`.

  EnumMember:
    type: object
    required: [token, value]
    properties:
      token: {type: string, description: How the member is written in output.}
      value: {description: "The member's Python value, of any JSON type."}
      aliases: {type: array, items: {type: string}, description: The member's other names.}
