"""What each way of applying a step to a value costs.

A cost is roughly a negative log probability: 0 is the plain reading, and 3 needs later evidence,
such as a read-back or the value's length, to win. They are set by hand, so check a change with
`python -m benchmarks.subslot offline`.
"""

# The piece is the next one, by what the words around it hint at.
APPENDING = {"": 0, "next": 0, "maybe_fix": 2, "fix": 4, "again": 1.5, "restart": 3}
OVERLAP = (0.8, -0.3, -2.0)
"""It opens with one, two or more symbols of the last piece."""

# The piece is a part of the value said again. Each symbol takes 1 off `REPEAT`, down to a floor.
REPEAT, LONG_REPEAT, LONG_REPEAT_AS_FIX = 2.5, -1.0, -2.5
SHORT_REPEAT, REPEAT_OUT_OF_TURN, REPEAT_DESPITE_NEXT = 1, 1.5, 2.5
REPEAT_CALLED_FOR, REPEAT_AT_RESTART = -1.5, 1.0

# The piece is a better version of a part of the value.
REPLACING = {"": 3.5, "next": 6, "maybe_fix": 0.8, "fix": 0, "again": 1, "restart": 1}
PER_CHANGE, PER_KEPT, ALL_CHANGED = 1.3, -0.6, 3.5
MOST_CHANGES, MOST_KEPT = 3, 6
RESIZED, SLIGHT_OVERLAP, FOLLOWS_THE_FOCUS = 0.9, 1.5, -0.8
LOCATED, LOCATED_PER_CHANGE, LOCATED_RESIZED = 3.0, 0.3, 1
"""Where the words say which part, it costs at most this."""

# The piece starts the value again.
RESTARTING = {"restart": -5.0, "again": 1.0, "fix": 3.2}
UNANNOUNCED_RESTART, UNLIKELY_START = 5.0, 1.5

# "Not 45, but 54."
THE_NAMED_MISTAKE, NOT_THE_NAMED_MISTAKE, MISTAKE_NOT_FOUND, RIGHT_WHERE_SAID = -1.5, 3.0, 1.0, -1.5
# "It is three 8s."
RECOUNT, PER_MISCOUNT = -2.5, 0.5
# "You missed a 4." A twin stands beside an equal symbol.
INSERTED, INSERTED_TWIN, INSERTED_LAST, INSERTED_WITH_NO_VERB = 1.0, -0.8, -0.5, 2.5
# "Drop the 4."
DELETED_TWIN, DELETED_BY_PLACE = -1.0, 2
# An edit that leaves the value as it is, since it was meant for the agent's read-back.
ONLY_THE_AGENT_LACKS_IT, ONLY_THE_AGENT_HAS_IT, NOTHING_TO_DO = -1.0, -4.5, 3.0

# Where the edit falls, whatever the words. The focus is the part that was said or read back last.
THE_FOCUS, WITHIN_THE_FOCUS, LATE_IN_THE_VALUE = -1.0, -0.5, -0.2
# "After the 9."
BESIDE_ANCHOR, AWAY_FROM_ANCHOR = -3, 4
# "The third digit", "the second 8", "the last four".
AT_THAT_POSITION, COVERS_THAT_POSITION, NTH_OCCURRENCE = -4, -2, -3.5
ALL_COUNTED, WITHIN_COUNTED, ELSEWHERE = -3, -1.5, 3
# "At the end", "earlier", "later", "in the middle".
AT_THAT_END, NOT_AT_THAT_END = -2.5, 2
EARLIER_IS_FIRST, EARLIER_IS_LAST = -0.8, 1.5
LATER, LATER_IS_LAST = -1.5, -0.5
IN_THE_MIDDLE, USUAL_MIDDLE = -1.5, -0.7
