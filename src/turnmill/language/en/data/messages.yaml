# Patterns of what help desks and mail programs put around a conversation. Case does not count.

# A line of a log, with no speaker, that reports an event.
event lines: |
  (?:chat|conversation|session|ticket|case) (?:was |has been |has |is )?(?:started|ended|closed|reopened|transferred|assigned|unassigned|marked|snoozed|resolved|archived|rated|duration)(?: (?:by|to|from|as|at|on|due)\b.{1,120}|:.{1,80})?\.?
  [^,?!]{1,60} (?:closed|archived|transferred|reopened|ended|accepted|rated) (?:the|this) (?:chat|conversation)\b[^,?!]{0,80}
  [^,?!:]{1,60} (?:joined|left) the (?:room|session|channel|call|meeting)\.?
  your security code with .{1,100}|.{1,60} changed their phone number.{0,100}
  you (?:un)?blocked this .{1,60}|.{1,60} is a contact\.?
# A whole message that does, whoever seems to say it.
events: |
  \*{2,3} .{1,200} \*{2,3}
  (?!(?:i|we|you|your|the|he|she|they|my|some|why|no|it|that|this|an?|but|and|then|so|when)\b)[^,?!]{1,60} (?:joined|left|entered|exited|rejoined) the (?:chat|conversation)\.?
  (?:chat|conversation) (?:was )?(?:marked \w+|reopened|resolved|transferred to [^,?!]{1,60}|assigned to [^,?!]{1,60}) by [^,?!]{1,60}
  messages (?:and calls|to this chat and calls) are (?:now secured with )?end-to-end encrypt.{1,200}
  this (?:business|chat) (?:uses a secure service|is with a business account|works with other).{1,200}
  <media omitted>|(?:image|video|audio|sticker|gif|document) omitted|<attached: [^<>]{1,120}>
  this message was deleted\.?|you deleted this message\.?|missed (?:voice|video) call
  [^,?!]{1,60} (?:started|stopped) transcription
# The same, from a speaker who may be the software.
notices: |
  \b(?:joined|left|assigned|transferred|queue|ended|closed|disconnected|status|tag(?:ged)?|survey|rated)\b
# Plain text. A message is searched for events, notes and mail only if it holds one of these.
hints: |
  joined the|left the|ntered the|xited the|Chat |Conversation |***
  omitted|ncrypt|deleted|Missed v|transcription|nternal|NTERNAL|rivate|RIVATE|Sent from|wrote:

# How a note for colleagues begins.
private: |
  [\[(*#]*(?:internal|private)(?: (?:note|comment|only))?(?:[\])*#]+ ?:?| ?:)
  (?:internal|private) (?:note|comment) ?[-–—]

# A line above an earlier mail that is quoted.
quoting: |
  on .{6,200} wrote:|-* ?(?:original message|reply above this line) ?-*|#{2}- .{5,100} -#{2}
# The first line of a quoted mail's head, and one that must follow soon.
mail from: '\*?from:\*? .+'
mail head: '\*?(?:sent|date|to|subject):\*? .+'
# A line that a signature starts with, if a name follows.
sign-offs: |
  (?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)(?: yours)?
  best|all the best|cheers|thanks|thank you|many thanks|thanks again|warmly|yours truly|br|thanks (?:&|and) regards
# A line that a program adds at the end.
footers: |
  sent from (?:my .{2,30}|(?:outlook|mail|yahoo mail) (?:for|on) .{2,30})|get outlook for .{2,30}
  this (?:e-?mail|message)(?: and any .{1,40})? (?:is|are|may contain|contains) (?:strictly )?(?:confidential|intended (?:solely|only)).*
  confidentiality notice.*

# In a log, a blank line ends a call only where the words around it agree.
greetings: |
  hello|hi\b|hey\b|good (?:morning|afternoon|evening)|welcome|thank(?:s| you) for (?:calling|contacting)
goodbyes: |
  \b(?:good)?bye\b|have a (?:good|great|nice)|you(?:'re| are) welcome
continuations: |
  (?:ok|okay|yes|yeah|no|sure|thanks?|great|that|and|also|alright)\b
# A heading such as "Call 2" or "Session ID: A17", and a line that opens a call with no id.
calls: call|dialog(?:ue)?|conversation|session|chat|ticket
id: id
starts: '(?:chat|conversation|session) started(?: (?:on|at))?:? .{4,80}'

# The parts of a time.
morning: a\.? ?m\.?
afternoon: p\.? ?m\.?
weekdays: (?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?
months: |
  jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?
  oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
