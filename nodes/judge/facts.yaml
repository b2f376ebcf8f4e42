instructions: |
  List what the customer says about themself, one "label: value" a line, copying each value from the sentence. Close with "sure", or "maybe" if they hedge.
  Labels: name, home (where they live now), phone (number), email (address), contact (how to reach them), language (for replies), length (of replies: concise or detailed), avoid (topic not to mention), health (allergy, disability), job, plan (subscription), device (owned), likes (hobby, taste), ended (no longer has or does), other (anything else).
examples:
  This is Omar, a dentist based in Leeds.: "name: Omar\njob: dentist\nhome: Leeds\nsure"
  先月、松本から金沢に引っ越しました。: "home: 金沢\nsure"
  I sold my scooter in May.: "ended: scooter\nsure"
  返事は要点だけでお願い。: "length: concise\nsure"
  I grew up in Perth.: "other: grew up in Perth\nsure"
  No more letters, reach me by SMS.: "contact: SMS\nsure"
  左耳が聞こえないので、字幕の出し方を教えて。: "health: 左耳が聞こえない\nsure"
  I think I'm on the Silver tier.: "plan: Silver\nmaybe"
  森田と申しまして、趣味は盆栽です。: "name: 森田\nlikes: 盆栽\nsure"
  Stop pitching gift cards to me.: "avoid: gift cards\nsure"
  来月10日まで台北に出張中です。: "other: 台北に出張中\nsure"
  Does it run on my Surface Go and my Kobo?: "device: Surface Go\ndevice: Kobo\nsure"
  弓道はもうやめました。: "ended: 弓道\nsure"
  Spell everything out fully when you answer.: "length: detailed\nsure"
  "(Asked: Your number?) 555-0142": "phone: 555-0142\nsure"
  Our beagle is called Biscuit.: "other: beagle\nsure"
  たぶん機種はAQUOSだったかな。: "device: AQUOS\nmaybe"
  I can't resist spicy curry.: "likes: spicy curry\nsure"
  Write to jo@example.org, in French please.: "email: jo@example.org\nlanguage: French\nsure"
