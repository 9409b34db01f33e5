$defs:
  ModelsCached:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success"]
    required: [models, total_size_mb, cache_dir]
    properties:
      models: {type: array, items: {$ref: "#/$defs/CachedModel"}, description: "Each `--model`, then the `--safety` model."}
      total_size_mb: {type: number, description: The size of all models in MiB.}
      cache_dir:
        type: string
        description: The first of `--output`, `HF_HUB_CACHE`, `HF_HOME/hub` and `~/.cache/huggingface/hub`.
    x-invariants:
      - description: The models' sizes add up to `total_size_mb`, apart from rounding.
    examples:
      - success: true
        models: [{name: acme/tern-1b, cached_path: /data/hub/models--acme--tern-1b, size_bytes: 524288000,
                  size_mb: 500.0, duration_s: 18.25}]
        total_size_mb: 500.0
        cache_dir: /data/hub

  CachedModel:
    description: A model that was downloaded.
    type: object
    required: [name, cached_path, size_bytes, size_mb, duration_s]
    properties:
      name: {type: string, description: The model's id.}
      cached_path: {type: string, description: Its folder in the cache.}
      size_bytes: {type: integer, description: Its size in bytes.}
      size_mb: {type: number, description: Its size in MiB.}
      duration_s: {type: number, x-varies: true, description: Seconds that the download took.}

  TaskBatch:
    type: object
    required: [tasks, cache_dir]
    properties:
      tasks: {type: array, items: {$ref: "#/$defs/CachedTask"}, description: The result for each task.}
      cache_dir:
        type: string
        description: The first of `--output`, `HF_DATASETS_CACHE`, `HF_HOME/datasets` and `~/.cache/huggingface/datasets`.
    x-invariants:
      - rule: success == (length(tasks[?!cached]) == `0`)
        description: "`success` is true exactly when every task is cached."

  CachedTask:
    description: A task whose dataset was wanted.
    type: object
    required: [name, cached, error]
    properties:
      name: {type: string, description: The task's name.}
      cached: {type: boolean, description: Whether its dataset is in the cache.}
      error: {type: [string, "null"], description: Why the download failed. Also null for a task with nothing to download.}

  TasksCached:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/TaskBatch"]
    examples:
      - {success: true, tasks: [{name: piqa, cached: true, error: null}], cache_dir: /data/datasets}

  CacheIncomplete:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/TaskBatch"]
    required: [error]
    properties:
      error: {type: string, description: What went wrong.}
    examples:
      - success: false
        error: cache-tasks staged 1 of 2 task(s)
        tasks: [{name: piqa, cached: true, error: null}, {name: boolq, cached: false, error: "OSError: disk full"}]
        cache_dir: /data/datasets
