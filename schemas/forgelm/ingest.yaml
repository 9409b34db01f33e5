$defs:
  IngestTotals:
    type: object
    required: [chunk_count, files_processed, files_skipped, total_chars, format_counts]
    properties:
      chunk_count: {type: integer, description: Chunks written.}
      files_processed: {type: integer, description: Files read.}
      files_skipped: {type: integer, description: Files left out.}
      total_chars: {type: integer, description: Characters written.}
      format_counts: {$ref: "common.yaml#/$defs/Counts", description: Files by extension.}
      pii_redaction_counts: {$ref: "common.yaml#/$defs/Counts", description: Masked PII by kind.}
      secrets_redaction_counts: {$ref: "common.yaml#/$defs/Counts", description: Masked credentials by kind.}
      pdf_header_footer_lines_stripped: {type: integer, description: Repeated PDF header and footer lines removed.}
      pdf_paragraph_packed_lines_stripped: {type: integer, x-since: 0.6.0, description: Repeated PDF lines removed in a second pass.}
      strip_pattern_substitutions: {type: integer, x-since: 0.6.0, description: Matches of `--strip-pattern` removed.}
      urls_handled: {type: integer, x-since: 0.6.0, description: URLs that `--strip-urls` masked or removed.}

  Ingested:
    type: object
    allOf: [$ref: "common.yaml#/$defs/Success", $ref: "#/$defs/IngestTotals"]
    required: [output_path, pii_redaction_counts, secrets_redaction_counts, notes, notes_structured]
    x-always:
      [pdf_header_footer_lines_stripped, pdf_paragraph_packed_lines_stripped, strip_pattern_substitutions,
       urls_handled, script_sanity_triggered, frontmatter_pages_dropped]
    properties:
      output_path: {type: string, description: The JSONL file that was written.}
      script_sanity_triggered: {type: integer, x-since: 0.6.0, description: Files with too many characters from another script.}
      frontmatter_pages_dropped: {type: integer, x-since: 0.6.0, description: "Front-matter pages dropped, summed over all files."}
      notes: {$ref: "common.yaml#/$defs/Strings", description: Remarks for people.}
      notes_structured: {$ref: "#/$defs/IngestDetails"}
    x-invariants:
      - rule: chunk_count == notes_structured.chunk_count && files_processed == notes_structured.files_processed
        description: "`notes_structured` repeats the counts of chunks and files."
    examples:
      - success: true
        output_path: /data/manuals.jsonl
        chunk_count: 31
        files_processed: 2
        files_skipped: 1
        total_chars: 48200
        format_counts: {.txt: 2}
        pii_redaction_counts: {}
        secrets_redaction_counts: {}
        pdf_header_footer_lines_stripped: 0
        pdf_paragraph_packed_lines_stripped: 0
        script_sanity_triggered: 0
        strip_pattern_substitutions: 0
        urls_handled: 5
        frontmatter_pages_dropped: 0
        notes: [--strip-urls masked 5 URL(s).]
        notes_structured: {files_processed: 2, files_skipped: 1, chunk_count: 31, total_chars: 48200,
                           strategy: paragraph, format_counts: {.txt: 2}, urls_handled: 5}

  IngestDetails:
    description: The totals again, with detail. Optional counts are left out when they are 0.
    type: object
    allOf: [$ref: "#/$defs/IngestTotals"]
    required: [strategy]
    properties:
      strategy:
        type: string
        description: How the text was cut into chunks.
        x-extensible-enum:
          sliding: In overlapping windows.
          paragraph: Between paragraphs.
          markdown: At headings.
      chunk_tokens: {type: integer, description: "The chunk size, with `--chunk-tokens`."}
      tokenizer: {type: string, description: The tokenizer that measured it.}
      script_sanity_summary: {$ref: "#/$defs/ScriptCheck", x-since: 0.6.0}
      frontmatter_pages_dropped:
        type: array
        items: {type: integer}
        x-since: 0.6.0
        description: The distinct positions of the dropped pages. A position dropped from several files appears once.
      quality_presignal: {$ref: "#/$defs/QualityPresignal", x-since: 0.6.0}

  ScriptCheck:
    description: The check for characters from another script, with `--language-hint`.
    type: object
    required: [files_checked, files_triggered]
    x-always: [max_ratio, threshold]
    properties:
      files_checked: {type: integer, description: Files checked.}
      files_triggered: {type: integer, description: Files over the threshold.}
      max_ratio: {type: number, description: The highest share of such characters in a file.}
      threshold: {type: number, description: The share that is allowed.}
      per_file: {type: array, items: {type: object, x-partial: true}, description: Details of each file over the threshold.}

  QualityPresignal:
    description: A quick quality check of the chunks. Absent with `--no-quality-presignal`.
    type: object
    required: [samples_evaluated, samples_flagged, by_check]
    properties:
      samples_evaluated: {type: integer, description: Chunks checked.}
      samples_flagged: {type: integer, description: Chunks that failed a check.}
      by_check: {$ref: "#/$defs/PresignalCounts"}

  PresignalCounts:
    description: Failures by check.
    type: object
    required: [alpha_ratio, weird_chars, repeated_lines]
    properties:
      alpha_ratio: {type: integer, description: Chunks with too few letters.}
      weird_chars: {type: integer, description: Chunks with too many unusual characters.}
      repeated_lines: {type: integer, description: Chunks with too many repeated lines.}
