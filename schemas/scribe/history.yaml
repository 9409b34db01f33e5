# Logs, descriptions of changes, and merges.
$defs:
  LogPage:
    type: object
    x-partial: true
    required: [notes_available]
    properties:
      notes_available: {type: boolean, description: "False if the server is too old to have descriptions, which leaves each `note` null."}
    additionalProperties:
      description: The rows, in a list whose key is not documented.
      anyOf:
        - {type: array, items: {$ref: "#/$defs/LogRow"}}
        - {x-partial: true}
    examples:
      - {notes_available: true}

  LogRow:
    type: object
    x-partial: true
    x-notes:
      - A revision is identified by its branch ID and its path at the time. Branch names are today's, even in a pinned snapshot.
    required: [message, note]
    properties:
      change: {$ref: "common.yaml#/$defs/Revision", description: The change.}
      message: {type: string, description: The message that it was submitted with.}
      note:
        anyOf: [{$ref: "#/$defs/ChangeNote"}, {type: "null"}]
        description: The current description, if one was recorded after the change was accepted.
      path: {type: string, description: "In a file's log, its path at the time."}
      moved_from:
        anyOf: [{$ref: "#/$defs/MoveOrigin"}, {type: "null"}]
        description: In a file's log, where the file was moved from, or null.
      history_snapshot: {$ref: "common.yaml#/$defs/RevisionOrNull", description: "With `--all-branches`, the highest repository change considered. Otherwise null."}
      in_ancestry:
        type: [boolean, "null"]
        description: With `--all-branches`, whether the commit that accepted this revision is an ancestor of the selected branch. Otherwise null.
        x-warnings: [True does not mean that a merge kept this revision's content. False marks related work outside the branch's ancestry.]
    examples:
      - {change: 43, message: Widen the pier, note: null, path: maps/harbor.lvl,
         moved_from: {path: maps/port.lvl, change: 38}, history_snapshot: 44, in_ancestry: true}

  MoveOrigin:
    type: object
    required: [path, change]
    properties:
      path: {type: string, description: The old path.}
      change: {$ref: "common.yaml#/$defs/Revision", description: The change at that path.}

  ChangeNote:
    type: object
    required: [change, revision, author, text, time]
    properties:
      change: {$ref: "common.yaml#/$defs/Revision", description: The change described.}
      revision: {type: integer, minimum: 0, description: The revision of the description.}
      author: {type: string, description: Who wrote it.}
      text: {type: string, description: The description.}
      time: {x-partial: true, description: When it was recorded.}
    examples:
      - {change: 43, revision: 1, author: builder, text: Widen the pier for two boats, time: 1790000000000}

  NestedNote:
    type: object
    x-partial: true
    required: [note]
    properties:
      note: {$ref: "#/$defs/ChangeNote", description: The description that was recorded.}
    examples:
      - note: {change: 43, revision: 1, author: builder, text: Widen the pier for two boats, time: 1790000000000}

  NoteHistory:
    type: object
    required: [change, notes]
    properties:
      change: {$ref: "common.yaml#/$defs/Revision", description: The change described.}
      notes: {type: array, items: {$ref: "#/$defs/ChangeNote"}, description: "Its descriptions, oldest first."}
    examples:
      - change: 43
        notes: [{change: 43, revision: 1, author: builder, text: Widen the pier for two boats, time: 1790000000000}]

  ResolutionReport:
    type: object
    x-partial: true
    required: [source, merge_base]
    properties:
      source:
        anyOf: [{$ref: "#/$defs/MergeSource"}, {type: "null"}]
        description: The pinned source, or null if no merge or cherry-pick is active.
      merge_base:
        $ref: "common.yaml#/$defs/RevisionOrNull"
        description: The base, or null if no merge or cherry-pick is active. A cherry-pick's base is the first parent of the picked change.
    additionalProperties:
      description: The paths, in a list whose key is not documented.
      anyOf:
        - {type: array, items: {$ref: "#/$defs/MergePath"}}
        - {x-partial: true}
    examples:
      - {source: {branch: 9d47f3c0, change: 52}, merge_base: 41}

  MergeSource:
    type: object
    required: [branch, change]
    properties:
      branch: {type: string, description: The source branch.}
      change: {$ref: "common.yaml#/$defs/Revision", description: The source change.}

  # `status` lists every key of a resolution. The reports of `merge` and `resolve` do not.
  MergePath:
    type: object
    x-partial: true
    allOf: [{$ref: "#/$defs/Resolution"}]

  Resolution:
    description: One path's part in a merge or cherry-pick.
    type: object
    x-warnings:
      - The conflict stays listed after it is resolved. Read `choice` and `applied` for the present state.
    required: [choice, applied, group, rename, path_conflict]
    properties:
      choice: {x-partial: true, description: The saved choice.}
      applied: {type: boolean, description: Whether the choice has been applied.}
      group: {x-partial: true, description: "Shared by paths whose choices are saved as one, or null."}
      rename:
        anyOf: [{$ref: "#/$defs/RenameSides"}, {type: "null"}]
        description: The file's name on each side, or null.
      path_conflict:
        enum: [rename/rename, rename/delete, destination collision, null]
        description: The conflict over the path itself. Null if at most the content is in question.
        x-meanings:
          rename/rename: Both sides renamed the file.
          rename/delete: One side renamed it and the other deleted it.
          destination collision: Two files claim one path.
      outside_view:
        type: boolean
        description: Whether the saved view excludes the path. If so, applying a choice saves metadata and writes no file.
        x-warnings: [An unresolved path blocks a submit even when it is outside the view.]

  RenameSides:
    type: object
    required: [base, ours, theirs]
    properties:
      base: {type: [string, "null"], description: "The name in the base, or null if deleted."}
      ours: {type: [string, "null"], description: "The name on our side, or null if deleted."}
      theirs: {type: [string, "null"], description: "The name on their side, or null if deleted."}
