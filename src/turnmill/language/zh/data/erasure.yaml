# Calls in which to see which surrogate a value gets.
questions: 请问您的姓名|请问您的手机号|请问您的身份证号|请问您的订单号|请问您的地址|请问您的邮箱
openings: 你好|我想问个事情
