# How each vendor lays its export out. `Layout` in settings.py explains the keys, and a source's own
# `layout` has the same form. What a layout leaves out is found by the usual words, which are in
# language/*/data/columns.yaml. The first layout that fits is taken.

# Help desks: a record for each ticket or chat

zendesk:
  title: Zendesk tickets with their comments
  has: [comments]
  match: comments[0].author_id
  turns: comments
  id: id || ticket.id || ticket_id
  # The description is the first comment, which some exports leave out.
  opening: >-
    !same(comments[0].author_id, requester_id, requester.id)
    && {body: description, author_id: requester_id || requester.id}
  speaker: author_id
  name: author.name || find(call.users, 'id', author_id).name
  role: &zendesk_role >-
    author.role || find(call.users, 'id', author_id).role
    || (same(author_id, call.requester_id, call.requester.id, call.ticket.requester_id) && 'end-user')
    || (same(author_id, call.assignee_id, call.assignee.id, call.ticket.assignee_id) && 'agent')
  text: plain_body || body || html_body
  time: created_at
  event: same(author_id, '-1')
zendesk_audits:
  title: Zendesk ticket audits
  has: [audits]
  turns: spread(audits, 'events')[?type == 'Comment']
  id: audits[0].ticket_id
  speaker: author_id
  role: *zendesk_role
  text: plain_body || body
  time: parent.created_at
zendesk_chat:
  title: Zendesk Chat
  has: [history, visitor]
  turns: history
  speaker: nick
  name: name || display_name
  role: sender_type || (starts_with(nick || '', 'visitor') && 'visitor') || (nick && 'agent')
  roles: {trigger: system}
  text: msg
  event: type != 'chat.msg'
freshdesk:
  title: Freshdesk and Freshservice tickets with their conversations
  has: [conversations, requester_id]
  turns: conversations
  opening: "{body_text: description_text || description, incoming: `true`, user_id: requester_id}"
  speaker: user_id
  role: (incoming || same(user_id, call.requester_id)) && 'customer' || 'agent'
  text: body_text || body
  time: created_at
freshdesk_export:
  title: Freshdesk's account export
  has: [notes, requester_id]
  turns: notes
  id: display_id || id
  opening: "{body: description, incoming: `true`, user_id: requester_id}"
  speaker: user_id
  role: (incoming || same(user_id, call.requester_id)) && 'customer' || 'agent'
  text: body || body_html
  time: created_at
intercom:
  title: Intercom conversations
  has: [conversation_parts]
  match: source || conversation_message || id
  turns: conversation_parts.conversation_parts || conversation_parts[]
  opening: source || conversation_message
  speaker: author.id
  name: author.name
  role: author.type
  roles: &intercom_roles {user: user, lead: user, contact: user, admin: system, team: system}
  text: body
  time: created_at
  private: &intercom_private starts_with(part_type || '', 'note') || same(part_type, 'conversation_summary')
  # A reply that also assigns or closes has that type, and is speech all the same.
  event: &intercom_event >-
    part_type && !same(part_type, 'comment', 'assignment', 'open', 'close', 'quick_reply',
    'away_mode_assignment', 'assign_and_reopen', 'assign_and_unsnooze', 'snoozed', 'default_assignment')
livechat:
  title: LiveChat archives
  has: [users]
  match: thread.events || threads[0].events
  turns: thread.events || threads[].events[]
  id: thread.id || id
  speaker: author_id
  name: find(call.users, 'id', author_id).name
  role: find(call.users, 'id', author_id).type
  text: text
  time: created_at
  private: same('agents', visibility, recipients)
  event: "!same(type, 'message', 'rich_message')"
helpscout:
  title: Help Scout conversations
  match: (_embedded.threads || threads)[0].createdBy
  any: [_embedded, threads]
  turns: _embedded.threads || threads
  speaker: createdBy.id
  name: glue([createdBy.first || createdBy.firstName, createdBy.last || createdBy.lastName], ' ')
  role: createdBy.type
  roles: {user: system}
  text: body
  time: createdAt
  private: same(type, 'note', 'phone', 'forwardparent', 'forwardchild') || same(state, 'draft', 'hidden')
  event: same(type, 'lineitem')
jira:
  title: Jira Service Management issues
  has: [fields, key]
  match: fields.comment
  turns: fields.comment.comments
  id: key
  opening: "{body: fields.description, author: fields.reporter}"
  speaker: author.accountId || author.name
  name: author.displayName
  role: >-
    same(author.accountId || author.name, call.fields.reporter.accountId, call.fields.reporter.name)
    && 'customer' || (same(author.accountType, 'customer') && 'customer') || 'agent'
  text: body
  time: created
  private: jsdPublic == `false` || visibility || properties[?value.internal]
