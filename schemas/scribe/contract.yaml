format: 1
name: scribe
version: "0.1.0"
checked_against: false
languages: [en, tr]
program: [scribe]

description: |
  scribe is a version control system. Its client `scribe`, the services `scribe-server`, `scribe-auth` and
  `scribe-gateway`, the controller `scribe-ctl` and the developers' `scribe-perf` all take `--json`, on either
  side of the subcommand. Stdout is then one JSON object. Progress and diagnostics go to stderr, or to a service's
  log files. `scribe-runner` prints JSON only for `--build-info`.

  Client commands are named here without their program: `status` is `scribe status`.

notes:
  - A report that exits nonzero is still the only object on stdout. No error object follows it.
  - An argument error is JSON only if an exact `--json` comes before any `--`. After `--` it is an ordinary argument.
  - "`--log-format json`, which `scribe-runner` takes too, makes the logs JSON lines. It does not turn on JSON results, and stderr can still hold other text."
  - Revisions are taken to be JSON numbers, except where they are documented as decimal strings, in mounts and projects.
  - Where the name or type of a key is not documented, the contract says so. Example values for such keys are only illustrations.
  - In a usage line, `...` by itself stands for arguments that this contract does not cover.
warnings:
  - Go by the exit status. Many client results have no `ok` key.
  - Keep stderr out of the stream that you parse.
  - A command that failed may have done part of its work. `--json` changes nothing about retries, operation outcomes, durability or recovery.

exit_codes:
  0: The command succeeded.
  1: The command failed, or its report shows a problem. The client has further statuses for its domain errors.
  2: The arguments were wrong.

outcomes:
  usage:
    description: The arguments were wrong. Run `--help` without `--json` for the syntax.
    exit: 2
    when: {required: [code], properties: {code: {const: usage}}}
    schema: {$ref: "common.yaml#/$defs/UsageError"}
  help:
    description: The answer to `--help`, or to `--version` where that is supported.
    exit: 0
    schema: {$ref: "common.yaml#/$defs/HelpText"}
  client_failure:
    description: The client failed or was refused.
    exit: nonzero
    exit_key: exit
    schema: {$ref: "common.yaml#/$defs/ClientFailure"}
  controller_failure:
    description: The controller started the command, and it failed.
    exit: nonzero
    when: {required: [command, error]}
    schema: {$ref: "controller.yaml#/$defs/ControllerFailure"}
  command_failure:
    description: The program failed while it ran.
    exit: nonzero
    exit_key: exit
    schema: {$ref: "common.yaml#/$defs/CommandFailure"}

scenarios:
  unknown-option:
    description: A bad argument still gives one JSON object.
    args: [--no-such-option]
    outcome: usage

groups:
  files: {title: "scribe: files", shared: [usage, help, client_failure]}
  history: {title: "scribe: history and merges", shared: [usage, help, client_failure]}
  workspaces: {title: "scribe: repositories and workspaces", shared: [usage, help, client_failure]}
  projects: {title: "scribe: projects", shared: [usage, help, client_failure]}
  client: {title: "scribe: login and diagnostics", shared: [usage, help, client_failure]}
  server: {title: scribe-server, program: [scribe-server], shared: [usage, help, command_failure]}
  auth:
    title: scribe-auth
    description: The administrative reports are documented without the name of their program. Their subject places them here.
    program: [scribe-auth]
    shared: [usage, help, command_failure]
  gateway: {title: scribe-gateway, program: [scribe-gateway], shared: [usage, help, command_failure]}
  controller: {title: scribe-ctl, program: [scribe-ctl], shared: [usage, help, controller_failure, command_failure]}
  perf: {title: scribe-perf, program: [scribe-perf], shared: [usage, help, command_failure]}
  build: {title: Every shipped program, shared: [usage], shared_scenarios: []}

