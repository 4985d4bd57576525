# Control dimensions that a plan cannot set for a whole dialogue. They are how the agent meets one
# remark or question, and the pack's recovery for it may ask for the opposite.
occasional: deviation query
# The dimension whose settings number the orders in which the script's first slots can be asked for.
ordering: flow
