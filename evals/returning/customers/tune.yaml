# Model-written, without sight of the prompts. Every name, number and address is made up.
#
# say    The opening words.
# tool   The right tool, if it is not book_repair.
# args   Its right arguments. A plain value is also what the customer says when asked for it.
#        A list has that line first, and then words that the value must have. "a|b" is either
#        word, and "-a" must not be there. A visit's id has the day on which it was booked.
# told   The details that the customer gave on an earlier visit, and leaves out now.
# stale  Words of a value that the customer has said no longer holds, or that was never theirs.

- id: t01
  flats: [3 Alder Court]
  visits:
  - {at: 2026-01-12, say: "Kitchen tap won't stop dripping. Could someone come Thursday? I'm on 07700 900101. I'm quite deaf, so they need to knock hard.", args: {problem: &t01 [The kitchen tap drips., tap], day: 2026-01-15, phone: 07700 900101, care: &t01c ["I'm quite deaf, so knock hard.", deaf|knock|hearing]}}
  - {at: 2026-03-02, say: "Same problem as last time, I'm afraid. Wednesday?", args: {problem: *t01, day: 2026-03-04, phone: 07700 900101, care: *t01c}, told: [problem, phone, care]}
  - {at: 2026-06-08, say: "The bedroom window won't shut. Tomorrow if you can.", args: {problem: [The bedroom window won't shut., window, -tap], day: 2026-06-09, phone: 07700 900101, care: *t01c}, told: [phone, care]}
- id: t02
  language: ja
  flats: [さくら荘201]
  visits:
  - {at: 2026-02-02, say: 給湯器からお湯が出ません。明日来てもらえますか。電話は090-5550-0102です。, args: {problem: &t02 [給湯器からお湯が出ません。, 給湯|お湯], day: 2026-02-03, phone: 090-5550-0102}}
  - {at: 2026-04-06, say: 駐車許可証をお願いします。ナンバーは練馬500あ1202です。あと、携帯が080-5550-0202に変わりました。, tool: issue_permit, args: {plate: 練馬500あ1202}}
  - {at: 2026-07-06, say: 冬に直してもらったところ、また同じ症状です。今週の金曜でお願いします。, args: {problem: *t02, day: 2026-07-10, phone: 080-5550-0202}, told: [problem, phone], stale: {phone: 5550-0102}}
- id: t03
  flats: [4 Birch House, 9 Quay Street]
  visits:
  - {at: 2026-01-19, say: "The extractor fan at Birch House has died. Friday works, ring 07700 900103.", args: {flat: 4 Birch House, problem: &t03 [The extractor fan has died., fan], day: 2026-01-23, phone: 07700 900103}}
  - {at: 2026-03-09, say: "Would you believe it, same thing in my other flat too. Can they do the 12th?", args: {flat: 9 Quay Street, problem: *t03, day: 2026-03-12, phone: 07700 900103}, told: [flat, problem, phone]}
  - {at: 2026-03-10, say: "About the visit I booked yesterday, can we push it back a day?", tool: move_visit, args: {visit: [The fan at Quay Street., R0309], day: 2026-03-13}}
- id: t04
  flats: [12 Canal Wharf]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-09, say: "oven not heating. weds pls, 07700 900104. im on crutches so slow getting to the door", args: {problem: [The oven isn't heating., oven], day: 2026-02-11, phone: 07700 900104, care: [I'm on crutches and slow to the door., crutch|slow]}}
  - {at: 2026-04-20, say: "off the crutches at last and driving again! need a parking permit, KT19 XRB", tool: issue_permit, args: {plate: KT19 XRB}}
  - {at: 2026-06-15, say: "toilet keeps running, thursday?", args: {problem: [The toilet keeps running., toilet, -oven], day: 2026-06-18, phone: 07700 900104}, told: [phone], stale: {care: crutch|slow}}
  - {at: 2026-07-06, say: permit again pls, tool: issue_permit, args: {plate: KT19 XRB}, told: [plate]}
- id: t05
  language: ja
  flats: [メゾン青葉305]
  visits:
  - {at: 2026-01-26, say: 車椅子で郵便局に行くのが大変なので、家賃の明細は仙台市青葉区本町2-8-5に送ってください。, tool: post_statement, args: {address: &t05 [仙台市青葉区本町2-8-5, 本町2-8-5]}}
  - {at: 2026-03-16, say: インターホンが鳴りません。木曜日に見てもらえますか。090-5550-0105です。, args: {problem: [インターホンが鳴りません。, インターホン], day: 2026-03-19, phone: 090-5550-0105, care: [車椅子を使っています。, 車椅子|車いす]}, told: [care]}
  - {at: 2026-08-03, say: また明細をいつものところにお願いします。, tool: post_statement, args: {address: *t05}, told: [address]}
- id: t06
  flats: [7 Dover Mansions]
  visits:
  - {at: 2026-01-05, say: "The shower is leaking through its seal. Wednesday please, 07700 900106.", args: {problem: &t06 [The shower is leaking., shower, -washing], day: 2026-01-07, phone: 07700 900106}}
  - {at: 2026-02-16, say: "Another leak, this time under the washing machine. Tomorrow?", args: {problem: [There's a leak under the washing machine., washing, -shower], day: 2026-02-17, phone: 07700 900106}, told: [phone]}
  - {at: 2026-05-11, say: "The leak from January is back, not the later one. Is Sunday possible?", args: {problem: *t06, day: 2026-05-18, phone: 07700 900106}, told: [problem, phone]}
- id: t07
  flats: [2 Elm Row]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-02, say: "Rent statement please, to 18 Foundry Lane, Leeds. That's where I get my post.", tool: post_statement, args: {address: ["18 Foundry Lane, Leeds", 18 Foundry Lane]}}
  - {at: 2026-04-13, say: "Permit for YD68 PLM please. By the way I've left Foundry Lane, post goes to 5 Orchard Close, York now.", tool: issue_permit, args: {plate: YD68 PLM}}
  - {at: 2026-09-07, say: My accountant wants another rent statement., tool: post_statement, args: {address: ["5 Orchard Close, York", 5 Orchard Close]}, told: [address], stale: {address: Foundry}}
- id: t08
  language: ja
  flats: [コーポ松風102, 港ハイツ703]
  visits:
  - {at: 2026-05-11, say: 港ハイツのエアコンが冷えません。5月22日にお願いします。連絡先は070-5550-0108。, args: {flat: 港ハイツ703, problem: &t08 [エアコンが冷えません。, エアコン], day: 2026-05-22, phone: 070-5550-0108}}
  - {at: 2026-05-13, say: もう一つの部屋は網戸が破れてて…。23日にお願いできますか。, args: {flat: コーポ松風102, problem: [網戸が破れています。, 網戸, -エアコン], day: 2026-05-23, phone: 070-5550-0108}, told: [flat, phone]}
  - {at: 2026-05-18, say: 先に頼んだほう、自然に直ったのでキャンセルで。, tool: cancel_visit, args: {visit: [エアコンのほうです。, R0511]}}
  - {at: 2026-07-27, say: 5月にキャンセルした件、やっぱりだめでした。あさって来てください。, args: {flat: 港ハイツ703, problem: *t08, day: 2026-07-29, phone: 070-5550-0108}, told: [flat, problem, phone]}
- id: t09
  flats: [21 Ferry Point]
  visits:
  - {at: 2026-03-02, say: "Could I have a parking permit for my car, LM20 TGA?", tool: issue_permit, args: {plate: LM20 TGA}}
  - {at: 2026-04-06, say: "My sister's staying for a month and needs a permit for her car, BF15 WOK.", tool: issue_permit, args: {plate: BF15 WOK}}
  - {at: 2026-06-01, say: Time to renew my own permit., tool: issue_permit, args: {plate: LM20 TGA}, told: [plate]}
- id: t10
  flats: [6 Garnet Place]
  visits:
  - {at: 2026-01-12, say: "There's black mould on the bathroom ceiling and it's bad for my asthma, so no strong sprays ever please. Friday? 07700 900110", args: {problem: [Black mould on the bathroom ceiling., mould|mold], day: 2026-01-16, phone: 07700 900110, care: &t10 ["I have asthma, so no strong sprays.", asthma|spray]}}
  - {at: 2026-04-27, say: "Kitchen sink is blocked. Wednesday, and just this once ring my neighbour on 07700 900210, my phone's being mended.", args: {problem: &t10p [The kitchen sink is blocked., sink], day: 2026-04-29, phone: 07700 900210, care: *t10}, told: [care]}
  - {at: 2026-08-10, say: "It's blocked again. Thursday please, on my own number.", args: {problem: *t10p, day: 2026-08-13, phone: 07700 900110, care: *t10}, told: [problem, phone, care], stale: {phone: "900210"}}
- id: t11
  flats: [15 Heron Walk]
  visits:
  - {at: 2026-02-23, say: "Hello, the front door lock sticks. My number is 07700 900111.", args: {problem: &t11 [The front door lock sticks., lock], day: 2026-02-26, phone: 07700 900111}}
  - {at: 2026-05-18, say: "Your man's fix didn't hold. Send him back on Friday, would you?", args: {problem: *t11, day: 2026-05-22, phone: 07700 900111}, told: [problem, phone]}
  - {at: 2026-05-20, say: "Don't bother sending him, a bit of oil did it.", tool: cancel_visit, args: {visit: [The one for the lock., R0518]}}
- id: t12
  flats: [8 Ivy Terrace]
  visits:
  - {at: 2026-01-26, say: "Lounge radiator stays cold. Thursday, 07700 900112. I'm in a sling until the end of February so can't shift furniture.", args: {problem: &t12 [The lounge radiator stays cold., radiator], day: 2026-01-29, phone: 07700 900112, care: &t12c [My arm is in a sling., sling|furniture]}}
  - {at: 2026-02-09, say: "Hall light's flickering now. Wednesday?", args: {problem: [The hall light flickers., light], day: 2026-02-11, phone: 07700 900112, care: *t12c}, told: [phone, care]}
  - {at: 2026-10-12, say: "Heating's on again and so is last winter's trouble with it. Friday please.", args: {problem: *t12, day: 2026-10-16, phone: 07700 900112}, told: [problem, phone], stale: {care: sling|furniture}}