commands:
  # scribe: files

  status:
    group: files
    args: [status, --json]
    usage: scribe status --json [--remote]
    description: Shows the state of the working copy, with one row for each path.
    exit_codes:
      0: The inspection succeeded. Changes, conflicts and pending work are not failures.
      1: A path or an ignore rule could not be inspected, the remote check failed, or an error stopped the command.
    outcomes:
      inspected:
        description: The report, which is printed even if part of the inspection failed.
        exit: [0, 1]
        exit_key: exit
        when: {required: [paths]}
        schema: {$ref: "status.yaml#/$defs/StatusReport"}
    notes:
      - The rows of `paths` replace the earlier lists `conflicts`, `deferred`, `lock_status`, `opened`, `tracked_missing`, `tracked_modified` and `untracked`.
      - While a project publication is pending, hints for recovering at the project's root come before hints to retry a submit.
    warnings:
      - A path whose `lock` is null may still be locked. Null means unknown.
      - The report is not an atomic snapshot of the server, and does not promise that a submit will succeed. A partial scan never claims `clean` or `ready_to_submit`.
    recipes:
      - description: List the opened paths.
        shell: |
          set -o pipefail
          scribe status --json | jq -r '.paths[]? | select(.action != null) | .path'

  scan:
    group: files
    args: [scan, --json]
    usage: scribe scan --json
    description: Scans the working copy for changes, and reports as `status` does.
    like: status
    warnings:
      - A path whose `lock` is null may still be locked. Null means unknown.

  edit:
    group: files
    args: [edit, --json]
    usage: scribe edit --json [--offline] PATH...
    description: Opens files for editing.
    outcomes:
      opened:
        description: What was opened, and what was skipped.
        exit: 0
        when: {required: [opened]}
        schema: {$ref: "files.yaml#/$defs/EditReport"}

  add:
    group: files
    args: [add, --json]
    usage: scribe add --json [--offline] PATH...
    description: Opens new files for adding.
    exit_codes:
      0: No file that you named was skipped. Files inside a directory that you named may have been.
      1: A file that you named was skipped, or an error stopped the command.
    outcomes:
      opened:
        description: What was opened, and what was skipped.
        exit: [0, 1]
        when: {required: [opened]}
        schema: {$ref: "files.yaml#/$defs/CheckedOpenReport"}

  delete:
    group: files
    args: [delete, --json]
    usage: scribe delete --json [--offline] PATH...
    description: Opens files for deletion.
    outcomes:
      opened:
        description: What was opened, and what was skipped.
        exit: 0
        when: {required: [opened]}
        schema: {$ref: "files.yaml#/$defs/CheckedOpenReport"}

  revert:
    group: files
    args: [revert, --json]
    usage: scribe revert --json PATH...
    description: Undoes local changes.
    outcomes:
      reverted:
        description: The files were reverted.
        exit: 0
        when: {required: [displaced]}
        schema: {$ref: "files.yaml#/$defs/RevertReport"}

  reconcile:
    group: files
    args: [reconcile, --json]
    usage: scribe reconcile --json [--scan]
    description: Checks the opened paths against the server.
    exit_codes:
      0: Every opened path passed.
      1: An opened path is blocked, or an error stopped the command.
    outcomes:
      checked:
        description: The verdict on each opened path.
        exit: [0, 1]
        exit_key: exit
        when: {required: [paths]}
        schema: {$ref: "files.yaml#/$defs/ReconcileReport"}
    notes:
      - If the command fails, paths stay opened and the locks already taken stay held, so you can run it again.

  submit:
    group: files
    args: [submit, --json]
    usage: scribe submit --json ...
    description: Submits the opened changes. Its options and the keys of its result are not documented.
    outcomes:
      submitted:
        description: The command succeeded.
        exit: 0
        schema: {$ref: "files.yaml#/$defs/SubmitReport", not: {required: [content]}}
    notes:
      - A merge that leaves out some of the source's changes fails with the `code` `merge_incomplete`.
      - An unresolved path blocks a submit even when it is outside the view.
    warnings:
      - A submit can end with its result unknown. `status` then lists its operation ID in `pending_submits`.

  move --detect:
    group: files
    args: [move, --detect, --json]
    usage: scribe move --detect --json
    description: Finds moves by pairing missing tracked files with untracked ones.
    outcomes:
      detected:
        description: The moves found, and the files left without a pair.
        exit: 0
        when: {required: [moves]}
        schema: {$ref: "files.yaml#/$defs/MoveDetection"}

  diff:
    group: files
    args: [diff, --json]
    usage: scribe diff --json [--revision N] [PATH...]
    description: Compares the working copy with its baseline, or with a revision.
    exit_codes:
      0: The comparison ran, whether or not anything differs.
    outcomes:
      compared:
        description: The differences.
        exit: 0
        when: {required: [files]}
        schema: {$ref: "files.yaml#/$defs/DiffReport"}

  get:
    group: files
    args: [get, --json]
    usage: scribe get --json ...
    description: Downloads one file as it was at a revision.
    exit_codes:
      2: The destination already exists, or the arguments were wrong.
    outcomes:
      downloaded:
        description: The whole file was verified and put in place. A refused or failed download prints only an error.
        exit: 0
        when: {required: [digest]}
        schema: {$ref: "files.yaml#/$defs/Download"}

  info:
    group: files
    args: [info, --json]
    usage: scribe info --json PATH
    description: Shows a file's latest revision, and whether it needs a lock.
    outcomes:
      shown:
        description: What is known about the file.
        exit: 0
        when: {required: [lock_required]}
        schema: {$ref: "files.yaml#/$defs/FileInfo"}

  lock rules:
    group: files
    args: [lock, rules, --json]
    usage: scribe lock rules --json [PATH]
    description: Shows the lock rules, and which one applies to a path.
    outcomes:
      listed:
        description: The accepted rules.
        exit: 0
        when: {required: [rules]}
        schema: {$ref: "files.yaml#/$defs/LockPolicy"}

  # scribe: history and merges

  log:
    group: history
    args: [log, --json]
    usage:
      - scribe log --json
      - scribe log --json PATH [--all-branches] [--at SNAPSHOT] [--before CHANGE --after-path PATH]
    description: Lists changes, or the revisions of one file.
    outcomes:
      listed:
        description: One page of the log.
        exit: 0
        when: {required: [notes_available]}
        schema: {$ref: "history.yaml#/$defs/LogPage"}
    notes:
      - For the next page of a file's log, give the last row's `change` to `--before` and its `path` to `--after-path`. With `--all-branches`, also give its `history_snapshot` to `--at`.

  describe:
    group: history
    args: [describe, --json]
    usage: scribe describe --json CHANGE -m TEXT
    description: Records a new description for an accepted change.
    outcomes:
      recorded:
        description: The description that was recorded.
        exit: 0
        when: {required: [text]}
        schema: {$ref: "history.yaml#/$defs/ChangeNote"}
      recorded_nested:
        description: The same, under `note`. Which of the two forms is printed is not documented.
        exit: 0
        when: {required: [note]}
        schema: {$ref: "history.yaml#/$defs/NestedNote"}

  describe --history:
    group: history
    args: [describe, --json, --history]
    usage: scribe describe --json CHANGE --history
    description: Lists every description that a change has had.
    outcomes:
      listed:
        description: The descriptions.
        exit: 0
        when: {required: [notes]}
        schema: {$ref: "history.yaml#/$defs/NoteHistory"}

  merge:
    group: history
    args: [merge, --json]
    usage: scribe merge --json ...
    description: Merges another branch into the working copy.
    exit_codes:
      0: Every path is applied.
      1: Some path has `applied` false, or an error stopped the command.
    outcomes:
      reported:
        description: The state of the merge or cherry-pick.
        exit: [0, 1]
        when: {required: [merge_base]}
        schema: {$ref: "history.yaml#/$defs/ResolutionReport"}
    notes:
      - To start again after widening the view, use `source` and `merge_base`, which identify the exact selection.

  cherry-pick:
    group: history
    args: [cherry-pick, --json]
    usage: scribe cherry-pick --json ...
    description: Applies one change to the working copy.
    like: merge

  resolve:
    group: history
    args: [resolve, --json]
    usage: scribe resolve --json ...
    description: Settles the conflicts of a merge or cherry-pick.
    outcomes:
      reported:
        description: The state of the merge or cherry-pick. The exit status while conflicts remain is not documented.
        when: {required: [merge_base]}
        schema: {$ref: "history.yaml#/$defs/ResolutionReport"}

  # scribe: repositories and workspaces

  repo create:
    group: workspaces
    args: [repo, create, --json]
    usage: scribe repo create --json ...
    description: Creates a repository.
    outcomes:
      created:
        description: The new repository.
        exit: 0
        when: {required: [result], properties: {result: {const: created}}}
        schema:
          $ref: "workspaces.yaml#/$defs/RepositoryReport"
          examples:
            - result: created
              repository: {id: a3f09d12, name: atlas, main_branch: 5c2e88b7, head: 0, incarnation: e07b5a91,
                           created: 1780000000000, storage_compression: zstd}

  repo info:
    group: workspaces
    args: [repo, info, --json]
    usage: scribe repo info --json ...
    description: Shows one repository.
    outcomes:
      shown:
        description: The repository.
        exit: 0
        when: {required: [result], properties: {result: {const: info}}}
        schema:
          $ref: "workspaces.yaml#/$defs/RepositoryReport"
          examples:
            - result: info
              repository: {id: a3f09d12, name: atlas, main_branch: 5c2e88b7, head: 44, incarnation: e07b5a91,
                           created: 1780000000000, storage_compression: zstd}

  repo list:
    group: workspaces
    args: [repo, list, --json]
    usage: scribe repo list --json
    description: Lists the repositories.
    outcomes:
      listed:
        description: The repositories.
        exit: 0
        when: {required: [repositories]}
        schema: {$ref: "workspaces.yaml#/$defs/RepositoryList"}

  workspace info:
    group: workspaces
    args: [workspace, info, --json]
    usage: scribe workspace info --json
    description: Shows the workspace, without asking the server.
    outcomes:
      shown:
        description: The workspace and its settings.
        exit: 0
        when: {required: [workspace_id]}
        schema: {$ref: "workspaces.yaml#/$defs/WorkspaceReport"}

  workspace create:
    group: workspaces
    args: [workspace, create, --json]
    usage: scribe workspace create --json ...
    description: Creates a workspace.
    like: workspace info

  workspace register:
    group: workspaces
    args: [workspace, register, --json]
    usage: scribe workspace register --json ...
    description: Registers a workspace with the server.
    like: workspace info

  workspace config:
    group: workspaces
    args: [workspace, config, --json]
    usage: scribe workspace config --json ...
    description: Works on the workspace's settings, without asking the server.
    like: workspace info

  workspace list:
    group: workspaces
    args: [workspace, list, --json]
    usage: scribe workspace list --json [--everyone] [--all-repos]
    description: Lists registered workspaces. `--everyone` widens the choice of owners, and `--all-repos` that of repositories.
    outcomes:
      listed:
        description: The whole list. A repository or permission failure gives an error, never part of the list.
        exit: 0
        when: {required: [workspaces]}
        schema: {$ref: "workspaces.yaml#/$defs/WorkspaceList"}
    notes:
      - Permissions apply just as they do without `--json`.
    warnings:
      - Neither `label` nor `created_ms` tells you whether a workspace is online, or when it was last used.

  workspace remove:
    group: workspaces
    args: [workspace, remove, --json]
    usage: scribe workspace remove --json ...
    description: Retires a workspace's registration.
    outcomes:
      removed:
        description: The workspace was retired. A refusal, as for held locks, gives an error.
        exit: 0
        when: {required: [retired_ms]}
        schema: {$ref: "workspaces.yaml#/$defs/WorkspaceRemoval"}
    warnings:
      - If the connection fails, the removal is saved. To settle it, run the command again and keep your configuration directory.

  workspace profiles:
    group: workspaces
    args: [workspace, profiles, --json]
    usage: scribe workspace profiles --json
    description: Lists the shared view profiles. Local overrides show in `workspace view`, not here.
    outcomes:
      listed:
        description: The profiles.
        exit: 0
        when: {required: [profiles]}
        schema: {$ref: "workspaces.yaml#/$defs/ProfileList"}

  workspace mounts:
    group: workspaces
    args: [workspace, mounts, --json]
    usage: scribe workspace mounts --json
    description: Lists the declared mounts, without checking permissions on their targets.
    outcomes:
      listed:
        description: The declared mounts.
        exit: 0
        when: {required: [mounts]}
        schema: {$ref: "workspaces.yaml#/$defs/MountList"}

  sync:
    group: workspaces
    args: [sync, --json]
    usage: scribe sync --json
    description: Brings the working copy and its mounts up to date.
    exit_codes:
      1: Some files were not applied, or an error stopped the command.
    outcomes:
      complete:
        description: Everything was applied.
        exit: 0
        when: {required: [complete], properties: {complete: {const: true}}}
        schema:
          $ref: "workspaces.yaml#/$defs/SyncReport"
          examples:
            - complete: true
              failed: []
              deferred: []
              displaced: []
              mounts:
                - {name: engine, path: vendor/engine, repository: b62d40fe, branch: 1a9c73d8, revision: "207",
                   selected: true, state: ready, detail: null}
      incomplete:
        description: Some files, or a selected mount, could not be applied.
        exit: nonzero
        when: {required: [complete], properties: {complete: {const: false}}}
        schema:
          $ref: "workspaces.yaml#/$defs/SyncReport"
          examples:
            - {complete: false, failed: [maps/harbor.lvl], deferred: [], displaced: [], mounts: []}
        notes:
          - An unfinished change of view is saved, and `workspace view show` shows it. Finish it with `sync` or `workspace view --continue`, or drop it with `workspace view --abort`.

  switch:
    group: workspaces
    args: [switch, --json]
    usage: scribe switch --json ...
    description: Moves the working copy to another branch, and syncs it.
    outcomes:
      complete:
        description: Everything was applied.
        exit: 0
        when: {required: [complete], properties: {complete: {const: true}}}
        schema:
          $ref: "workspaces.yaml#/$defs/SwitchReport"
          examples:
            - {branch: 9d47f3c0, branch_name: winter, complete: true, failed: [], deferred: [], displaced: [], mounts: []}
      incomplete:
        description: Some files, or a selected mount, could not be applied.
        exit: nonzero
        when: {required: [complete], properties: {complete: {const: false}}}
        schema:
          $ref: "workspaces.yaml#/$defs/SwitchReport"
          examples:
            - {branch: 9d47f3c0, branch_name: winter, complete: false, failed: [maps/harbor.lvl], deferred: [], displaced: [], mounts: []}

  workspace view show:
    group: workspaces
    args: [workspace, view, show, --json]
    usage: scribe workspace view show --json
    description: Shows the view and any unfinished change to it, without asking the server.
    like: workspace info

  workspace view set:
    group: workspaces
    args: [workspace, view, set, --json]
    usage: scribe workspace view set --json ...
    description: Replaces the view.
    like: sync

  workspace view add:
    group: workspaces
    args: [workspace, view, add, --json]
    usage: scribe workspace view add --json ...
    description: Adds to the view.
    like: sync

  workspace view remove:
    group: workspaces
    args: [workspace, view, remove, --json]
    usage: scribe workspace view remove --json ...
    description: Removes part of the view.
    like: sync

  workspace view --continue:
    group: workspaces
    args: [workspace, view, --continue, --json]
    usage: scribe workspace view --continue --json
    description: Resumes an unfinished change of view.
    like: sync

  workspace view --abort:
    group: workspaces
    aliases: [workspace view cancel]
    args: [workspace, view, --abort, --json]
    usage: scribe workspace view --abort --json
    description: Drops an unfinished change of view.
    like: sync

  # scribe: projects

  project status:
    group: projects
    args: [project, status, --json]
    usage: scribe project status --json
    description: Shows the state of each component of a project.
    outcomes:
      inspected:
        description: The report. Only selected components affect its exit status, and opened work or a pending publication is no failure.
        exit_key: exit
        when: {required: [components]}
        schema: {$ref: "projects.yaml#/$defs/ProjectStatus"}

  project publish:
    group: projects
    aliases: [project publish --continue, project publish --abort]
    args: [project, publish, --json]
    usage: scribe project publish --json [--continue | --abort]
    description: Submits the project's components, and then its parent.
    outcomes:
      reported:
        description: The state of the publication. The exit status is nonzero while it is incomplete, or if cleanup met a problem.
        when: {required: [components]}
        schema: {$ref: "projects.yaml#/$defs/Publication"}

  project sync:
    group: projects
    args: [project, sync, --json]
    usage: scribe project sync --json
    description: Syncs the project and its mounts.
    like: sync

  project update:
    group: projects
    args: [project, update, --json]
    usage: scribe project update --json ...
    description: Stages a new pin for a component. It submits nothing.
    outcomes:
      staged:
        description: The pin was staged.
        exit: 0
        when: {required: [message]}
        schema: {$ref: "projects.yaml#/$defs/Confirmation"}

  # scribe: login and diagnostics

  whoami:
    group: client
    args: [whoami, --json]
    usage: scribe whoami --json
    description: Shows the stored login, without asking the server.
    outcomes:
      shown:
        description: The state of the login.
        exit: 0
        when: {required: [status]}
        schema: {$ref: "client.yaml#/$defs/Identity"}

  diagnostics:
    group: client
    args: [diagnostics, --json]
    usage: scribe diagnostics --json
    description: Describes the client and its setup, without asking the server.
    outcomes:
      inspected:
        description: The report. If inspection meets a problem, it holds what could be read and the exit status is 1.
        exit: [0, 1]
        when: {required: [versions]}
        schema: {$ref: "client.yaml#/$defs/Diagnostics"}

  # scribe-server

  scribe-server serve:
    group: server
    args: [serve, --json]
    usage: scribe-server serve --json
    description: Runs the repository server.
    outcomes:
      stopped:
        description: The service has shut down normally.
        exit: 0
        when: {required: [state]}
        schema: {$ref: "services.yaml#/$defs/Shutdown"}
        warnings:
          - Nothing is printed at startup. To learn when the service is ready, watch its runtime directory or the lifecycle events in its log.

  scribe-server verify:
    group: server
    args: [verify, --json]
    usage: scribe-server verify --json
    description: Verifies the stored data.
    exit_codes:
      1: Problems were found, or an error stopped the check.
    outcomes:
      checked: &maintenance_report
        description: The report, with or without problems.
        exit: [0, 1]
        exit_key: exit
        when: {required: [ok], not: {anyOf: [required: [error], required: [code], required: [content]]}}
        schema: {$ref: "services.yaml#/$defs/MaintenanceReport"}

  scribe-server doctor:
    group: server
    args: [doctor, --json]
    usage: scribe-server doctor --json
    description: Checks the server's health.
    exit_codes: &maintenance_exits
      1: Problems were found.
      2: The check could not run, as with a bad configuration or ownership lock, or the arguments were wrong.
    outcomes:
      checked: *maintenance_report

  scribe-server usage:
    group: server
    args: [usage, --json]
    usage: scribe-server usage --json
    description: Reports how much storage is in use.
    exit_codes: *maintenance_exits
    outcomes:
      checked: *maintenance_report

  scribe-server rebuild-locator:
    group: server
    args: [rebuild-locator, --json]
    usage: scribe-server rebuild-locator --json
    description: Rebuilds each repository's locator from its packs and loose files.
    exit_codes:
      1: Entries were skipped, verification found problems, or an error stopped the command.
    outcomes:
      rebuilt:
        description: The report, with or without problems.
        exit: [0, 1]
        exit_key: exit
        when: {required: [ok], not: {anyOf: [required: [error], required: [code], required: [content]]}}
        schema: {$ref: "services.yaml#/$defs/LocatorReport"}

  scribe-server backup:
    group: server
    args: [backup, --json]
    usage: scribe-server backup --json ...
    description: Copies the server's data.
    outcomes:
      copied:
        description: The backup was written.
        exit: 0
        when: {required: [findings]}
        schema: {$ref: "services.yaml#/$defs/BackupReport"}

  scribe-server migrate:
    group: server
    args: [migrate, --json]
    usage: scribe-server migrate --json
    description: Brings the repositories to the current format. It refuses incompatible development formats from before snapshots.
    outcomes:
      migrated:
        description: The migration finished, or a dry run planned it.
        exit: 0
        when: {required: [repositories]}
        schema: {$ref: "services.yaml#/$defs/ServerMigration"}
    notes:
      - A failed or interrupted run exits nonzero and keeps its progress. Run it again to see that progress and carry on.

  scribe-server staging-branches:
    group: server
    args: [staging-branches, --json]
    usage: scribe-server staging-branches --json [--abandon ...]
    description: Lists the branches whose creation never finished, or abandons one.
    outcomes:
      listed:
        description: The unfinished branches that remain.
        exit: 0
        when: {required: [staging]}
        schema: {$ref: "services.yaml#/$defs/StagingReport"}

  # scribe-auth and scribe-gateway

  scribe-auth:
    group: auth
    args: [--json]
    usage: scribe-auth --json COMMAND...
    description: Stands for the other administrative commands. Their names and columns are not documented.
    outcomes:
      listed:
        description: The rows. Secrets stay in their own files.
        exit: 0
        when: {required: [rows]}
        schema: {$ref: "services.yaml#/$defs/AdminRows"}
      expiring:
        description: A result that has an expiry time.
        exit: 0
        when: {required: [expires]}
        schema: {$ref: "services.yaml#/$defs/ExpiringResult"}

  scribe-auth credentials create:
    group: auth
    args: [credentials, create, --json]
    usage: scribe-auth credentials create --json ...
    description: Creates a credential.
    outcomes:
      created:
        description: The credential was written. Its device key and certificate are in the file, never on stdout.
        exit: 0
        when: {required: [rows]}
        schema: {$ref: "services.yaml#/$defs/NewCredential"}

  scribe-auth migrate:
    group: auth
    args: [migrate, --json]
    usage: scribe-auth migrate --json
    description: Brings the authentication directory from schema 3 to schema 4.
    outcomes:
      migrated:
        description: The migration finished, or a dry run planned it.
        exit: 0
        when: {required: [users]}
        schema: {$ref: "services.yaml#/$defs/AuthMigration"}

  scribe-auth restore:
    group: auth
    args: [restore, --json]
    usage: scribe-auth restore --json [--keep-server-credentials] ...
    description: Restores the authentication data, and disables its old credentials.
    outcomes:
      restored:
        description: The data was restored.
        exit: 0
        when: {required: [incarnation]}
        schema: {$ref: "services.yaml#/$defs/AuthRestore"}

  scribe-auth serve:
    group: auth
    args: [serve, --json]
    usage: scribe-auth serve --json
    description: Runs the authentication service.
    like: scribe-server serve

  scribe-gateway serve:
    group: gateway
    args: [serve, --json]
    usage: scribe-gateway serve --json
    description: Runs the gateway.
    like: scribe-server serve

  # scribe-ctl

  scribe-ctl up:
    group: controller
    args: [up, --json]
    usage: scribe-ctl up --json [--daemon | --foreground]
    description: Starts a cluster.
    outcomes:
      snapshot:
        description: The state of the cluster.
        exit: 0
        when: {required: [services]}
        schema:
          $ref: "controller.yaml#/$defs/ClusterSnapshot"
          examples:
            - {command: up, ok: true, cluster: studio, status: running, generation: 3,
               services: [{pid: 5120, endpoint: "tls://vcs.example:7400"}], logs_dir: /srv/studio/logs, warnings: []}
    warnings:
      - With `--foreground`, nothing is printed until the cluster has shut down. Use `--daemon` to get the result as soon as it is ready.

  scribe-ctl down:
    group: controller
    args: [down, --json]
    usage: scribe-ctl down --json
    description: Stops a cluster.
    outcomes:
      snapshot:
        description: The state of the cluster.
        exit: 0
        when: {required: [services]}
        schema:
          $ref: "controller.yaml#/$defs/ClusterSnapshot"
          examples:
            - {command: down, ok: true, cluster: studio, status: stopped, generation: 3, services: [], logs_dir: /srv/studio/logs, warnings: []}

  scribe-ctl status:
    group: controller
    args: [status, --json]
    usage: scribe-ctl status --json
    description: Shows the state of one cluster, or of all.
    outcomes:
      snapshot:
        description: One cluster was selected, or only one exists.
        exit: 0
        when: {required: [services]}
        schema:
          $ref: "controller.yaml#/$defs/ClusterSnapshot"
          examples:
            - command: status
              ok: true
              cluster: studio
              status: running
              generation: 3
              services: [{pid: 5120, endpoint: "tls://vcs.example:7400"}]
              logs_dir: /srv/studio/logs
              warnings: [{what: gateway certificate, path: /srv/studio/gateway.pem, expires_ms: 1804665600000, message: 9 days are left}]
      several:
        description: Several clusters exist, and none was selected.
        exit: 0
        when: {required: [clusters]}
        schema: {$ref: "controller.yaml#/$defs/ClusterSnapshots"}

  scribe-ctl setup:
    group: controller
    args: [setup, --json]
    usage: scribe-ctl setup --json [--plan]
    description: Sets a cluster up, or with `--plan` shows what that would take.
    exit_codes:
      1: The plan cannot run, or the command failed.
    outcomes:
      planned:
        description: The plan can run. Nothing was done.
        exit: 0
        when: {required: [plan_only], properties: {plan_only: {const: true}, ok: {const: true}, results: false}}
        schema:
          $ref: "setup.yaml#/$defs/PlanReport"
          examples:
            - command: setup
              ok: true
              plan_only: true
              plan: {operation: setup, cluster: studio, variant: local, definition: /srv/studio/cluster.toml,
                     runtime: /srv/studio/run, endpoints: [], checks: [{name: ports, ok: true, detail: all are free}],
                     steps: [{action: start, why: nothing is running}], notices: [], resumes: null, ready: true}
      blocked:
        description: The plan cannot run.
        exit: 1
        when: {required: [plan], properties: {ok: {const: false}}}
        schema:
          $ref: "setup.yaml#/$defs/PlanReport"
          examples:
            - command: setup
              ok: false
              plan_only: true
              plan: {operation: setup, cluster: studio, variant: local, definition: /srv/studio/cluster.toml,
                     runtime: /srv/studio/run, endpoints: [], checks: [{name: ports, ok: false, detail: 7400 is taken}],
                     steps: [], notices: [], resumes: null, ready: false}
      completed:
        description: The plan was carried out.
        exit: 0
        when: {required: [results], properties: {ok: {const: true}, unchanged: {const: false}}}
        schema: {$ref: "setup.yaml#/$defs/SetupReport"}

  scribe-ctl add auth:
    group: controller
    args: [add, auth, --json]
    usage: scribe-ctl add auth --json [--plan]
    description: Adds the authentication service to a cluster.
    like: scribe-ctl setup
    outcomes:
      unchanged:
        description: The service was already complete, so nothing ran.
        exit: 0
        when: {required: [unchanged, results], properties: {unchanged: {const: true}}}
        schema: {$ref: "setup.yaml#/$defs/UnchangedReport"}

  scribe-ctl add gateway:
    group: controller
    args: [add, gateway, --json]
    usage: scribe-ctl add gateway --json [--plan]
    description: Adds the gateway to a cluster.
    like: scribe-ctl add auth

  scribe-ctl where:
    group: controller
    args: [where, --json]
    usage: scribe-ctl where --json
    description: Shows a cluster's endpoints and files.
    outcomes:
      located:
        description: One cluster was selected, or only one exists.
        exit: 0
        when: {required: [endpoints]}
        schema: {$ref: "controller.yaml#/$defs/WhereReport"}
      several:
        description: Several clusters exist, and none was selected.
        exit: 0
        when: {required: [clusters]}
        schema: {$ref: "controller.yaml#/$defs/WhereReports"}

  scribe-ctl doctor:
    group: controller
    args: [doctor, --json]
    usage: scribe-ctl doctor --json
    description: Checks the health of a local or remote cluster.
    exit_codes:
      0: No check warned or failed.
      1: A check warned and none failed, or an error stopped the command.
      3: A check failed.
    outcomes:
      checked:
        description: The report, with or without problems.
        exit: [0, 1, 3]
        exit_key: summary.exit
        when: {required: [summary]}
        schema: {$ref: "setup.yaml#/$defs/HealthReport"}
    recipes:
      - description: Show each check that warned or failed.
        shell: |
          set -o pipefail
          scribe-ctl doctor --json | jq '.sections[]?.checks[]? | select(.status == "warn" or .status == "fail")'

  scribe-ctl logs:
    group: controller
    args: [logs, --json]
    usage: scribe-ctl logs --json ...
    description: Prints a service's log.
    outcomes:
      shown:
        description: The log.
        exit: 0
        when: {required: [lines]}
        schema: {$ref: "controller.yaml#/$defs/ServiceLog"}

  scribe-ctl example:
    group: controller
    args: [example, --json]
    usage: scribe-ctl example --json
    description: Prints a template for a cluster's definition.
    outcomes:
      shown:
        description: The template.
        exit: 0
        when: {required: [format]}
        schema: {$ref: "setup.yaml#/$defs/ExampleDefinition"}

  scribe-ctl df:
    group: controller
    aliases: [scribe-ctl usage]
    args: [df, --json]
    usage: scribe-ctl df --json
    description: Asks the running servers how much storage they use.
    exit_codes:
      1: A server did not answer, or an error stopped the command.
    outcomes:
      complete:
        description: Every server answered.
        exit: 0
        when: {required: [clusters], properties: {ok: {const: true}}}
        schema:
          $ref: "controller.yaml#/$defs/Inventory"
          examples:
            - command: df
              ok: true
              cluster: studio
              clusters:
                - cluster: studio
                  ok: true
                  servers:
                    - {name: north, endpoint: "tls://vcs.example:7401", ok: true, error: null, instance: 2f6b90cd,
                       used_bytes: 73400320, available_bytes: 9663676416,
                       repositories: [{id: a3f09d12, name: atlas, head: 44, bytes: 73400320}]}
                  totals: {servers: 1, responding_servers: 1, repositories: 1, used_bytes: 73400320, complete: true}
                  lifecycle: null
      partial:
        description: A server did not answer. Those that did are still reported.
        exit: 1
        when: {required: [clusters], properties: {ok: {const: false}}}
        schema:
          $ref: "controller.yaml#/$defs/Inventory"
          examples:
            - command: df
              ok: false
              cluster: null
              clusters:
                - cluster: studio
                  ok: false
                  servers:
                    - {name: north, endpoint: "tls://vcs.example:7401", ok: false, error: timed out, instance: null,
                       used_bytes: null, available_bytes: null, repositories: []}
                  totals: {servers: 1, responding_servers: 0, repositories: 0, used_bytes: 0, complete: false}
                  lifecycle: null

  scribe-ctl repo list:
    group: controller
    args: [repo, list, --json]
    usage: scribe-ctl repo list --json
    description: Asks the running servers for their repositories.
    like: scribe-ctl df

  scribe-ctl status --storage:
    group: controller
    args: [status, --storage, --json]
    usage: scribe-ctl status --storage --json
    description: Reports as `scribe-ctl df` does, and adds each cluster's lifecycle state.
    like: scribe-ctl df

  # scribe-perf

  scribe-perf:
    group: perf
    args: [--json]
    usage: scribe-perf --json ...
    description: Measures performance. Its subcommands are not documented.
    exit_codes:
      1: The command could not run.
      2: A measurement gate failed, or the arguments were wrong.
    outcomes:
      measured:
        description: The measurements. The exit status is 2 if they failed a gate.
        exit: [0, 2]
        when: {properties: {error: false, code: false, content: false}}
        schema: {$ref: "services.yaml#/$defs/PerformanceReport"}
    notes:
      - The JavaScript check and scenario runners write a report for each `--report FILE`, as JSON, text or standalone HTML according to its extension.
      - Reports can be compared only if they are complete, passed, have compatible run metadata and hold every budgeted metric. A required metric that is missing or invalid fails the comparison.

  # Every shipped program

  build-info:
    group: build
    args: [--build-info]
    usage: [scribe --build-info, scribe-server --build-info, scribe-auth --build-info, scribe-gateway --build-info,
            scribe-runner --build-info, scribe-ctl --build-info]
    description: Identifies a binary, for tools such as `scribe-ctl upgrade` that check a set of them first. Help does not list the flag.
    outcomes:
      shown:
        description: The binary's versions. It reads no configuration, takes no lock and starts no logging.
        exit: 0
        when: {required: [executable]}
        schema: {$ref: "common.yaml#/$defs/BuildInfo"}
      plain_usage:
        description: There was another argument, and no `--json`. The message is on stderr.
        exit: 2
        stdout: empty
    warnings:
      - Pass `--build-info` alone. With any other argument, even `--json`, it is a usage error.
