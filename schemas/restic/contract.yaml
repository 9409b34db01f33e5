format: 1
name: restic
version: "0.18"
checked_against: restic 0.18.1
program: [restic]
scenario_env:
  RESTIC_REPOSITORY: repository
  RESTIC_PASSWORD: for-the-scenarios
  RESTIC_HOST: example
description: |
  restic is a backup program. This contract covers four of its commands. With `--json`, results go to
  stdout and errors to stderr. Times are RFC 3339 strings, and sizes are in bytes.
compatibility: |
  A release may add keys, kinds of record and exit statuses. Take an unknown status for a failure.
exit_codes:
  0: The command succeeded.
  1: The command failed.
  10: There is no repository at that place.
  11: The repository could not be locked.
  12: The password is wrong.
  130: The command was interrupted.

outcomes:
  fatal:
    description: The command could not finish.
    channel: stderr
    exit: nonzero
    prose: true
    exit_key: code
    schema: {$ref: "common.yaml#/$defs/Fatal"}

commands:
  backup:
    args: [backup, --json]
    usage: restic backup --json [--dry-run] [-vv] PATH...
    description: Saves files as a new snapshot.
    framing: ndjson
    open: {by: message_type}
    also:
      stderr: {framing: ndjson, prose: true, open: {by: message_type}}
    exit_codes:
      3: Some files could not be read. The snapshot has the others.
    warnings:
      - A path that does not exist is skipped with a line of prose on stderr, and the status is still 0.
    outcomes:
      progress:
        description: How far the backup has come. A short run may print none.
        schema: {$ref: "backup.yaml#/$defs/Progress"}
      item_saved:
        description: One file or folder is done. Only with `-vv`.
        schema: {$ref: "backup.yaml#/$defs/ItemSaved"}
      summary:
        final: true
        exit: [0, 3]
        schema: {$ref: "backup.yaml#/$defs/Summary"}
      failed:
        description: The backup failed or was interrupted, perhaps after some progress. Stderr says why.
        final: true
        exit: [1, 10, 11, 12, 130]
        prints: empty
      item_failed:
        description: One file or folder could not be read.
        channel: stderr
        schema: {$ref: "backup.yaml#/$defs/ItemFailed"}
    scenarios:
      first:
        files: &files {data/a.txt: "one\n", data/sub/b.txt: "two\n"}
        setup: [[init]]
        args: [backup, --json, -vv, data]
        outcome: summary
      dry_run:
        files: *files
        setup: [[init]]
        args: [backup, --json, --dry-run, data, missing]
        outcome: summary
      nothing_to_save:
        setup: [[init]]
        args: [backup, --json, missing]
        outcome: fatal
        exit: 1
      fails_after_progress:
        setup: [[init]]
        env: {RESTIC_PROGRESS_FPS: "1"}
        args: [backup, --json, --stdin-from-command, --, sh, -c, "echo half; sleep 1.5; exit 4"]
        outcome: failed
        exit: 1
      wrong_password:
        files: *files
        setup: &under_another_password
          - {args: [init], env: {RESTIC_PASSWORD: another-password}}
        args: [backup, --json, data]
        outcome: fatal
        exit: 12

  snapshots:
    args: [snapshots, --json]
    usage: restic snapshots --json [--tag TAG] [--latest N] [--group-by host,paths,tags]
    description: Lists the snapshots, oldest first.
    outcomes:
      listed:
        exit: 0
        schema:
          type: array
          items: {$ref: "common.yaml#/$defs/Snapshot"}
      grouped:
        description: With `--group-by`, unless there is no snapshot.
        exit: 0
        schema:
          type: array
          minItems: 1
          items: {$ref: "snapshots.yaml#/$defs/Group"}
    scenarios:
      two:
        files: *files
        setup: [[init], [backup, --tag, daily, --exclude, "*.tmp", data], [backup, data]]
        args: [snapshots, --json]
        outcome: listed
      rewritten:
        files: *files
        setup: [[init], [backup, data], [rewrite, --exclude, b.txt]]
        args: [snapshots, --json]
        outcome: listed
      by_host:
        files: *files
        setup: [[init], [backup, data]]
        args: [snapshots, --json, --group-by, host]
        outcome: grouped
      no_repository: {args: [snapshots, --json], outcome: fatal, exit: 10}
      wrong_password:
        setup: *under_another_password
        args: [snapshots, --json]
        outcome: fatal
        exit: 12

  ls:
    args: [ls, --json]
    usage: restic ls --json SNAPSHOT [FOLDER...]
    description: Lists the files of a snapshot.
    framing: ndjson
    open: {by: message_type}
    outcomes:
      header:
        description: The snapshot that is listed. It comes first.
        exit: 0
        schema: {$ref: "ls.yaml#/$defs/Header"}
      node:
        exit: 0
        schema: {$ref: "ls.yaml#/$defs/Node"}
    scenarios:
      by_id:
        files: *files
        setup:
          - [init]
          - {args: [backup, --json, data], save: {id: snapshot_id}}
        args: [ls, --json, "${id}"]
        outcome: node
      unknown_id:
        setup: [[init]]
        args: [ls, --json, "0000"]
        outcome: fatal
      warning_then_error:
        files: *files
        setup: [[init]]
        args: [ls, --json, --cache-dir, data/a.txt, "0000"]
        outcome: fatal

  diff:
    args: [diff, --json]
    usage: restic diff --json SNAPSHOT SNAPSHOT
    description: Lists what differs between two snapshots.
    framing: ndjson
    open: {by: message_type}
    outcomes:
      change:
        schema: {$ref: "diff.yaml#/$defs/Change"}
      statistics:
        final: true
        exit: 0
        schema: {$ref: "diff.yaml#/$defs/Statistics"}
    scenarios:
      added:
        files: *files
        setup:
          - [init]
          - {args: [backup, --json, data/a.txt], save: {before: snapshot_id}}
          - {args: [backup, --json, data], save: {after: snapshot_id}}
        args: [diff, --json, "${before}", "${after}"]
        outcome: statistics
