$defs:
  Key:
    description: One password of the repository.
    type: object
    required: [current, id, userName, hostName, created]
    properties:
      current: {type: boolean, description: Whether this run opened the repository with it.}
      id: {$ref: "common.yaml#/$defs/Id", description: Names the key in other commands.}
      userName: {type: string, description: The user who added it.}
      hostName: {type: string, description: The machine where it was added.}
      created: {type: string, x-varies: true, description: "When it was added, as `2027-01-31 08:00:00`. This is local time, with no zone."}
