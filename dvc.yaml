# Turnmill writes this file from params.yaml. Stages that you add to it are kept.
stages:
  check-sources:
    desc: See whether the sources differ from what was read
    cmd: turnmill run check-sources
    deps:
    - src/turnmill/sample/calls
    params:
    - sources
    outs:
    - .turnmill/sources:
        cache: false
        persist: true
  anonymize:
    desc: Read the sources and replace personal data
    cmd: turnmill run anonymize
    deps:
    - .turnmill/sources
    - .turnmill/key
    - domain.yaml
    params:
    - sources
    - anonymize
    - code.yaml:
      - anonymize
    outs:
    - data/anonymize:
        persist: true
    - data/ids:
        persist: true
    metrics:
    - metrics/anonymize.json:
        cache: false
  clean:
    desc: Normalize, drop unusable and duplicate dialogues, and assign splits
    cmd: turnmill run clean
    deps:
    - data/anonymize
    params:
    - clean
    - code.yaml:
      - clean
    outs:
    - data/clean
    - data/splits:
        persist: true
    metrics:
    - metrics/clean.json:
        cache: false
  prune:
    desc: Remove redundant turns
    cmd: turnmill run prune
    deps:
    - data/clean
    params:
    - prune
    - code.yaml:
      - prune
    outs:
    - data/prune
    metrics:
    - metrics/prune.json:
        cache: false
  standardize:
    desc: Run your own steps, and have a model label a sample and rewrite system turns
    cmd: turnmill run standardize
    deps:
    - data/prune
    - .turnmill/key
    - domain.yaml
    - prompts
    params:
    - steps
    - label
    - standardize
    - llm
    - anonymize
    - code.yaml:
      - standardize
    outs:
    - data/standardize
    - data/labels:
        persist: true
    metrics:
    - metrics/standardize.json:
        cache: false
  simulate:
    desc: Simulate labelled dialogues by rule
    cmd: turnmill run simulate
    deps:
    - data/clean
    - .turnmill/key
    - domain.yaml
    - prompts
    params:
    - simulate
    - llm
    - anonymize
    - code.yaml:
      - simulate
    outs:
    - data/simulate
    metrics:
    - metrics/simulate.json:
        cache: false
  generate:
    desc: Have a model write dialogues from plans and exemplars
    cmd: turnmill run generate
    deps:
    - data/standardize
    - .turnmill/key
    - domain.yaml
    - prompts
    params:
    - generate
    - screen
    - llm
    - anonymize
    - topics
    - code.yaml:
      - generate
    outs:
    - data/generate:
        persist: true
    - data/plans:
        persist: true
    metrics:
    - metrics/generate.json:
        cache: false
  screen:
    desc: Apply rule checks, the model reviewer and people's decisions
    cmd: turnmill run screen
    deps:
    - data/standardize
    - data/generate
    - data/simulate
    - .turnmill/key
    - domain.yaml
    - prompts
    - reviews
    - data/splits
    params:
    - screen
    - llm
    - anonymize
    - code.yaml:
      - screen
    outs:
    - data/screen
    metrics:
    - metrics/screen.json:
        cache: false
  train:
    desc: Train the annotator on the labelled dialogues of the train split
    cmd: turnmill run train
    deps:
    - data/screen
    - domain.yaml
    params:
    - train
    - simulate
    - code.yaml:
      - train
    outs:
    - data/train:
        persist: true
    metrics:
    - metrics/train.json:
        cache: false
  annotate:
    desc: Label every exchange
    cmd: turnmill run annotate
    deps:
    - data/screen
    - data/train
    - domain.yaml
    params:
    - annotate
    - topics
    - code.yaml:
      - annotate
    outs:
    - data/annotate
    - data/topics:
        persist: true
    metrics:
    - metrics/annotate.json:
        cache: false
  validate:
    desc: Run the quality gate and write the report
    cmd: turnmill run validate
    deps:
    - data/annotate
    - .turnmill/key
    - domain.yaml
    - expectations
    params:
    - gate
    - anonymize
    - audit
    - code.yaml:
      - validate
    outs:
    - data/validate
    - reports:
        persist: true
    metrics:
    - metrics/validate.json:
        cache: false
  publish:
    desc: Write the release, if the gate passed
    cmd: turnmill run publish
    deps:
    - data/validate
    - domain.yaml
    params:
    - publish
    - code.yaml:
      - publish
    outs:
    - data/publish
    - data/release:
        persist: true
    metrics:
    - metrics/publish.json:
        cache: false
plots:
- data/validate/plots/funnel.csv:
    template: bar_horizontal
    x: kept
    y: stage
    title: funnel
- data/validate/plots/length.csv:
    template: bar_horizontal
    x: share
    y: value
    title: length
- data/validate/plots/anomaly_types.csv:
    template: bar_horizontal
    x: share
    y: value
    title: anomaly_types
- data/validate/plots/slots.csv:
    template: bar_horizontal
    x: share
    y: value
    title: slots
- data/validate/plots/transitions.csv:
    template: bar_horizontal
    x: share
    y: value
    title: transitions
- data/validate/plots/acts.csv:
    template: bar_horizontal
    x: share
    y: value
    title: acts
