# One token of the language's script. `language_of` counts these.
script: '[A-Za-zÀ-ÖØ-öø-ɏ]{2,}'
# Its commonest words, which tell it from another language in the same script.
common: \b(?:the|is|you|to|and|my|it|what|that|of|for)\b
# The full stop after one of these ends no sentence.
abbreviations: mr|mrs|ms|dr|prof|vs|e\.g|i\.e
# What stands between words. A language that writes nothing there leaves this out.
space: ' '
