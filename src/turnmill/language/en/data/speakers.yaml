# How a source names its speakers, and how each side talks.
# Down to `cues` these are plain words, in which case, spaces, "_" and "-" do not count.

# These give a role also inside a longer label, such as "Agent (Mary Lee)".
system: |
  system|sys|agent|assistant|gpt|bot|chatbot|robot|model|ai|operator|support|csr|rep|representative
  advisor|adviser|staff|supervisor|seller|ivr|wizard|custom bot|customer service|customer support
  customer care|support agent|virtual agent|live agent|customer service agent|agent bot|answer bot
  customer service representative|teammate|clerk|virtual assistant|ai agent
user: |
  user|usr|customer|cust|client|caller|visitor|guest|human|buyer|member|passenger|consumer|end user
# These give one only as the whole label.
alone:
  system: admin|administrator|technician|team|business|company|human agent|helpdesk|servicedesk
  user: contact|lead|requester|external|shopper|patient|prospect|subscriber|q
# Help desks call their own staff this too.
ambiguous: user|human|member
# What `roles: {bot: drop}` covers.
bots: |
  bot|chatbot|robot|ivr|custom bot|agent bot|answer bot|virtual agent|virtual assistant|ai agent|ai
# Beside a human agent, this label marks what the software itself wrote.
software: system|sys
notices: system message|system event|system notice|system notification|event|notification|activity
private: internal|internal note|internal comment|private|private note|whisper|agent note|staff note
# Where one label is this, "internal" is the other side, and no note.
outside: external
# Chat messages that nobody says.
unspoken: tool|function|function call|observation|developer|ipython
# Before a number or a letter: "Speaker 2".
numbered: speaker|spk|channel|ch|participant|s
unnamed: left|right|unknown
# A label with one of these is a firm's, and holds no person's name.
firms: |
  shop|store|ltd|inc|llc|gmbh|plc|team|helpdesk|help desk|help|care|services|official|airlines|bank
# Between a name and a firm's.
of a firm: from|at
# In a transcript with no line breaks, one of these starts a turn.
inline: agent|customer|user|visitor|(?:speaker|spk)[ _]?\d\d?

# Patterns of what each side says, by weight. They give roles to speakers who have only a name.
cues:
  system:
    3: |
      (how|what) (can|may) i (help|assist|do for)|(thank you|thanks) for (calling|contacting|holding|waiting|your patience|reaching out|getting in touch|writing)
      anything else|you(?:'ve| have) reached|welcome to
    2: |
      (may|can|could) i (have|get|take) your|(would|do) you (like|want|prefer|need)|let me (check|look|pull|see|verify)
      you(?:'re| are) welcome|please (confirm|provide|hold)|i (have )?found|i apologize|for you\b|one moment
      sorry (to hear|about that|for the (trouble|inconvenience|delay))|i can help|happy to help
    1: |
      \byour\b|\bsir\b|ma'am|\bthere (is|are)\b
  user:
    3: |
      i(?:'d| would) like|i (want|need|wanna)\b|i(?:'m| am) (calling|looking|trying)|(can|could) you (help|find|tell|check|book)
    2: |
      \bmy (?!name|pleasure|apolog|manager|supervisor)|for me\b|how (much|do i|can i(?! help| assist))
    1: |
      \bthanks\b|that(?:'s| is| will be) all|sounds (good|great)
# Plain text. Roles are weighed against the cues only where the user seems to say one of these.
courtesies: |
  help you|assist you|have your|get your|your order|your account|your name|for calling|for contacting
  there anything else|Anything else|orry to hear|ould you like|apologize|for you
  o you want|o you need|re welcome|lease confirm|I found|ave found

# What a chat export has the user say where the agent opens.
opener: (conversation starts)
