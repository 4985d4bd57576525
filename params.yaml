# The settings of this workspace. A key that you leave out takes its default.

# Raw conversations. Of two copies of a dialogue, the earlier one is kept.
sources:
  - path: src/turnmill/sample/calls
    kind: llm

# For the recordings of sources that have `transcripts`.
transcribe:
  # A Whisper model on the Hub or in a folder, in the format of Transformers or CTranslate2.
  model: openai/whisper-large-v3-turbo
  # Tells voices on one channel apart. By default timbre does, and wav2vec 2.0 if in doubt.
  speaker_model: null
  # Such as zh or en. By default it is recognized in each recording.
  language: null
  # auto takes a GPU if there is one.
  device: auto

anonymize:
  # Realistic surrogates, or typed placeholders such as <PHONE_1>.
  style: surrogate
  # Use the tagger. Without it, most addresses, birth dates, secrets and uncued names stay.
  statistical_names: true
  # A token-classification model, by name or folder, that also looks for names.
  name_model: null
  # Kinds to leave in the text, such as order or address.
  skip: []
  # Kinds to leave where only the agent says them, such as a shop's phone and address.
  skip_agent: []
  # Your own kinds, each with a regular expression: {member: 'VIP[0-9]{6}'}.
  patterns: {}
  # Text that is always replaced. Put personal data in deny_file, as this file goes into git.
  deny: []
  # A UTF-8 file with one such text a line. Keep it out of git.
  deny_file: null
  # Text that is never replaced, such as your own hotline or a product named like a person.
  allow: []
  # Regular expressions for such text: ['SPRING[0-9]+'].
  allow_patterns: []
  # A UTF-8 file with one such text a line.
  allow_file: null

clean:
  # Join a speaker's consecutive segments into one turn.
  merge_segments: true
  # The share of either speaker's text that may be unintelligible.
  max_garbled: 0.3
  # How alike near-duplicates are, at least. At 1, only exact copies go.
  similarity: 0.8
  # The share of the corpus that calls in which the agent follows one script may take.
  max_script_share: 1.0
  # The share of dialogues for the validation split, of new ones whose source names no split.
  validation_share: 0.1
  # The same for the test split.
  test_share: 0.1
  # A dialogue keeps its split for good. Another number here draws all splits again.
  split_seed: 0

prune:
  # Remove a request to repeat, and the poorer of the two wordings.
  repetitions: true
  # Remove an echo of what was just said, and the passive yes to it.
  echoes: true
  # Remove an interjection that splits a speaker's turn, and join the turn.
  interjections: true

# Functions of your own that keep, edit or reject each dialogue, as `steps.py:name`.
steps: []

llm:
  # An OpenAI-compatible endpoint, such as http://127.0.0.1:8000/v1. Empty skips model steps.
  base_url: ''
  # The model's name at that endpoint.
  model: ''
  # The environment variable that holds the key. OPENAI_API_KEY is sent only to OpenAI.
  key_variable: OPENAI_API_KEY
  # Requests in flight.
  concurrency: 16
  # The endpoint's request limit; 0 for none.
  requests_per_minute: 0
  # The endpoint's token limit; 0 for none.
  tokens_per_minute: 0
  # The longest reply, reasoning included.
  max_tokens: 4096
  # What a million prompt tokens cost, in your currency.
  input_price: 0.0
  # What they cost when the provider has cached them; empty for `input_price`.
  cached_input_price: null
  # What a million reply tokens cost.
  output_price: 0.0
  # The most that this workspace may spend over all its runs. It needs the prices.
  budget: null
  # Seconds to wait while no reply at all arrives.
  timeout: 600.0
  # Seconds to keep retrying while the endpoint answers nothing but 429 or Retry-After.
  patience: 70.0
  # Further fields for each request, such as `enable_thinking: false`.
  extra_body: {}

label:
  # Train dialogues for the model at `llm` to label, from which the annotator learns.
  dialogues: 0
  # The layers to label; empty for all that domain.yaml declares.
  layers: []

standardize:
  # Have the model rewrite system turns that give no guidance. This changes real data.
  rewrite: false

simulate:
  # Dialogues for the corpus from the domain pack's script. 0 switches off `subslot`'s too.
  dialogues: 200
  # If the corpus gets none, the annotator learns from this many, which are never released.
  teaching: 200
  # The share of them in which the user gives a name or number in pieces.
  dictation: 0.25
  # The share of simulated dialogues whose user turns the endpoint's model rewords.
  paraphrase: 0.0
  # The same seed gives the same dialogues.
  seed: 0
  # Dialogues that only collect one value.
  subslot:
    # Dialogues to simulate for each kind of value, such as {phone: 50, name: 50}.
    dialogues: {phone: 11, id: 8, name: 15, plate: 6}
    # The share of pieces that speech recognition gets wrong.
    error_rate: 0.2
    # A file of transition tables to use, as `turnmill subslot estimate` writes it.
    transitions: null
    # A file of templates that replace the bundled ones, action by action.
    templates: null
    # Files with more descriptions of characters.
    knowledge: []

