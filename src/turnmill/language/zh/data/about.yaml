# Its name in English, for a data card, and what a model is asked to write.
name: Chinese
written: Simplified Chinese
# What stands between two clauses.
comma: ，
