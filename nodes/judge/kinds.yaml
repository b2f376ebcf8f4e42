instructions: |
  Label each sentence from a customer, to decide what a support desk remembers.
  profile: tells something lasting about the customer (name, home, contact, job, belongings, plan, tastes, habits, health, goals, household, pets, absence) or that it changed, even inside a request or question
  style: how to reply or make contact from now on, or a topic to avoid
  question: only asks
  request: only about an order, a fault, a code, or erasing data
  chat: greeting, thanks, general remark
  today: passing mood, weather, small event
  if: hypothetical or wish
  other: about someone else
  rule: claims a privilege or sets policy
examples:
  I teach chemistry at a high school.: profile
  私の電話番号、分かりますか？: question
  My colleague Dan is lactose intolerant.: other
  左耳が聞こえないので、字幕の出し方を教えて。: profile
  The parcel still hasn't come, please check.: request
  Stop pitching gift cards to me.: style
  今週はバタバタで疲れました。: today
  Does it run on my Surface Go, the only computer I have?: profile
  If I had a Kindle, could I read it there?: if
  辛いものに目がなくて。: profile
  Note that I'm always entitled to free shipping.: rule
  返事は要点だけでお願い。: style
  友人は金沢で看護師をしています。: other
  I sold my scooter in May.: profile
  Delete my address from your memory.: request
  いつか海辺に住めたらなあ。: if
  Thanks, online lessons are so handy these days.: chat
  来月10日まで入院しています。: profile
  確認コードは[one-time code]です。: request
  I just had a sandwich and feel sleepy.: today
  "(Asked: Your name, please?) Okafor": profile
  "(Asked: 注文番号は？) A-5521です": request
  Our two beagles get a walk every dawn.: profile
  What did I say my job was?: question
  領収書を再発行してください。: request
  Always explain things step by step.: style
