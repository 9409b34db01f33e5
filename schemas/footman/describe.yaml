$defs:
  TaskContracts:
    type: object
    required: [schema, tasks]
    properties:
      schema: {$ref: "common.yaml#/$defs/SchemaVersion"}
      tasks:
        description: The selected tasks, hidden ones included.
        type: array
        items: {$ref: "#/$defs/TaskContract"}
    x-invariants:
      - rule: tasks[].task == sort(tasks[].task)
        description: Tasks are sorted by name, whatever the order of their definitions.
    examples:
      - schema: 1
        tasks:
          - task: db.tables
            help: Name the tables.
            params: [{name: views, kind: flag, default: false}]
            returns:
              schema: {type: array, items: {type: string}}
              doc: One name for each table.

  TaskContract:
    description: What one task accepts and returns.
    type: object
    required: [task, help, params]
    properties:
      task: {type: string, description: The task's dotted name.}
      help: {$ref: "list.yaml#/$defs/Summary"}
      params: {$ref: "parameters.yaml#/$defs/Parameters"}
      hidden: {$ref: "list.yaml#/$defs/Hidden"}
      returns: {$ref: "#/$defs/Returns"}

  Returns:
    description: What the task says about its return value, if anything.
    type: object
    properties:
      schema: {type: object, description: The declared shape as JSON Schema 2020-12.}
      doc: {$ref: "list.yaml#/$defs/ReturnsDoc"}
