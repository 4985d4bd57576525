# What surrogates are made of, and the words that they leave standing.

not_drawn: |
  january|february|march|april|may|june|july|august|september|october|november|december|austin|dallas|houston|orlando|charlotte
  paris|london|sydney|madison|savannah|florence|victoria|alexa|siri|mercedes|phoenix|denver
streets: |
  alder|aspen|bayview|birch|bridge|cedar|chestnut|clover|dogwood|elm|fairview|forest|harbor|hawthorn|hickory|hillside
  juniper|lakeview|laurel|linden|magnolia|maple|meadow|orchard|poplar|prospect|ridge|spruce|sycamore|willow
# The words of an address that are no one place's.
address_words: |
  street|st|road|rd|lane|ln|avenue|ave|blvd|drive|dr|way|close|court|ct|flat|unit|apt|apartment|number|no|floor|block|room|box|po
  north|south|east|west|[nsew]|[ns][ew]|of|the|and|in|at|on|uh|um|er
# Rarer ones, which narrow a search. Each becomes another of its group.
address_types:
  way: grove|terrace|gardens|crescent|place|square|parkway|boulevard|circle|trail|walk|mews|row|hill|green|rise|highway|plaza
  building: house|hall|building|tower|cottage|lodge|farm|villas|mansions|residence
  door: suite|lot|studio|door
# Said in the place of a mark, or of how to write a value.
connectors: |
  dot|at|underscore|dash|hyphen|slash|hash|star|exclamation|mark|point|sign|capital|lower|upper|lowercase|uppercase|case|all|word
  with|and|the|as|in|uh|um|then|wxid
at: at
dot: dot
providers: gmail|g mail|googlemail|outlook|hotmail|live|msn|yahoo|icloud|aol|proton|protonmail|btinternet|email|mail|example
# Beyond those of `calendar.yaml`.
months: {9: sept}
ordinals:
  {1: first, 2: second, 3: third, 4: fourth, 5: fifth, 6: sixth, 7: seventh, 8: eighth, 9: ninth, 10: tenth, 11: eleventh,
   12: twelfth, 13: thirteenth, 14: fourteenth, 15: fifteenth, 16: sixteenth, 17: seventeenth, 18: eighteenth,
   19: nineteenth, 20: twentieth, 21: twenty first, 22: twenty second, 23: twenty third, 24: twenty fourth,
   25: twenty fifth, 26: twenty sixth, 27: twenty seventh, 28: twenty eighth, 29: twenty ninth, 30: thirtieth,
   31: thirty first}
