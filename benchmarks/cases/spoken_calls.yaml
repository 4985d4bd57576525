# Model-written material for calls in which a customer dictates personal data. A call is an opening,
# some of the questions with their answers, and a closing. The anonymizer was mended on the
# wordings and values under `seen`, and is scored on those under `unseen`. Calls drawn from those
# have shown faults too, and `--first` passes over them.

en:
  greetings:
    - Thank you for calling customer support. How can I help you?
    - Good morning, you've reached the service desk. What can I do for you?
    - Hello, thanks for waiting. How may I help?
  requests:
    - I'm calling because my parcel never arrived.
    - I'd like to change the date of my appointment.
    - My internet keeps dropping in the evening.
    - I was charged twice for my last order.
    - I need a replacement for my bank card.
    - I want to cancel my insurance policy.
    - My washing machine is leaking again.
    - I'd like to move my flight to Friday.
    - I can't sign in to my account.
    - My bill is much higher than usual.
  closings:
    - ["That is all done for you. Is there anything else?", "No, that's all. Thanks."]
    - ["I have sent that to the team. Can I help with anything else?", "No, thank you. Goodbye."]
  digits: zero one two three four five six seven eight nine
  seen:
    # Lines alternate between the agent and the customer.
    exchanges:
      name:
        - ["May I have your name, please?", "It's {first} {last}."]
        - ["Who am I speaking with?", "{first} {last}.", "Could you spell the last name?", "{spelled}."]
        - ["Can I take your full name?", "Yes, {first} {last}, that's {spelled}."]
        - ["And what name is it under?", "My name is {first} {last}.", "Thank you, {first}. Is this about the same account?", "Yes, it is."]
      phone:
        - ["What is the best number to reach you on?", "{a}, {b}, {c}."]
        - ["Could I get your phone number?", "It's {a}.", "Okay.", "{b}.", "Yes.", "{c}."]
        - ["Do you have a mobile number?", "Yes, {a}, {b}, {c}.", "So that ends in {c}?", "That's right."]
      account:
        - ["What is your account number?", "{b}, {c}, {a}."]
        - ["Please read me the reference on your letter.", "It says {letters}, {c}, {b}."]
      email:
        - ["And your email address?", "It's {first} dot {last} at {host} dot com."]
        - ["Where should I send the confirmation?", "To {initial}, {last}, {small} at {host} dot com."]
        - ["Could you spell your email for me?", "{spelled}, {small}, at {host} dot com."]
      address:
        - ["What is your home address?", "{house} {street} {way}, {town}."]
        - ["Where do you live?", "I'm at {house} {street} {way}.", "And the zip code?", "{zip}."]
    first: |
      Rachel Marcus Priya Dennis Helen Oscar Monica Trevor Fiona Samuel Wendy Carlos Judith Neil Tanya
      Gordon Alicia Ravi Colleen Derek Naomi Victor Sheila Hassan Lydia Bruce Carmen Keith Miriam Edwin
    last: |
      Whitfield Okafor Brennan Kowalski Sandoval Pritchard Nakamura Ellison Fairbanks Gupta Holloway Moreno Lindqvist Abbott Chandler
      Thornton Delgado Mackenzie Petrov Ashworth Yamamoto Callahan Rosenberg Underwood Banerjee Fletcher Vasquez Kendrick Osborne Novak
    street: |
      Larkspur Juniper Hawthorn Redwood Clifton Marlborough Sycamore Kingsley Belmont Orchard
      Chestnut Wellington Magnolia Primrose Ashford Lancaster Willowbrook Granite Foxglove Beaumont
    way: Street Avenue Road Lane Drive Street Avenue Road Court Close
    town: Dayton Tacoma Bristol Omaha Leeds Fresno Norwich Tulsa Boise Derby
    host: gmail yahoo outlook gmail hotmail icloud
  unseen:
    exchanges:
      name:
        - ["Before we start, who is the account holder?", "That would be me, {first} {last}."]
        - ["First and last name, please.", "Sure, {first} {last}.", "How is the surname written?", "It goes {spelled}."]
        - ["Whose booking is it?", "It should be under {last}. First name {first}."]
        - ["Sorry, I didn't catch your name.", "This is {first} {last}.", "Thanks, {first}. I have your file open now.", "Great."]
        - ["How shall I address you?", "I'm {first}. The family name is {last}, {spelled}."]
      phone:
        - ["In case we get cut off, where can I ring you?", "Try my cell, {a}, {b}, {c}."]
        - ["Which telephone should the driver use?", "The one at home. {a}, {b}.", "Go on.", "{c}."]
        - ["I need a daytime contact for you.", "{a}, {b}, {c}.", "Let me read that back. {a}, {b}, {c}.", "Correct."]
      account:
        - ["Do you have your customer number to hand?", "One moment. Here it is, {c}, {a}, {b}."]
        - ["What is printed at the top of the invoice?", "There's a code, {letters}, {b}, {c}."]
        - ["For security, the last four digits of your card?", "They are {c}."]
      email:
        - ["Which inbox should the receipt go to?", "Use {last} dot {first} at {host} dot com, please."]
        - ["Is there an email on file?", "There should be. {first}, {small}, at {host} dot net."]
        - ["I can mail you the form.", "Good, I'm {first} underscore {last} at {host} dot com."]
      address:
        - ["Where should the engineer come?", "To number {house}, {street} {way}, in {town}."]
        - ["Please confirm the first line of your address.", "{house} {street} {way}.", "Thanks, and the postal code there?", "That's {zip}."]
        - ["Have you moved recently?", "Yes, we're now on {street} {way}, number {house}."]
    first: |
      Bernard Yvonne Malcolm Anita Duncan Leila Russell Paula Imran Gloria Stuart Denise Felix Joanna Omar
      Lorraine Curtis Meera Graham Beatrice Howard Sonia Lionel Ingrid Terence
    last: |
      Harrington Castillo Dubois Wainwright Chaudhry Sorensen Galloway Ferreira Middleton Takahashi Lombardi Prescott Adeyemi
      Sutherland Kaplan Rutledge Mendoza Blackwell Nielsen Farrell Stanhope Ibrahim Donovan Marchetti Eastman
    street: |
      Rosemont Alderney Harcourt Laburnum Fairmont Windermere Cypress Dunmore Heathfield Montrose
      Bramble Sheridan Linden Carlisle Westbourne
    way: Street Avenue Road Terrace Boulevard Crescent Place
    town: Spokane Reading Akron Exeter Wichita Dundee
    host: gmail outlook comcast proton

