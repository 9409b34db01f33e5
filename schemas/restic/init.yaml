$defs:
  Initialized:
    description: The repository is ready.
    type: object
    required: [message_type, id, repository]
    properties:
      message_type: {const: initialized, description: The kind of record.}
      id: {$ref: "common.yaml#/$defs/Id", description: Tells this repository from all others.}
      repository: {type: string, description: Its path or URL.}
