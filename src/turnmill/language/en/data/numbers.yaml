# The words for numbers, by their value. The first of each is the one that `say` uses for an amount.
values:
  {0: zero, 1: one, 2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight, 9: nine,
   10: ten, 11: eleven, 12: twelve, 13: thirteen, 14: fourteen, 15: fifteen, 16: sixteen,
   17: seventeen, 18: eighteen, 19: nineteen, 20: twenty, 30: thirty, 40: forty, 50: fifty,
   60: sixty, 70: seventy, 80: eighty, 90: ninety}
# The words that multiply what stands before them.
units: {100: hundred, 1000: thousand, 1000000: million, 1000000000: billion}
# Digits as they are dictated. The first of each is the one that `say` uses for a string of digits.
digits:
  {0: zero|oh|nought, 1: one, 2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight,
   9: nine|niner}
# May stand inside an amount, and adds nothing: a hundred and five.
joiners: a|and