zh:
  greetings: [您好，很高兴为您服务，请问有什么可以帮您？, 您好，这里是客服中心，请问需要办理什么业务？]
  requests:
    - 我想查一下上个月的话费。
    - 我的快递一直没有收到。
    - 我要把机票改到星期五。
    - 我家的宽带上不了网。
    - 我的银行卡丢了，我要挂失。
  closings:
    - [已经为您登记好了，请问还有其他问题吗？, 没有了，谢谢。]
  digits: 零 一 二 三 四 五 六 七 八 九
  seen:
    exchanges:
      name:
        - [请问您怎么称呼？, "我叫{last}{first}。"]
        - [请提供一下您的姓名。, "我的名字是{last}{first}。"]
      phone:
        - [请问您的手机号码是多少？, "一三八，{b}，{c}。"]
        - [麻烦您留一个联系电话。, "一五九，{b}。", 好的请讲。, "{c}。"]
      address:
        - [请问您的地址在哪里？, "{town}市{street}{way}{house}号。"]
    first: 建国 小红 志强 丽华 文军 海燕 国庆 春梅 永明 秀英
    last: 王 张 刘 陈 杨 李 赵 黄 周 吴
    street: 中山 人民 解放 和平 建设 长江 新华 文化
    way: 路 街 路 街
    town: 南京 武汉 成都 杭州
    host: qq qq
  unseen:
    exchanges:
      name:
        - [请问机主是哪一位？, "是我本人，{last}{first}。"]
        - [登记的是谁的名字？, "写的是{last}{first}。"]
      phone:
        - [师傅到了以后打哪个电话？, "打我的手机，一八六，{b}，{c}。"]
        - [请报一下您的号码。, "一三七，{b}。", 您继续说。, "{c}。"]
      address:
        - [东西给您寄到哪里？, "寄到{town}市{street}{way}{house}号。"]
    first: 德明 玉兰 晓东 美玲 家豪 淑芬 振华 雪梅
    last: 孙 马 朱 胡 郭 林 何 高
    street: 胜利 朝阳 青年 光明 东风 友谊
    way: 路 街 大道
    town: 西安 长沙 天津 青岛
    host: qq
