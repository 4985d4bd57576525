# Words that say nothing of a task. Each entry is a regular expression that both Python and RE2
# accept, and matches in any letter case.

# Sounds that may be a yes, if there is something to say yes to.
hums: \b(?:mm|hmm?)\b
# A speaker who says nothing but these and hums takes no part in a task.
courtesies: |
  uh|um|uhm|er|erm|ah|oh
  hello|hi|hey|(?:is )?any(?:one|body) there|are you there|can you hear me|good (?:morning|afternoon|evening)
  thanks|thank you|goodbye|bye|sorry|wrong number
# How an agent opens a call or waits for the caller. There is nothing in them to say yes to.
openings: |
  (?:how|what) (?:can|may) (?:i|we) (?:help|assist|do for)(?: you)?(?: with)?(?: today)?|thank(?:s| you) for calling(?: \w+){0,3}
  go ahead|are you still there|i can.?t hear you

# A person may give one of these many times in a row, as to the questions of a survey.
answers: |
  satisf|agree|likely|\b(?:yes|yeah|no|nope|ok|okay|good|great|fine|fair|poor|bad|excellent|happy|correct|true|false|accept|never|always|none|same)\b
