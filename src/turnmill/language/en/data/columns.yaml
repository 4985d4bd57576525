# The headers and JSON keys that need no settings, and the values of those that mark a message.
# All are plain words, in which case, spaces, dots, "_" and "-" do not count. Where a table has
# several of one kind, the lowest rank is taken, and within a rank the earliest word.

id:
  1: |
    conversation id|dialogue id|dialog id|call id|session id|chat id|contact id|conv id|convo id
    dial id|interaction id|recording id|transcript id|thread id|call no|call number
  2: ticket id|case id
  3: conversation|call|session|file name|file
  4: id|key
  5: |
    ticket|ticket number|ticket no|case number|case no|case|conversation number|conversation sid
    chat|issue key|issue id|request id|task id|room id|room name|contact sid|call sid
# Those of the ids that can also be a single message's.
own ids: id|key|file name|file|request id|task id
# An id of one sitting, which a source may use again on another day.
session ids: session id|session|call id|call|call no|call number|recording id
# An id that stays with a case however long it rests.
ticket ids: |
  ticket id|case id|ticket|ticket number|ticket no|case number|case no|case|issue key|issue id
  thread id|request id
# The id of two people's whole history.
chat ids: room id|room name|talker id|chat

speaker:
  1: |
    role|speaker role|participant role|sender role|author role|sender type|author type|speaker type
  2: |
    speaker|speaker label|speaker id|speaker name|spk|sender|sender name|from|author|participant
    participant id|party|who
  3: |
    participant type|participant purpose|actor type|actor role|from type|from role|user type|user role
    created by type|message from|sent by|author name|from name|actor name|actor|created by|posted by
    comment author|message author|author display name|from username|author email|sender email
    from email|from address|author id|sender id|from id|actor id|talker|nick
  4: channel id|channel|channel tag|channel index|channel label
# Who speaks, beside a column of roles.
person: |
  speaker name|sender name|author name|from name|actor name|participant name|display name|speaker
  sender|author|from|name|created by name|author display name|sent by|created by
channel: channel id|channel|channel tag|channel index|channel label
# These say who speaks only if no other column does. They often name the customer on every row.
last resorts: user name|user|name|user id
senders: from|sender|from id|sender id|from address|from email|from number
to: to|recipient|receiver|to id|recipient id|receiver id|to address|to email|to number
reply to: |
  in reply to|in reply to id|reply to id|reply to message id|parent id|parent message id
  in reply to status id|in response to|in response to tweet id
message id: message id|msg id|tweet id|comment id|post id|id

text:
  1: |
    text|content|utterance|message|message text|message content|message body|msg|stripped text
    body text|plain body|text body|body|sentence|transcript|transcription|dialogue|dialog
    conversation|value|messages|turns|conversations
  2: |
    comment body|comment text|comment|comments|chat transcript|chat log|conversation transcript
    full transcript|html body|body html|final sentence|msg content|text content|content text
    text value|plain text|reply|said
# A row, or an object, for each exchange.
sides:
  user: |
    user utterance|user message|user text|user input|customer message|customer text|question|query
    customer utterance|prompt|visitor message
  system: |
    system utterance|system response|agent message|agent response|agent reply|agent text|answer
    agent utterance|response|bot response|bot message|completion

time:
  1: |
    timestamp|time|sent at|send time|message time|date time|begin offset millis|absolute time|start
    start time|begin time|begin|offset
  2: created at|create time|created
  3: |
    created time|created date|created on|created datetime|sent datetime|date sent|sent date|sent
    date created|message date|message timestamp|message created at|comment created at|posted at
    start ms|start time ms|offset ms|entry time|ts|utc
# Where no header is a time's, one that holds one of these is.
time parts: timestamp|offset|created at|created on|sent at|creation time|send time|start time
# Times that count from the start of a recording.
offsets: |
  begin offset millis|start|start time|begin time|begin|offset|start ms|start time ms|offset ms
  offset milliseconds
order:
  1: turn|turn id|turn index|turn number|turn no|utterance id|utt idx|seq|sequence
