# Any customer service. It assumes little: edit it, or have `turnmill domain draft` fill it in.
name: generic
language: en
description: A customer gets in touch with a problem. The agent finds out what it is, offers a way forward, confirms it and closes.

stages:
  request: {description: Find out what the customer wants.}
  resolution: {description: 'Offer a solution or options, and answer questions.'}
  closing: {description: 'Confirm the outcome, take contact details and end the conversation.'}

slots:
  name: {title: name, stage: closing, personal: name}
  phone_number: {title: phone number, stage: closing, personal: phone}
  id_number: {title: ID number, stage: closing, personal: id}

anomalies:
  unclear: {description: The customer does not say what they want., recovery: 'Say what you understood, and ask them to confirm.'}
  default: {description: The customer leaves the decision to the agent., recovery: Make one concrete suggestion.}
  vague: {description: What the customer says is too broad., recovery: Ask for something more exact.}
  alter: {description: The customer changes something already settled., recovery: Confirm the change.}
  irrelevant: {description: The customer says something unrelated to the business., recovery: Answer briefly and return to the matter.}
  error: {description: The customer contradicts themselves or the facts., recovery: 'Point out the problem, and ask again.'}

controls:
  style: [neutral, kind, blunt]
  deviation: [redirect, reject, skip]
  query: [brief, detailed, ignore]
