# Repositories, workspaces, views, sync and mounts.
$defs:
  Repository:
    type: object
    required: [id, name, main_branch, head, incarnation, created, storage_compression]
    properties:
      id: {type: string, description: The repository ID.}
      name: {type: string, description: The repository's name.}
      main_branch: {type: string, description: Its main branch.}
      head: {$ref: "common.yaml#/$defs/Revision", description: Its latest change.}
      incarnation: {type: string, description: The repository's incarnation.}
      created: {x-partial: true, description: When it was created.}
      storage_compression: {x-partial: true, description: How its content is compressed in storage.}

  RepositoryReport:
    type: object
    required: [result, repository]
    properties:
      result:
        enum: [created, info]
        description: Which command answered.
        x-meanings: {created: "`repo create`.", info: "`repo info`."}
      repository: {$ref: "#/$defs/Repository", description: The repository.}

  RepositoryList:
    type: object
    required: [repositories]
    properties:
      repositories: {type: array, items: {$ref: "#/$defs/Repository"}, description: The repositories.}
    examples:
      - repositories:
          - {id: a3f09d12, name: atlas, main_branch: 5c2e88b7, head: 44, incarnation: e07b5a91,
             created: 1780000000000, storage_compression: zstd}

  WorkingCopy:
    description: The repository, branch and view that a working copy follows.
    type: object
    required: [repository, repository_name, branch, branch_name, view, view_profile, pending_view]
    properties:
      repository: {type: string, description: The repository ID.}
      repository_name: {type: string, description: The repository's name.}
      branch: {type: string, description: The branch ID.}
      branch_name:
        type: [string, "null"]
        description: The branch's name when the working copy last heard it, or null if it never has.
        x-notes:
          - Creating or registering the workspace stores the name. `switch`, `status --remote` and a rename refresh it. Offline commands repeat what is stored.
      view: {$ref: "#/$defs/View", description: "The view in force, never a pending one."}
      view_profile: {type: [string, "null"], description: "The profile that the view came from, or null."}
      pending_view: {$ref: "#/$defs/PendingViewOrNull"}

  View:
    description: A selection from the repository. An empty list selects all of it.
    type: array
    x-partial: true

  PendingView:
    type: object
    required: [view, profile, target]
    properties:
      view: {$ref: "#/$defs/View", description: The view being changed to.}
      profile: {type: [string, "null"], description: "The profile that the view came from, or null."}
      target: {x-partial: true, description: The target of the change of view.}

  PendingViewOrNull:
    description: An unfinished change of view, or null.
    anyOf: [{$ref: "#/$defs/PendingView"}, {type: "null"}]

  Tags:
    description: Tags, each `name` or `name=value`. There may be none.
    type: array
    items: {type: string}

  WorkspaceReport:
    type: object
    allOf: [{$ref: "#/$defs/WorkingCopy"}]
    required: [root, workspace_id, server, author, tags, readonly_mode, transfer_compression, synced, incarnation]
    properties:
      root: {type: string, description: The working copy's top directory.}
      workspace_id: {type: string, description: The workspace ID.}
      server: {type: string, description: The server's address.}
      author: {type: string, description: The workspace's author.}
      tags: {$ref: "#/$defs/Tags"}
      readonly_mode: {x-partial: true, description: The read-only setting.}
      transfer_compression: {x-partial: true, description: The compression setting for transfers.}
      synced: {$ref: "common.yaml#/$defs/Revision", description: The change that it is synced to (the local watermark).}
      incarnation: {type: string, description: The repository's incarnation.}
    examples:
      - {root: /srv/atlas, workspace_id: 7be1c04a, repository: a3f09d12, repository_name: atlas, branch: 5c2e88b7,
         branch_name: main, server: "tls://vcs.example:7400", view: [], view_profile: null, pending_view: null,
         author: builder, tags: [ci], readonly_mode: false, transfer_compression: zstd, synced: 41, incarnation: e07b5a91}

  WorkspaceList:
    type: object
    required: [workspaces]
    properties:
      workspaces: {type: array, items: {$ref: "#/$defs/Registration"}, description: "The active registrations that match, from all pages. There may be none."}
    examples:
      - workspaces:
          - {repository: a3f09d12, repository_name: atlas, workspace: 7be1c04a, branch: 5c2e88b7, owner: null,
             label: nightly, tags: [ci, os=linux], created_ms: 1785000000000, has_locks: false}

  Registration:
    type: object
    required: [repository, repository_name, workspace, branch, owner, label, tags, created_ms, has_locks]
    properties:
      repository: {$ref: "common.yaml#/$defs/HexId", description: The repository ID.}
      repository_name: {type: string, description: The repository's name.}
      workspace: {$ref: "common.yaml#/$defs/HexId", description: The workspace ID.}
      branch: {$ref: "common.yaml#/$defs/HexId", description: The branch ID.}
      owner:
        anyOf: [{$ref: "common.yaml#/$defs/HexId"}, {type: "null"}]
        description: The owner's principal ID. Null if it has no owner, on a server without authentication.
      label: {type: string, description: The workspace's label.}
      tags: {$ref: "#/$defs/Tags"}
      created_ms: {$ref: "common.yaml#/$defs/UnixMillis", description: When it was created.}
      has_locks: {type: boolean, description: Whether it holds any lock.}

  WorkspaceRemoval:
    type: object
    required: [repository, workspace, operation, retired_ms]
    properties:
      repository: {$ref: "common.yaml#/$defs/HexId", description: The repository ID.}
      workspace: {$ref: "common.yaml#/$defs/HexId", description: The workspace ID.}
      operation: {$ref: "common.yaml#/$defs/HexId", description: The operation ID.}
      retired_ms: {$ref: "common.yaml#/$defs/UnixMillis", description: When the workspace was retired.}
    examples:
      - {repository: a3f09d12, workspace: 7be1c04a, operation: f18c6d25, retired_ms: 1791000000000}

  ProfileList:
    type: object
    required: [revision, profiles]
    properties:
      revision: {$ref: "common.yaml#/$defs/Revision", description: The revision that the profiles were read from.}
      profiles: {type: array, items: {$ref: "#/$defs/ViewProfile"}, description: The profiles accepted at the head of the branch.}
    examples:
      - {revision: 44, profiles: [{name: everything, view: []}]}

  ViewProfile:
    type: object
    required: [name, view]
    properties:
      name: {type: string, description: The profile's name.}
      view: {$ref: "#/$defs/View"}

  SyncReport:
    type: object
    x-partial: true
    required: [complete, failed, deferred, displaced]
    properties:
      complete: {type: boolean, description: Whether everything was applied.}
      failed: {type: array, x-partial: true, description: "What could not be applied, selected mounts included."}
      deferred: {type: [array, integer], x-partial: true, description: "What was put off, as a list or a count."}
      displaced: {$ref: "files.yaml#/$defs/DisplacedFiles"}
      mounts:
        type: array
        items: {oneOf: [{$ref: "#/$defs/SyncedMount"}, {$ref: "#/$defs/RetainedMount"}]}
        description: The state of each mount.
    x-invariants:
      - description: A selected mount that fails is also listed in `failed`, and makes `complete` false.

  SwitchReport:
    type: object
    allOf: [{$ref: "#/$defs/SyncReport"}]
    required: [branch, branch_name]
    properties:
      branch: {type: string, description: The branch ID.}
      branch_name: {type: string, description: The branch's name.}

  MountList:
    type: object
    required: [change, mounts]
    properties:
      change: {$ref: "common.yaml#/$defs/Revision", description: The change that the declarations were read from.}
      mounts: {type: array, items: {$ref: "#/$defs/MountDeclaration"}, description: The declared mounts.}
    examples:
      - change: 44
        mounts: [{name: engine, path: vendor/engine, repository: b62d40fe, branch: 1a9c73d8, revision: "207", selected: true}]

  MountDeclaration:
    type: object
    required: [name, path, repository, branch, revision, selected]
    properties:
      name: {type: string, description: The mount's name.}
      path: {type: string, description: Where it is mounted.}
      repository: {type: string, description: The mounted repository.}
      branch: {type: string, description: The mounted branch.}
      revision: {$ref: "common.yaml#/$defs/DecimalRevision", description: The pinned revision.}
      selected: {type: boolean, description: Whether it is selected.}

  SyncedMount:
    type: object
    allOf: [{$ref: "#/$defs/MountDeclaration"}]
    required: [state, detail]
    properties:
      state:
        enum: [ready, excluded, unavailable]
        description: The mount's state after the sync.
        x-meanings:
          ready: It can be used.
          excluded: It was left out.
          unavailable: It could not be synced.
      detail: {type: [string, "null"], description: "More about the state, or null."}

  RetainedMount:
    description: A directory that was kept after its declaration was removed.
    type: object
    required: [state, detail, name, path, repository, branch, revision, selected]
    properties:
      state: {const: retained, description: The directory was kept.}
      detail: {type: [string, "null"], description: "More about the state, or null."}
      path: {type: string, description: The directory.}
      selected: {type: boolean, description: Whether it is selected.}
      name: {const: "", description: Always empty.}
      repository: {const: "", description: Always empty.}
      branch: {const: "", description: Always empty.}
      revision: {const: "", description: Always empty.}
