# Its name in English, for a data card, and what a model is asked to write.
name: English
written: English
# What stands between two clauses.
comma: ", "
