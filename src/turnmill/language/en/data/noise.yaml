# What speech recognizers and chat systems add to a transcript. Each line is a regular expression
# that both Python and RE2 accept, and matches in any letter case.

# In brackets: speech that was not understood.
unintelligible: |
  unk|inaudible|unintelligible|indistinct|indiscernible|unclear|garbled|crosstalk

# In brackets: sounds other than speech.
sounds: |
  sil|silence|spn|nsn|blank[ _]audio|no[ _]speech|pause|static|beep|ringing|typing|applause
  (?:background |spoken[ _]|vocalized[-_ ])?noise|(?:hold |background )?music(?: playing)?
  laugh(?:s|ter|ing)?|cough(?:s|ing)?|sigh(?:s|ing)?|breath(?:s|ing)?|clears throat

# Lines that recognizers trained on subtitled video invent during silence.
credits: |
  (?:subtitles?|subtitled|captions?|captioned|captioning|transcribed|transcription) (?:provided |made )?by (?:the )?[a-z0-9]+(?:[./:]+[a-z0-9]+)*(?: [a-z]+){0,2}
  thank(?:s| you)(?: so much| very much| all)? for watching
  (?:please |don't forget to )(?:like,? (?:comment,? |share,? )?and subscribe|subscribe to (?:my|our|the) channel)
