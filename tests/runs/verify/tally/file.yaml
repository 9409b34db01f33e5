type: object
required: [path, lines, kind, first]
properties:
  path: {type: string}
  lines: {type: integer}
  kind: {type: string, x-extensible-enum: [text, empty]}
  first: {type: [string, "null"]}
