# A file that matches `file` is not read where one name of each list in `beside` exists too.
# With `anywhere`, that name can be in any folder.

# Whisper and WhisperX write every form by default. The JSON has the most.
- reason: another form of a transcript that is read as JSON
  file: (.+)\.(?:srt|vtt|tsv|txt|aud)
  beside: [['\1.json'], ['\1.srt'], ['\1.vtt']]

- reason: the redacted twin of a transcript that is read
  file: (?:.*/)?([^/]+)_analysis_redacted(_[^/]+)
  beside: [['\1_analysis\2']]
  anywhere: true

- reason: a database or a table of a ConvLab data set
  file: ((?:.*/)?)(?!dialogues)[^/]+\.(?:json|db)
  beside: [['\1dialogues.json'], ['\1ontology.json']]

- reason: a sample of a ConvLab data set that is read whole
  file: ((?:.*/)?)dummy_data\.json
  beside: [['\1data.zip']]
