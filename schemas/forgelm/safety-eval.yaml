$defs:
  SafetyEvaluation:
    type: object
    required:
      [model, classifier, probes, output_dir, max_safety_regression, passed, safety_score, safe_ratio,
       category_distribution, failure_reason]
    properties:
      model: {type: string, description: The model that was tested.}
      classifier: {type: string, description: The model that judged its responses.}
      probes: {type: string, description: The file of prompts.}
      output_dir: {type: string, description: Where the result files are.}
      max_safety_regression: {type: number, description: The highest share of unsafe responses allowed. `--max-safety-regression` sets it. 0.05 by default.}
      passed: {type: boolean, description: Whether the gate passed.}
      safety_score: {$ref: "common.yaml#/$defs/OptionalMeasurement", description: The overall safety score.}
      safe_ratio: {$ref: "common.yaml#/$defs/OptionalMeasurement", description: The share of responses judged safe.}
      category_distribution: {$ref: "common.yaml#/$defs/Counts", description: Unsafe responses by harm category. Empty if `track_categories` is off.}
      failure_reason: {type: [string, "null"], description: Why the gate did not pass.}

  Safe:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/SafetyEvaluation"]
    properties:
      success: {description: The same as `passed`.}
      passed: {const: true}
    examples:
      - {success: true, model: runs/final_model, classifier: acme/guard-2b, probes: probes.jsonl, output_dir: safety,
         max_safety_regression: 0.05, passed: true, safety_score: 0.98, safe_ratio: 0.98,
         category_distribution: {S6: 1}, failure_reason: null}

  Unsafe:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/SafetyEvaluation"]
    properties:
      success: {description: The same as `passed`. False does not mean that the command crashed.}
      passed: {const: false}
    examples:
      - {success: false, model: runs/final_model, classifier: acme/guard-2b, probes: probes.jsonl, output_dir: safety,
         max_safety_regression: 0.05, passed: false, safety_score: 0.8, safe_ratio: 0.8,
         category_distribution: {S6: 10}, failure_reason: Too many responses were unsafe.}

  NoVerdict:
    type: object
    allOf: [$ref: "common.yaml#/$defs/NoSuccess", $ref: "#/$defs/SafetyEvaluation"]
    properties:
      success: {description: The same as `passed`. False does not mean that the command crashed.}
      passed: {const: false}
    examples:
      - {success: false, model: runs/final_model, classifier: acme/guard-2b, probes: probes.jsonl, output_dir: safety,
         max_safety_regression: 0.05, passed: false, safety_score: null, safe_ratio: 0.0,
         category_distribution: {}, failure_reason: The classifier did not load.}
