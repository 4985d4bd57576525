# What an agent asks, to see which surrogate the answer gets.
questions: 请问您的姓名|请问您的手机号|请问您的身份证号|请问您的订单号|请问您的地址|请问您的邮箱
