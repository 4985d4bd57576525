# The descriptions of characters that Turnmill itself gives. Each ends with the character.
word: '{word}的{char}'
# For a character of which nothing is known.
unknown: 那个{char}
repeated: {2: '两个{part}的{char}', 3: '三个{part}的{char}', 4: '四个{part}的{char}'}
two_parts: ['{first}加{second}的{char}', '一个{first}一个{second}的{char}']
# By the layout of the parts: across, or down.
laid_out: {a: '左边一个{first}右边一个{second}的{char}', d: '上面一个{first}下面一个{second}的{char}'}
# Parts that would be taken for the words around them.
unspeakable: 个的字是