date:
  1: date|call date

# Columns that hold a person's name, which the anonymizer then looks for in the text.
names: |
  name|customer name|agent name|caller name|speaker name|sender name|author name|display name
  requester name|requester|assignee|assignee name|visitor name|contact name
# Columns that cannot be a call's id, so that a table with no others is one call.
ends: end|end time|stop|duration|confidence

# Columns that say something of each message.
marks:
  private: |
    private|is private|internal|is internal|is note|is private note|is internal note|whisper
    internal note|private note|internal comment|private comment|internal only|agent only|hidden
  public: |
    public|is public|is published|jsd public|visible to customer|comment public|public comment
    customer visible|visible|published|is visible|public reply
  inbound: |
    incoming|inbound|is incoming|is inbound|is customer|from customer|is from customer|is visitor
  outbound: |
    outgoing|outbound|is outgoing|is outbound|from agent|is agent|is from agent|is staff|is sender
    from me|is from me|is self|is send
  kind: |
    type|kind|message type|msg type|event|event type|entry type|part type|comment type|thread type
    direction|message direction|visibility|subtype|body type|source type|type name|message kind
  # A header that ends in one of these counts only where its value changes within a call.
  maybe: channel|type|kind|visibility|privacy|category|action|activity|audience
  # A speaker who is the person in one of these columns has that role.
  user: requester|requester id|requester name|requester email|customer name|customer id|customer email
  system: assignee|assignee id|assignee name|assignee email|agent name|agent id|agent email|owner
values:
  "yes": "true|yes|y|t|1"
  "no": "false|no|n|f|0"
  private: |
    note|notes|internal|internal note|internal comment|private|private note|private comment|agents
    agents only|whisper|work note|work notes|agent note|draft
  event: |
    event|activity|assignment|assigned|line item|system message|system event|status change|transfer
    join|leave|joined|left|member join|member leave|channel join|channel leave|service|notification
    automation|trigger|tag|audit|log|status|typing|participant changed
  # Beside one of these, a type that is in none of the lists may be no speech, and is flagged.
  speech: |
    text|message|msg|comment|reply|default|transcript|normal|regular|standard|public|public reply
    public comment|chat message|text message|question|answer|response|utterance|plain|html|template
    email|chat|sms|web|phone|voice|call|api|image|file|attachment|audio|video|sticker|link|card|emoji
    quick reply|rich message|button|all|auto reply|whatsapp|facebook|twitter|instagram|mobile|app
  inbound: inbound|incoming|in|received|receive|inbound message
  outbound: outbound|outgoing|out|sent|send|outbound api|outbound reply|outbound call|outbound message

# Keys under which a JSON record lists its turns: surely, and if what they list looks like turns.
turns: |
  turns|messages|conversations|conversation|dialogue|dialog|utterances|sentence info|segments
  transcript|sentences|chat|log
likely turns: |
  comments|replies|threads|history|events|entries|parts|posts|articles|phrases|sentence list
  chat history|message list
# Lists in which a recognizer may give one channel after the other.
recorded: segments|sentence info|transcript|sentences|utterances|phrases|sentence list
# Lists that say which speaker has which role.
people: participants|users|members|speakers|parties
# Keys that wrap a record, and are not its id.
wrappers: |
  data|result|results|payload|response|body|output|content|item|items|record|ticket|conversation
  chat|thread|call|session|transcript|transcription|dialogue|embedded|fields|attributes|export|value
  messages|comments|turns|segments|sentences|utterances|history|events
# A record with one of the first keys is a ticket, and one of the second has its first message.
tickets: subject|requester|requester id|requester email|reporter|ticket id|ticket number
openings: description text|description|first message|initial message|opening message

# "Order number: 7" carries on a turn: its label ends in one of these.
fields: |
  id|name|phone|number|address|email|time|date|price|total|amount|type|status|note|notes|subject
  reason|rating|link|url|duration|channel|http|https|started|ended|origin|contact|department|tags
  code|postcode|reference|details|example|tel|mobile|to|from|cc|sent|one|two|three|hours|csat