generate:
  # Accepted dialogues to have the model write, where `llm` names an endpoint.
  dialogues: 20
  # Instead of that number: their share of real and generated dialogues together.
  share: null
  # Anonymized dialogues of the train split to show in each prompt.
  exemplars: 2
  # Stop topping up after this many tries for each dialogue asked for.
  attempts: 3
  # Empty leaves it to the endpoint.
  temperature: null
  # Layers whose rare labels the plans aim at, or single labels: `[topic, anomaly:vague]`.
  aim: []
  # Another seed draws all plans again, from today's corpus.
  seed: 0

screen:
  # The kinds of dialogue that get the rule checks. Real calls often fail them by being real.
  check: [simulated]
  # The kinds that are sent to the model reviewer. What `generate` writes always gets both.
  review: []
  # The reviewer's model at the endpoint; empty for `llm.model`.
  reviewer: ''
  # Accept a dialogue whose lowest score of 5 is this or more.
  accept: 4
  # Reject one whose lowest score is this or less. The rest wait for a person.
  reject: 2

train:
  # A Hugging Face model's name or folder. Empty: BERT base for the pack's language.
  backbone: ''
  # The same, for layers of mere names. Empty: one that suits the language of the examples.
  sentence_encoder: ''
  # How many of its first layers read a user turn, or 0 for all.
  layers: 6
  # How many of those read a system turn, which is longer and plainer, or 0 for all.
  system_layers: 1
  # How many of the top ones learn, or 0 for all. The others are frozen, and far quicker.
  tuned_layers: 5
  # How many feed-forward units a BERT's layer keeps, or 0 for all. BERT base has 3,072.
  units: 1024
  # Above 0, the backbone is tuned through LoRA of this rank, as a large decoder needs.
  lora_rank: 0
  # Passes over the labelled dialogues. A handful of dialogues gets more.
  epochs: 8
  # Training ends early, after this much text.
  max_characters: 420000
  # Distinct text in a training step.
  batch_characters: 600
  # The peak learning rate of the backbone's top layer.
  learning_rate: 0.0002
  # The joint loss.
  loss:
    # Alpha, the weight of cross-entropy.
    cross_entropy: 1.0
    # Beta, the weight of the hinge and focal terms together.
    margin: 0.2
    # Lambda, the weight of the focal term beside the hinge term.
    focal: 1.0
    # Gamma, the weight of the KL divergence from smoothed labels.
    divergence: 0.3
  # A build keeps its earlier model where new labels would give a clearly worse one.
  keep_better: true
  # auto, cpu or cuda.
  device: auto
  # The same data, settings and seed give the same model on one machine.
  seed: 0

annotate:
  # auto, cpu or cuda.
  device: auto
  # auto is int8 on a CPU and bf16 on a GPU.
  precision: auto
  # Tokens in one call of the encoder, or 0 to suit the device.
  batch_tokens: 0
  # A label that is less likely than this is withheld. 0 always gives the best guess.
  min_confidence: 0.5

topics:
  # Whether a build gives real dialogues a topic. auto: from 100 on, or with a drafted pack.
  enabled: auto
  # A sentence encoder's name or folder. Empty: one that suits the language of the requests.
  encoder: ''

# The checks of the validate stage.
gate:
  # The synthetic kinds that must resemble the real dialogues. Others are only charted.
  compare: [llm]
  # How far they may differ on a measure, from 0 to 1. Twice the length is 0.5.
  tolerance: 0.3
  # How far this corpus may differ from the last release.
  drift_tolerance: 0.4
  # The least that is allowed on a measure of labels when the sides had different labellers.
  relabelled_tolerance: 0.8
  # With fewer on either side, a measure has too little to judge.
  min_dialogues: 30
  # Leave out synthetic dialogues until their lengths and anomalies match the real ones.
  resample: false
  # The version, such as c-1f0a2b3c4d5e, of a corpus that is meant to differ from the last.
  accept_drift: null

# The privacy audit, and the sample that a person reads.
audit:
  # How many dialogues, drawn at random, wait to be read. 300 with no leak show under 1%.
  sample: 300
  # Raise it to draw a new sample, after you have mended what the last one showed.
  draw: 1
  # A token-classification model, by name or folder, that gives a second opinion on names.
  detector: null

publish:
  # The corpus's name in the data card; empty to name it after the domain.
  name: null
  # A paragraph for the data card.
  description: null
  # The terms of use, as a Hugging Face licence id such as cc-by-4.0, or a URL.
  license: other
  # The organization that publishes it.
  creator: null
  # Where it is published.
  url: null
  # The day of first publication. Builds never read the clock, so that they can be repeated.
  date: null

review:
  # A dialogue with a label, or a withheld one, less sure than this is put up for review.
  confidence: 0.5
  # Dialogues drawn at random, to check the labels that the model is sure of.
  audit: 20
  # Dialogues drawn from those that a model wrote and a model accepted.
  generated: 20
  # The most dialogues of each queue that are listed at a time.
  limit: 500

run:
  # Local worker processes. By default, one for each core that this process may use.
  workers: null
  # The address of a Dask scheduler, such as tcp://10.0.0.5:8786, to use instead.
  dask_scheduler: null
  # An fsspec URL through which to hand shards to Dask workers that cannot see the workspace.
  dask_store: null
  # The size of the shard cache, past which the least recently used shards go.
  cache_gb: 20.0
