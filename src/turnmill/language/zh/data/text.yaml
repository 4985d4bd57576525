# One token of the language's script. `language_of` counts these.
script: '[㐀-䶿一-鿿\U00020000-\U0003134f]'
# Its commonest words, which tell it from another language in the same script.
common: 的|是|我|你|了|吗
