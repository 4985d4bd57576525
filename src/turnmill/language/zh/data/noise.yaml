# What speech recognizers and chat systems add to a transcript. Each line is a regular expression
# that both Python and RE2 accept, and matches in any letter case.

# In brackets: speech that was not understood.
unintelligible: |
  听不清楚?|聽不清楚?|无法识别|未识别|不清晰|语音不清|含糊不清

# In any brackets: what a person does, which names nothing else.
gestures: |
  笑声?|笑聲|咳嗽声|叹气|呼吸声|嘟声?|键盘声|掌声
# In square or angle brackets: other sounds. People put these in round ones to describe a fault.
sounds: |
  噪音|噪声|杂音|沉默|停顿|咳嗽|背景音|等待音
# These name products and buttons too, so they go only where they are no part of a sentence.
names: |
  背景音乐|等待音乐|音乐|音樂|静音|靜音|铃声
# After a bracketed word, these show that it is part of the sentence.
named: 按?键|按钮|功能|模式|选项|开关|设置|消除
# After a bracketed word, these begin a new sentence.
sentence_starts: '[您你我请喂嗯呃哦查帮想]|麻烦|好的|欢迎|感谢|尊敬'

# Lines that recognizers trained on subtitled video invent during silence.
credits: |
  本?(?:中文)?字幕由[^。！？，]{0,16}(?:[a-z]|社[区群區]|字幕[组組]|志[愿願]者)[^。！？，]{0,8}(?:提供|制作|製作)
  (?:中文)?字幕 ?(?:(?:by|志愿者|志願者)[ :：]*|(?:制作人?|製作人?|提供者?|组|組)[:：] ?)[a-z一-鿿]{0,3}[a-z]{0,12}
  (?:请不吝|請不吝)(?:点赞|點贊|點讚)[^。！？]{0,24}(?:栏目|欄目)
  (?:请|請|欢迎|歡迎|记得|記得|不吝){1,2}(?:(?:点赞|點贊|點讚|订阅|訂閱|转发|轉發|打赏|打賞)[ ，、和]?){3,}(?:支持(?:[^。！？]{0,12}(?:栏目|欄目))?)?
  (?:请|請|欢迎|歡迎|记得|記得)(?:订阅|訂閱)(?:我们的|我們的|我的|本)(?:频道|頻道)
  [^。！？， ]{0,4}(?:独播剧场|獨播劇場)[-—a-z ]{0,40}
  (?:谢谢|謝謝|感谢|感謝|多谢|多謝)(?:大家|各位|您|你)?的?(?:观看|觀看|收看)(?:[ ，]下[期集]再[见見])?
