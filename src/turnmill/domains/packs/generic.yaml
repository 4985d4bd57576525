# Any customer service. It assumes little: edit it, or have `turnmill domain draft` fill it in.
name: generic
language: zh
description: 客户带着一个问题联系客服。客服弄清问题，给出办法，确认后结束对话。

stages:
  request: {description: 弄清客户要什么。}
  resolution: {description: 给出办法或选项，回答疑问。}
  closing: {description: 确认结果，登记联系方式，结束对话。}

slots:
  name: {title: 姓名, stage: closing, personal: name}
  phone_number: {title: 联系电话, stage: closing, personal: phone}
  id_number: {title: 证件号, stage: closing, personal: id}

anomalies:
  unclear: {description: 客户没有说明自己要什么。, recovery: 说出自己的理解，请客户确认。}
  default: {description: 客户让客服来决定。, recovery: 给出一个具体的建议。}
  vague: {description: 客户给的信息太宽泛。, recovery: 请客户说得更具体。}
  alter: {description: 客户改了之前说定的事。, recovery: 确认改动。}
  irrelevant: {description: 客户的话与业务无关。, recovery: 简短回应，回到正题。}
  error: {description: 客户的话自相矛盾或不合事实。, recovery: 指出问题，请客户重说。}

controls:
  style: [neutral, kind, blunt]
  deviation: [redirect, reject, skip]
  query: [brief, detailed, ignore]
