# Calls in which to see which surrogate a value gets.
questions: |
  May I have your full name?|What is your phone number?|What is your account number?|What is your order number?
  What is your address?|What is your email address?
openings: Hello|I have a question
