$defs:
  Diagnosis:
    type: object
    required: [checks, summary]
    properties:
      checks:
        type: array
        items: {$ref: "#/$defs/Probe"}
        description: The probes, in the order they ran.
      summary: {$ref: "#/$defs/ProbeSummary"}
    x-invariants:
      - rule: sum([summary.pass, summary.warn, summary.fail]) == length(checks)
        description: "`pass`, `warn` and `fail` add up to the number of probes."
      - rule: summary.fail == length(checks[?status == 'fail']) && summary.warn == length(checks[?status == 'warn'])
        description: Each count matches the probes with that status.
      - rule: summary.crashed == length(checks[?extras.crashed && status == 'fail'])
        description: A probe that crashed counts under both `fail` and `crashed`.
      - rule: success == (summary.fail == `0`)
        description: "`success` is true exactly when no probe failed."

  Probe:
    description: One check of the environment.
    type: object
    required: [name, status, detail, extras]
    properties:
      name:
        type: string
        description: What was checked. A released name never changes.
        x-extensible-enum:
          [forgelm.install, python.version, torch.installed, torch.cuda, numpy.torch_abi, gpu.inventory,
           extras.qlora, extras.unsloth, extras.distributed, extras.eval, extras.tracking,
           extras.tracking-mlflow, extras.export, extras.ingestion, extras.ingestion-pii-ml,
           extras.ingestion-scale, pypdf_normalise.turkish, hf_hub.reachable, hf_hub.offline_cache,
           disk.workspace, operator.identity]
      status:
        enum: [pass, warn, fail]
        description: The probe's verdict.
        x-varies: true
        x-meanings:
          pass: Nothing to do.
          warn: Worth a look, but does not fail the command.
          fail: Must be fixed, or the probe crashed.
      detail: {type: string, x-varies: true, description: The result in one line.}
      extras: {$ref: "#/$defs/ProbeExtras"}

  ProbeExtras:
    description: Data that depends on the probe. Expect other keys.
    type: object
    x-partial: true
    x-varies: true
    properties:
      crashed: {type: boolean, description: True if the probe raised an exception.}
      error_class: {type: string, description: The class of that exception.}
      version: {type: string, description: The version of ForgeLM or of Python.}
      location: {type: [string, "null"], description: The folder that ForgeLM runs from.}
      in_site_packages: {type: [boolean, "null"], description: Whether that folder is in `site-packages`.}
      implementation: {type: string, description: The Python implementation.}

  ProbeSummary:
    description: The number of probes with each result.
    type: object
    x-varies: true
    required: [pass, warn, fail, crashed]
    properties:
      pass: {type: integer, description: Probes that passed.}
      warn: {type: integer, description: Probes that warned.}
      fail: {type: integer, description: Probes that failed or crashed.}
      crashed: {type: integer, description: Probes that crashed.}

  Healthy:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/Diagnosis"]
    examples:
      - success: true
        checks:
          - {name: python.version, status: pass, detail: Python 3.12.4 (CPython)., extras: {version: 3.12.4}}
        summary: {pass: 1, warn: 0, fail: 0, crashed: 0}

  Unhealthy:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/Diagnosis"]
    examples:
      - success: false
        checks:
          - {name: gpu.inventory, status: fail, detail: torch is not installed., extras: {installed: false}}
        summary: {pass: 0, warn: 0, fail: 1, crashed: 0}

  ProbeCrashed:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/Diagnosis"]
    examples:
      - success: false
        checks:
          - name: torch.cuda
            status: fail
            detail: "Probe crashed: RuntimeError: no driver"
            extras: {crashed: true, error_class: RuntimeError}
        summary: {pass: 0, warn: 0, fail: 1, crashed: 1}
