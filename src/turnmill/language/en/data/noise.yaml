# What speech recognizers and chat systems add to a transcript. Each line is a regular expression
# that both Python and RE2 accept, and matches in any letter case.

# In brackets: speech that was not understood.
unintelligible: |
  unk|inaudible|unintelligible|indistinct|indiscernible|unclear|garbled|crosstalk

# In any brackets: what a person does, which names nothing else.
gestures: |
  laugh(?:s|ter|ing)?|coughs|sigh(?:s|ing)?|clears throat|applause|blank[ _]audio|no[ _]speech
  (?:spoken[ _]|vocalized[-_ ])noise|music playing
# In square or angle brackets: other sounds. People put these in round ones to describe a fault.
sounds: |
  sil|silence|spn|nsn|static|beep|ringing|typing|(?:background )?noise|cough(?:ing)?|breath(?:s|ing)?
# These name products and buttons too, so they go only where they are no part of a sentence.
names: |
  pause|(?:hold |background )?music
# After a bracketed word, these show that it is part of the sentence.
named: (?:button|key|tab|icon|option|setting|mode|menu|switch|filter|feature|indicator|ip)s?\b
# After a bracketed word, these begin a new sentence.
sentence_starts: (?:hello|hi|thanks?|yes|yeah|okay|so|um|uh|i|my|we|the|how|good|please|welcome|sorry)\b

# Lines that recognizers trained on subtitled video invent during silence.
credits: |
  (?:subtitles?|subtitled|captions?|captioned|captioning|transcribed|transcription) (?:provided |made )?by (?:the )?(?:(?:[a-z0-9]+(?:[./:]+[a-z0-9]+)+|amara|eso|castingwords|otter|rev)(?: [a-z]+){0,2})
  thank(?:s| you)(?: so much| very much| all)? for watching
  (?:please |don't forget to )(?:like,? (?:comment,? |share,? )?and subscribe|subscribe to (?:my|our|the) channel)
