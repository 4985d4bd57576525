# What an agent asks, to see which surrogate the answer gets.
questions: |
  May I have your full name?|What is your phone number?|What is your account number?|What is your order number?
  What is your address?|What is your email address?