genesys:
  title: Genesys Cloud transcripts
  recording: true
  has: [transcripts]
  match: transcripts[0].phrases
  turns: transcripts[].phrases[]
  id: conversationId
  role: participantPurpose
  roles: &genesys_roles {internal: system, external: user, acd: system, workflow: system}
  text: decoratedText || text
  time: startTimeMs
contact_lens_call:
  title: Contact Lens calls
  recording: true
  has: [Transcript, CustomerMetadata]
  match: Transcript[0] | EndOffsetMillis && (ParticipantId == 'AGENT' || ParticipantId == 'CUSTOMER')
  turns: Transcript
  id: CustomerMetadata.ContactId
contact_lens:
  title: Amazon Connect and Contact Lens
  recording: true
  has: [Transcript]
  match: Transcript[0].ParticipantId || Transcript[0].ParticipantRole || Participants
  turns: Transcript
  id: CustomerMetadata.ContactId
  speaker: ParticipantId
  name: DisplayName
  role: ParticipantRole || find(call.Participants, 'ParticipantId', ParticipantId).ParticipantRole
  text: Content
  event: ContentType && !starts_with(ContentType, 'text/') || Type && Type != 'MESSAGE'
tawk:
  title: tawk.to chats
  has: [messages, visitor]
  match: messages[0].sender.t
  turns: messages
  role: sender.t
  roles: {v: user, a: system, s: system}
  name: sender.n
  event: type != 'msg'
contact_lens_live:
  title: Contact Lens, in real time
  recording: true
  has: [Segments]
  match: Segments[].Transcript | [0].ParticipantRole
  turns: Segments[].Transcript
  id: ContactId
gong:
  title: Gong transcripts
  has: [callId, transcript]
  match: transcript[0].sentences
  turns: spread(transcript, 'sentences')
  speaker: parent.speakerId
rasa:
  title: Rasa trackers
  has: [sender_id, events]
  turns: events[?same(event, 'user', 'bot')]
  id: sender_id
  role: event
  text: text
  event: event == 'user' && starts_with(text || '', '/')
telegram:
  title: Telegram Desktop
  has: [messages, type]
  match: messages[?from_id] | [0]
  turns: messages
  speaker: from || from_id
  text: glue(text, '')
  time: date
  event: type != 'message'

# Speech recognizers: a record for each recording

deepgram:
  title: Deepgram, with utterances
  recording: true
  has: [metadata, results]
  match: results.utterances
  turns: results.utterances
  id: metadata.request_id
  time: start
deepgram_words:
  title: Deepgram, word by word
  recording: true
  has: [metadata, results]
  match: results.channels[0].alternatives[0].words
  turns: spread(results.channels[].alternatives[0], 'words')
  id: metadata.request_id
  speaker: length(call.results.channels) > `1` && to_string(parent.place) || speaker
  text: punctuated_word || word
  time: start
  words: true
azure_speech:
  title: Azure batch transcription
  recording: true
  has: [recognizedPhrases]
  turns: recognizedPhrases
  text: nBest[0].display
  time: offsetInTicks
google_diarized:
  title: Google Speech-to-Text, with diarization
  recording: true
  has: [results]
  match: results[-1].alternatives[0].words[0] | speakerTag || speaker_tag
  turns: results[-1].alternatives[0].words
  speaker: speakerTag || speaker_tag
  text: word
  words: true
google_speech:
  title: Google Speech-to-Text, by channel
  recording: true
  has: [results]
  match: results[0].alternatives
  turns: results
  speaker: channelTag || channel_tag
  text: alternatives[0].transcript
  time: >-
    resultEndTime || resultEndOffset || result_end_offset || result_end_time
amazon_transcribe:
  title: Amazon Transcribe
  recording: true
  has: [jobName, results]
  match: results.audio_segments
  turns: results.audio_segments
  id: jobName
  time: start_time
amazon_transcribe_words:
  title: Amazon Transcribe, word by word
  recording: true
  has: [jobName, results]
  turns: results.items
  id: jobName
  text: alternatives[0].content
  words: true
rev:
  title: Rev AI
  recording: true
  has: [monologues]
  turns: monologues
  text: glue(elements, '')
dashscope:
  title: DashScope (Paraformer and Fun-ASR)
  recording: true
  has: [transcripts]
  match: transcripts[0].sentences
  turns: spread(transcripts, 'sentences')
  speaker: length(call.transcripts) > `1` && to_string(parent.channel_id) || speaker_id
  time: begin_time
tencent_speech:
  title: Tencent Cloud speech recognition
  recording: true
  has: [ResultDetail]
  turns: ResultDetail
  time: StartMs
iflytek_lattice:
  title: iFlytek, with a lattice
  recording: true
  any: [lattice, orderResult]
  turns: (lattice || parse(orderResult).lattice)[].parse(json_1best).st
  id: orderInfo.orderId
  speaker: rl
  text: glue(rt[].ws[].cw[0].w, '')
  time: bg
