# How a call begins and ends, to tell the rest of a ticket from another call that has its id.
# Regular expressions.

# What an agent says only when a call begins.
openings: |
  \bhow (?:can|may) (?:i|we) (?:help|assist)|\bwhat can (?:i|we) (?:do for|help) you
  \bthank(?:s| you) for calling|\bwelcome to\b|^(?:hello|hi)\W*$
greetings: \b(?:hello|hi|hey|good (?:morning|afternoon|evening))\b
farewells: \b(?:good)?bye\b|\bhave a (?:nice|good|great|lovely) (?:day|evening|night)
