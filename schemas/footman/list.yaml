$defs:
  Catalog:
    type: object
    required: [schema, tree]
    properties:
      schema: {$ref: "common.yaml#/$defs/SchemaVersion"}
      tree: {$ref: "#/$defs/TaskTree"}
    examples:
      - schema: 1
        tree:
          help: ""
          tasks:
            bundle:
              help: Pack the site.
              params: [{name: level, kind: option, default: 6, types: [int], min: 1, max: 9}]
          groups:
            db:
              help: Database chores
              tasks: {seed: {help: Load sample rows., params: []}}
              groups: {}
          globals: []
          global_help: {--version: print the version}
          project: true

  TaskTree:
    description: The root group, with facts about the runner as a whole.
    type: object
    allOf: [{$ref: "#/$defs/TaskGroup"}]
    x-always: [globals, global_help, project]
    properties:
      globals:
        description: The global options that plugins add.
        type: array
        items: {$ref: "#/$defs/GlobalOption"}
      global_help:
        description: A line of help for each spelling of footman's own global options.
        type: object
        additionalProperties: {type: string}
        x-varies: true
      project: {type: boolean, description: Whether the tree was built for a project directory.}

  TaskGroup:
    description: Tasks that share a dotted prefix.
    type: object
    required: [help, tasks, groups]
    properties:
      help: {type: string, description: The group's one-line help. May be empty.}
      tasks: {type: object, additionalProperties: {$ref: "#/$defs/Task"}, description: "Its tasks, by name."}
      groups: {type: object, additionalProperties: {$ref: "#/$defs/TaskGroup"}, description: "Its subgroups, by name."}
      default: {$ref: "#/$defs/Task", description: The task that the group's bare name runs.}
      default_fanout: {type: boolean, description: Whether that default runs the group's other tasks.}
      hidden: {$ref: "#/$defs/Hidden"}
      unexposed: {$ref: "#/$defs/Unexposed"}
      mounted_from: {type: string, description: The plugin or module that supplied the whole group.}

  Task:
    description: A task that can be named on the command line.
    type: object
    required: [help, params]
    properties:
      help: {$ref: "#/$defs/Summary"}
      long: {type: string, description: The rest of the docstring.}
      params: {$ref: "parameters.yaml#/$defs/Parameters"}
      uses: {type: array, items: {type: string}, description: The global options that it reads.}
      returned: {$ref: "returns.yaml#/$defs/ReturnShape", description: The shape that it declares it returns.}
      returned_doc: {$ref: "#/$defs/ReturnsDoc"}
      emits: {type: boolean, description: "True if it is annotated `Stdout[T]`."}
      hidden: {$ref: "#/$defs/Hidden"}
      unexposed: {$ref: "#/$defs/Unexposed"}
      disabled: {type: string, description: Why it cannot run on this machine.}
      global: {type: boolean, description: True if it is built in or comes from the user's own tasks file.}
      mounted_from: {type: string, description: The plugin or module that supplied it.}
      shadows: {$ref: "#/$defs/ShadowedTask"}
      infinite: {type: boolean, description: True if it runs until it is stopped.}
      interactive: {type: boolean, description: True if it takes over the terminal.}
      confirm: {type: string, description: The question asked before it runs.}
      lane:
        description: How it is kept apart from other tasks.
        type: string
        x-extensible-enum:
          serial: Never beside another serial task.
          exclusive: Never beside any other task.
      retries: {type: integer, description: How many further attempts it gets after a failure.}
      timeout: {type: number, description: Its time limit in seconds.}

  ShadowedTask:
    description: The task of the same name that this one overrides.
    type: object
    required: [params, where]
    properties:
      params: {$ref: "parameters.yaml#/$defs/Parameters"}
      where: {type: string, description: "Where it is defined, as `file:line`. Empty if unknown."}

  GlobalOption:
    description: An option that goes before the first task.
    type: object
    allOf: [{$ref: "parameters.yaml#/$defs/Parameter"}]
    required: [owner]
    properties:
      help: {type: string, description: The option's one-line help.}
      owner: {type: string, description: The module that defines it.}

  Summary: {type: string, description: The first line of the docstring. May be empty.}
  ReturnsDoc: {type: string, description: "The docstring's `Returns` section, in Google, NumPy or Sphinx style."}
  Hidden: {type: boolean, description: True if text listings leave it out. It can still be run.}
  Unexposed:
    description: True if it cannot be run here, being meant only for inside a project or only for outside one.
    type: boolean