iflytek_response:
  title: iFlytek long-form recognition, as the server answers
  recording: true
  has: [ok, data]
  turns: parse(data)[?onebest]
  text: onebest
  time: bg

# Public data sets with no reader of their own

multiwoz:
  title: MultiWOZ 2.0 and 2.1
  has: [goal, log]
  match: contains(keys(log[0]), 'metadata')
  turns: log
  role: metadata && 'system' || 'user'

# A row for each message, or a list of such messages in any record

chatwoot:
  title: Chatwoot messages
  has: [content, message_type, private]
  id: conversation_id || conversation.id
  role: message_type
  roles: {0: user, incoming: user, 1: system, outgoing: system, 3: system, template: system}
  speaker: sender.type || sender_type
  event: same(message_type, '2', 'activity')
intercom_parts:
  title: Intercom conversation parts
  has: [part_type, body]
  role: author.type || author_type
  roles: *intercom_roles
  private: *intercom_private
  event: *intercom_event
zendesk_events:
  title: Zendesk's incremental ticket events
  has: [ticket_id, child_events]
  speaker: child_events[?event_type == 'Comment'].author_id | [0]
  text: child_events[?event_type == 'Comment'].body | [0]
  private: child_events[?event_type == 'Comment' && !public]
rasa_events:
  title: Rasa events
  has: [sender_id]
  any: [parse_data, action_name, input_channel]
  id: sender_id
  role: event || type_name
  text: text || parse(data).text
  event: "!same(event || type_name, 'user', 'bot') || starts_with(text || parse(data).text || '', '/')"
zendesk_comments:
  title: Zendesk comments
  has: [author_id, public, requester_id]
  role: author_role || (same(author_id, requester_id) && 'end-user')
freshdesk_conversations:
  title: Freshdesk conversations
  has: [incoming, private, user_id]
  speaker: user_id
  role: (yes(incoming) || same(user_id, requester_id)) && 'customer' || 'agent'
front:
  title: Front messages
  has: [is_inbound, recipients]
  role: yes(is_inbound) && 'customer' || 'agent'
  private: yes(is_draft) || same(type, 'internal')
freshchat:
  title: Freshchat messages
  has: [message_parts, actor_type]
  role: actor_type
  text: glue((parse(message_parts) || `[]`)[].text.content, ' ')
hubspot:
  title: HubSpot conversation messages
  has: [conversationsThreadId, type]
  id: conversationsThreadId
  private: same(type, 'COMMENT')
  event: "!same(type, 'MESSAGE', 'WELCOME_MESSAGE')"
servicenow:
  title: ServiceNow journal entries
  has: [element_id, element, value]
  id: element_id
  speaker: sys_created_by
  private: "!same(element, 'comments')"
salesforce_comments:
  title: Salesforce case comments
  has: [ParentId, CommentBody]
  id: ParentId
  speaker: CreatedBy.Name || CreatorName || CreatedById
salesforce_mail:
  title: Salesforce email messages
  has: [ParentId, TextBody, Incoming]
  id: ParentId
salesforce_entries:
  title: Salesforce conversation entries
  has: [ActorType, EntryType, Message]
  event: "!same(EntryType, 'Text', 'Message')"
genesys_phrases:
  title: Genesys Cloud phrases and chat messages
  has: [participantPurpose]
  role: participantPurpose
  roles: *genesys_roles
twilio:
  title: Twilio messages
  has: [from, to, body, direction]
  role: direction
  roles: {inbound: user, outbound-api: system, outbound-reply: system, outbound-call: system}
  event: same(status, 'failed', 'undelivered')
twitter:
  title: Customer Support on Twitter
  has: [tweet_id, inbound, in_response_to_tweet_id]
  message_id: tweet_id
  reply_to: in_response_to_tweet_id
pywxdump:
  title: WeChat, from PyWxDump
  has: [type_name, is_sender, talker, room_name]
  id: room_name
  text: msg || content.msg || parse(content).msg
  event: "!same(type_name, '文本', '引用回复', '带有引用的文本消息')"
memotrace:
  title: WeChat, from MemoTrace
  has: [TalkerId, IsSender, StrContent]
  id: TalkerId
  text: StrContent
  time: StrTime || CreateTime
  name: "!yes(IsSender) && (Remark || NickName)"
  event: "!same(Type, '1')"
iflytek:
  title: iFlytek long-form recognition
  has: [bg, onebest]
  text: onebest
  time: bg
  recording: true
harper_valley:
  title: Harper Valley Bank
  has: [human_transcript, speaker_role]
  text: human_transcript || transcript
  time: start_ms
  recording: true
jddc:
  title: JDDC's chat.txt
  first_line: '[0-9a-f]{6,32}\tUSERID_\w+\t[01]\t[01]\t[01]\t'
  header: [session_id, user_id, waiter_send, is_transfer, is_repeat, sku, content]
  has: [waiter_send, content]
  role: waiter_send
  roles: {0: user, 1: system}
