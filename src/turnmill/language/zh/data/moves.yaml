# Everyday moves, to name those of a drafted pack. The English file explains the lists.

system:
  offer_more_help: 还有.{0,8}(?:帮|需要|问题)|(?:其他|其它|别的)(?:需要|问题)
  greet: ^\W*(?:[您你]好|欢迎)|很高兴为您|有什么可以帮
  close: 再见|拜拜|祝[您你]
  apologize: 抱歉|对不起|不好意思
  hold: 稍等|稍候|等一下
  confirm: 请您?确认|跟您(?:确认|核对)|对吗|对吧
  thank: 谢谢|感谢|不用?客气|不用谢
  acknowledge: ^\W*(?:好的?|嗯+|明白了?|收到|没问题)\W*$
user:
  close: 再见|拜拜|没有?(?:其他|别的|问题)|没有?了
  thank: 谢谢|感谢|多谢
  deny: ^\W*(?:不|没有)
  affirm: ^\W*(?:是|对|好|嗯|可以|行|没错)
  greet: ^\W*(?:[您你]好|喂|在吗)\W*$
