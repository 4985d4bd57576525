# How a call begins and ends, to tell the rest of a ticket from another call that has its id.
# Regular expressions.

# What an agent says only when a call begins.
openings: |
  (?<!还)有什么(?:可以|能|需要)(?:够)?[帮为]|(?<!还)需要什么帮助|很高兴为您服务|欢迎致电|感谢(?:您的)?致电|您好.?请讲
  ^(?:(?:喂|[您你]好)\W*)+$
greetings: 喂|[您你]好
farewells: 再见|拜拜|祝您.{0,4}愉快
