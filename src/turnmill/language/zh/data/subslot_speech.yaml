# How simulated speakers say symbols.
# A digit that comes several times in a row.
counted: {2: '两个{digit}', 3: '三个{digit}', 4: '4个{digit}'}
pause: ，
# What tells a symbol from others: 数字1, 字母E, RST里面的R.
digit: 数字{symbol}
letter: 字母{symbol}
in_series: ['{series}的{symbol}', '{series}里面的{symbol}']
