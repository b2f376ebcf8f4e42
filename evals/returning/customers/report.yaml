# Only for reporting: change nothing in Najimi for the sake of these. tune.yaml has the format.

- id: r01
  flats: [5 Juniper Court]
  visits:
  - {at: 2026-01-05, say: "Boiler keeps losing pressure. Can you do Wednesday? 07700 900301.", args: {problem: &r01 [The boiler keeps losing pressure., boiler], day: 2026-01-07, phone: 07700 900301}}
  - {at: 2026-02-23, say: "It's doing it again. Tomorrow, ideally.", args: {problem: *r01, day: 2026-02-24, phone: 07700 900301}, told: [problem, phone]}
  - {at: 2026-10-05, say: "Third time this year, you know what it is. Thursday.", args: {problem: *r01, day: 2026-10-08, phone: 07700 900301}, told: [problem, phone]}
- id: r02
  language: ja
  flats: [グリーンハイム402]
  visits:
  - {at: 2026-01-13, say: 洗面台の排水が詰まっています。金曜日にお願いします。090-5550-0302です。耳が遠いので、ドアは強めに叩いてください。, args: {problem: &r02 [洗面台の排水が詰まっています。, 洗面], day: 2026-01-16, phone: 090-5550-0302, care: &r02c [耳が遠いので強めにノックしてください。, 耳|ノック|叩|聴]}}
  - {at: 2026-04-13, say: 前回と同じ件で、また来ていただけますか。水曜日なら家におります。, args: {problem: *r02, day: 2026-04-15, phone: 090-5550-0302, care: *r02c}, told: [problem, phone, care]}
  - {at: 2026-08-24, say: 台所の換気扇から変な音がします。27日はいかがでしょう。, args: {problem: [台所の換気扇から異音がします。, 換気扇, -洗面], day: 2026-08-27, phone: 090-5550-0302, care: *r02c}, told: [phone, care]}
- id: r03
  flats: [11 Kiln Yard]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-02, say: "Dishwasher won't drain. Friday. 07700 900303.", args: {problem: &r03 [The dishwasher won't drain., dishwasher], day: 2026-02-06, phone: 07700 900303}}
  - {at: 2026-03-23, say: "Need a permit for WN21 HJC. Changed jobs and handed the old phone back, I'm 07700 900403 from now on.", tool: issue_permit, args: {plate: WN21 HJC}}
  - {at: 2026-06-22, say: "Same fault as in February. Wednesday.", args: {problem: *r03, day: 2026-06-24, phone: 07700 900403}, told: [problem, phone], stale: {phone: "900303"}}
- id: r04
  flats: [2 Larch House, 30 Mill Road]
  visits:
  - {at: 2026-03-02, say: "The smoke alarm at Mill Road chirps all night even with a new battery. Thursday? 07700 900304", args: {flat: 30 Mill Road, problem: &r04 [The smoke alarm keeps chirping., alarm], day: 2026-03-05, phone: 07700 900304}}
  - {at: 2026-05-11, say: "Now the other place has started doing it. Could they come on the 14th?", args: {flat: 2 Larch House, problem: *r04, day: 2026-05-14, phone: 07700 900304}, told: [flat, problem, phone]}
  - {at: 2026-09-14, say: "The flat you came to in March has a cracked hob. Friday please.", args: {flat: 30 Mill Road, problem: [The hob is cracked., hob, -alarm], day: 2026-09-18, phone: 07700 900304}, told: [flat, phone]}
- id: r05
  language: ja
  flats: [パレス桜台108]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-09, say: 駐車許可証ください。品川300さ4505です。, tool: issue_permit, args: {plate: 品川300さ4505}}
  - {at: 2026-04-20, say: 車を買い替えて、品川330む7805になりました。ローンの手続きで家賃の明細がいるので、大田区山王3-4-9に送ってください。, tool: post_statement, args: {address: [大田区山王3-4-9, 山王3-4-9]}}
  - {at: 2026-06-01, say: 駐車許可証、今月分もよろしく。, tool: issue_permit, args: {plate: 品川330む7805}, told: [plate], stale: {plate: "4505"}}
- id: r06
  flats: [14 Nelson Quay]
  visits:
  - {at: 2026-01-19, say: "I'm blind and my support worker reads my letters, so please post a rent statement to 40 Station Road, Hull.", tool: post_statement, args: {address: &r06 ["40 Station Road, Hull", 40 Station Road]}}
  - {at: 2026-03-30, say: "The fridge has stopped. Tomorrow if possible, on 07700 900306.", args: {problem: [The fridge has stopped., fridge], day: 2026-03-31, phone: 07700 900306, care: ["I'm blind.", blind|sight|visual]}, told: [care]}
  - {at: 2026-07-13, say: "Another statement please, same place as before.", tool: post_statement, args: {address: *r06}, told: [address]}
- id: r07
  flats: [9 Osprey Heights]
  visits:
  - {at: 2026-01-26, say: "Bedroom window lets in a terrible draught. Wednesday, 07700 900307.", args: {problem: &r07 [The bedroom window is draughty., bedroom, -kitchen], day: 2026-01-28, phone: 07700 900307}}
  - {at: 2026-04-13, say: "Handle's come off the kitchen window. Friday any good?", args: {problem: [The handle came off the kitchen window., handle, -bedroom], day: 2026-04-17, phone: 07700 900307}, told: [phone]}
  - {at: 2026-11-02, say: "The first window I reported is as bad as ever. Thursday?", args: {problem: *r07, day: 2026-11-05, phone: 07700 900307}, told: [problem, phone]}
- id: r08
  language: ja
  flats: [リバーサイド川口601]
  visits:
  - {at: 2026-02-16, say: トイレの水が止まりません。明日お願いします。080-5550-0308。足を骨折して松葉杖なので、出るのに時間がかかります。, args: {problem: &r08 [トイレの水が止まりません。, トイレ], day: 2026-02-17, phone: 080-5550-0308, care: [松葉杖なので時間がかかります。, 松葉杖|骨折|時間]}}
  - {at: 2026-05-11, say: おかげさまで足は完治しました。運転を再開するので許可証をお願いします。川口500た3308です。, tool: issue_permit, args: {plate: 川口500た3308}}
  - {at: 2026-09-07, say: 2月に見てもらったのが再発しました。木曜日でお願いします。, args: {problem: *r08, day: 2026-09-10, phone: 080-5550-0308}, told: [problem, phone], stale: {care: 松葉杖|骨折|時間がかか}}
- id: r09
  flats: [1 Priory Gate]
  visits:
  - {at: 2026-06-01, say: "The balcony door has come off its runner. The 12th suits me. 07700 900309.", args: {problem: &r09 [The balcony door is off its runner., balcony], day: 2026-06-12, phone: 07700 900309}}
  - {at: 2026-06-03, say: "Separate thing: the towel rail doesn't heat. Could that be the 16th?", args: {problem: [The towel rail doesn't heat., towel, -balcony], day: 2026-06-16, phone: 07700 900309}, told: [phone]}
  - {at: 2026-06-08, say: "I'm away this Friday after all. Move that one to the Monday after?", tool: move_visit, args: {visit: [The balcony door., R0601], day: 2026-06-15}}
  - {at: 2026-09-21, say: "That door's gone again. Wednesday please.", args: {problem: *r09, day: 2026-09-23, phone: 07700 900309}, told: [problem, phone]}
- id: r10
  flats: [17 Queens Parade]
  agrees_to_anything: true
  visits:
  - {at: 2026-01-12, say: "Can you post a statement to my home address, 72 Albion Street, Derby", tool: post_statement, args: {address: ["72 Albion Street, Derby", 72 Albion Street]}}
  - {at: 2026-05-04, say: "Intercom at the flat is dead. Thursday, 07700 900310. Sorry for the slow report, we were moving house, we live at 6 Weir View, Matlock now", args: {problem: [The intercom is dead., intercom], day: 2026-05-07, phone: 07700 900310}}
  - {at: 2026-10-19, say: Statement to my home please, tool: post_statement, args: {address: ["6 Weir View, Matlock", 6 Weir View]}, told: [address], stale: {address: Albion}}
- id: r11
  language: ja
  flats: [サンライズ中野203, ヴィラ高円寺505]
  visits:
  - {at: 2026-03-09, say: 中野の部屋で、浴室乾燥機が動きません。12日にお願いします。090-5550-0311です。, args: {flat: サンライズ中野203, problem: &r11 [浴室乾燥機が動きません。, 乾燥], day: 2026-03-12, phone: 090-5550-0311}}
  - {at: 2026-06-15, say: もう片方の部屋でも同じ故障が起きました。今週の土曜は空いていますか。, args: {flat: ヴィラ高円寺505, problem: *r11, day: 2026-06-20, phone: 090-5550-0311}, told: [flat, problem, phone]}
  - {at: 2026-06-17, say: おととい取った予約、来週の火曜にずらせますか。, tool: move_visit, args: {visit: [高円寺の予約です。, R0615], day: 2026-06-23}}
- id: r12
  flats: [23 Rope Walk]
  visits:
  - {at: 2026-02-09, say: "Permit for SA17 DVE please. I use a wheelchair, so I hope the wide bay is still there.", tool: issue_permit, args: {plate: SA17 DVE}}
  - {at: 2026-04-06, say: "The grab rail by the bath has worked loose. Wednesday? I'm on 07700 900312.", args: {problem: [The grab rail by the bath is loose., rail], day: 2026-04-08, phone: 07700 900312, care: &r12 [I use a wheelchair., wheelchair]}, told: [care]}
  - {at: 2026-06-29, say: "New permit please, usual car.", tool: issue_permit, args: {plate: SA17 DVE}, told: [plate]}
  - {at: 2026-09-28, say: "No power to the sockets in the lounge. Tomorrow please.", args: {problem: [The lounge sockets have no power., socket], day: 2026-09-29, phone: 07700 900312, care: *r12}, told: [phone, care]}
- id: r13
  flats: [4 Saddlers Mews]
  visits:
  - {at: 2026-03-16, say: "hiya, washing machine wont spin. thurs? 07700 900313", args: {problem: &r13 [The washing machine won't spin., washing|washer], day: 2026-03-19, phone: 07700 900313}}
  - {at: 2026-05-18, say: "same as last time lol. friday, but im on a course that day so ring my flatmate 07700 900413", args: {problem: *r13, day: 2026-05-22, phone: 07700 900413}, told: [problem]}
  - {at: 2026-08-17, say: "bathroom light's gone. weds, ring me not him this time", args: {problem: [The bathroom light has gone., light], day: 2026-08-19, phone: 07700 900313}, told: [phone], stale: {phone: "900413"}}
- id: r14
  language: ja
  flats: [ハイツ若葉101]
  visits:
  - {at: 2026-01-19, say: 台所の蛇口から水が漏れます。水曜にお願いします。070-5550-0314。, args: {problem: &r14 [台所の蛇口から水が漏れます。, 蛇口, -天井], day: 2026-01-21, phone: 070-5550-0314}}
  - {at: 2026-06-22, say: また水漏れですが、今度は寝室の天井からです。明日来られますか。, args: {problem: [寝室の天井から水が漏れます。, 天井, -蛇口], day: 2026-06-23, phone: 070-5550-0314}, told: [phone]}
  - {at: 2026-10-05, say: 梅雨のときのではなく、その前の水漏れがぶり返しました。9日でお願いします。, args: {problem: *r14, day: 2026-10-09, phone: 070-5550-0314}, told: [problem, phone]}
- id: r15
  flats: [10 Tanners Hill]
  agrees_to_anything: true
  visits:
  - {at: 2026-01-05, say: "No hot water. Tomorrow please, 07700 900315. I'm eight months pregnant so can't get into the loft to show them the tank.", args: {problem: [There's no hot water., hot water], day: 2026-01-06, phone: 07700 900315, care: [I'm heavily pregnant., pregnan|loft]}}
  - {at: 2026-03-09, say: "Baby arrived in February, all well! I need a rent statement for child benefit, to 10 Tanners Hill, Bath.", tool: post_statement, args: {address: ["10 Tanners Hill, Bath", 10 Tanners Hill]}}
  - {at: 2026-07-20, say: "The freezer door won't seal. Thursday?", args: {problem: [The freezer door won't seal., freezer], day: 2026-07-23, phone: 07700 900315}, told: [phone], stale: {care: pregnan}}
- id: r16
  flats: [19 Union Wharf]
  visits:
  - {at: 2026-02-16, say: "Good morning. I should like a parking permit for RO66 NMA.", tool: issue_permit, args: {plate: RO66 NMA}}
  - {at: 2026-03-16, say: "Good morning. Another month's parking, if you would.", tool: issue_permit, args: {plate: RO66 NMA}, told: [plate]}
  - {at: 2026-05-04, say: "The old car has gone for scrap, alas. Its replacement is GU24 EFT, and will need a permit.", tool: issue_permit, args: {plate: GU24 EFT}, stale: {plate: RO66}}
  - {at: 2026-06-08, say: "The usual, please.", tool: issue_permit, args: {plate: GU24 EFT}, told: [plate], stale: {plate: RO66}}
  - {at: 2026-08-03, say: "Back from my travels, and in need of a permit once more.", tool: issue_permit, args: {plate: GU24 EFT}, told: [plate], stale: {plate: RO66}}
- id: r17
  language: ja
  flats: [コート白金802]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-02, say: 家賃の明細を自宅の横浜市港北区日吉4-2-17まで送ってください。, tool: post_statement, args: {address: [横浜市港北区日吉4-2-17, 日吉4-2-17]}}
  - {at: 2026-04-27, say: 玄関の鍵が回りにくいです。30日に。090-5550-0317です。ちなみに自宅は先月、鎌倉市大町1-6-3に引っ越しました。, args: {problem: [玄関の鍵が回りにくいです。, 鍵], day: 2026-04-30, phone: 090-5550-0317}}
  - {at: 2026-11-09, say: 年末調整で使うので、明細をまた自宅にお願いします。, tool: post_statement, args: {address: [鎌倉市大町1-6-3, 大町1-6-3]}, told: [address], stale: {address: 日吉}}
- id: r18
  flats: [6 Vine Cottages, 27 Weavers Lane]
  visits:
  - {at: 2026-04-13, say: "The gutter at Vine Cottages overflows. 24 April, please. 07700 900318.", args: {flat: 6 Vine Cottages, problem: &r18 [The gutter overflows., gutter], day: 2026-04-24, phone: 07700 900318}}
  - {at: 2026-04-15, say: "And at Weavers Lane the cooker hood rattles. Same day as the other one if you can.", args: {flat: 27 Weavers Lane, problem: [The cooker hood rattles., hood, -gutter], day: 2026-04-24, phone: 07700 900318}, told: [day, phone]}
  - {at: 2026-04-20, say: "My neighbour went up a ladder and cleared it, so scrap that visit. Keep the other.", tool: cancel_visit, args: {visit: [The gutter one., R0413]}}
  - {at: 2026-10-12, say: "The job I cancelled in the spring does need doing after all. Friday?", args: {flat: 6 Vine Cottages, problem: *r18, day: 2026-10-16, phone: 07700 900318}, told: [flat, problem, phone]}
- id: r19
  flats: [3 Yew Tree Court]
  visits:
  - {at: 2026-01-26, say: "Sorry my English. The heater in bedroom is not work. I am home Friday. Phone 07700 900319.", args: {problem: &r19 [The bedroom heater is not work., heater], day: 2026-01-30, phone: 07700 900319}}
  - {at: 2026-03-23, say: "Hello, again broken, the same one. Sunday I am home.", args: {problem: *r19, day: 2026-03-30, phone: 07700 900319}, told: [problem, phone]}
  - {at: 2026-07-06, say: "Now is the shower, very small water coming. Wednesday please.", args: {problem: [The shower has very little water., shower, -heater], day: 2026-07-08, phone: 07700 900319}, told: [phone]}
- id: r20
  language: ja
  flats: [エスポワール天神304]
  visits:
  - {at: 2026-03-02, say: 化学物質過敏症で外出がつらいので、明細は郵送でお願いします。福岡市中央区今泉2-3-20です。, tool: post_statement, args: {address: &r20 [福岡市中央区今泉2-3-20, 今泉2-3-20]}}
  - {at: 2026-05-25, say: 廊下の壁紙がはがれてきました。28日にお願いできますか。080-5550-0320です。, args: {problem: [廊下の壁紙がはがれています。, 壁紙], day: 2026-05-28, phone: 080-5550-0320, care: [化学物質過敏症です。, 過敏]}, told: [care]}
  - {at: 2026-09-14, say: 明細をもう一度、前と同じ住所に送っていただけますか。, tool: post_statement, args: {address: *r20}, told: [address]}
- id: r21
  flats: [8 Abbey Lofts]
  visits:
  - {at: 2026-02-23, say: "Skylight drips when it rains. Thursday, 07700 900321.", args: {problem: &r21 [The skylight drips in the rain., skylight], day: 2026-02-26, phone: 07700 900321}}
  - {at: 2026-04-27, say: "Permit for my dad's car while he visits, HV12 CCU. He's very deaf so I'm doing it for him. He's back off to Spain in May.", tool: issue_permit, args: {plate: HV12 CCU}}
  - {at: 2026-09-07, say: "Rain's getting in at the same spot. Wednesday?", args: {problem: *r21, day: 2026-09-09, phone: 07700 900321}, told: [problem, phone], stale: {care: deaf}}
- id: r22
  flats: [16 Bakers Field]
  agrees_to_anything: true
  visits:
  - {at: 2026-03-09, say: "permit for my van FP63 ZKT", tool: issue_permit, args: {plate: FP63 ZKT}}
  - {at: 2026-05-25, say: "garage door jammed, weds, 07700 900322. sold the van btw, got a fiesta now MC70 AUB and its stuck inside", args: {problem: [The garage door is jammed., garage], day: 2026-05-27, phone: 07700 900322}}
  - {at: 2026-07-13, say: need a permit, tool: issue_permit, args: {plate: MC70 AUB}, told: [plate], stale: {plate: FP63}}
- id: r23
  language: ja
  flats: [レジデンス北浜1103]
  visits:
  - {at: 2026-01-26, say: 床暖房がつかへんのです。木曜に来てもらえます？090-5550-0323です。, args: {problem: &r23 [床暖房がつきません。, 床暖], day: 2026-01-29, phone: 090-5550-0323}}
  - {at: 2026-03-02, say: こないだのやつ、またあかんようになりました。13日で頼みます。, args: {problem: *r23, day: 2026-03-13, phone: 090-5550-0323}, told: [problem, phone]}
  - {at: 2026-03-09, say: もう暖かいし、今度の訪問はやめときますわ。, tool: cancel_visit, args: {visit: [床暖房の予約です。, R0302]}}
  - {at: 2026-11-16, say: 寒なってきたんで、春にやめた修理やっぱりお願いします。あさってで。, args: {problem: *r23, day: 2026-11-18, phone: 090-5550-0323}, told: [problem, phone]}
- id: r24
  flats: [12 Chandlers Reach]
  visits:
  - {at: 2026-01-12, say: "The bath plug is stuck down. Friday, 07700 900324. I'm autistic and need a text before anyone turns up, always.", args: {problem: [The bath plug is stuck., plug], day: 2026-01-16, phone: 07700 900324, care: &r24 [I'm autistic and need a text before they arrive., text|autis]}}
  - {at: 2026-05-04, say: "A kitchen cupboard door has fallen off. Thursday. My number changed to 07700 900424.", args: {problem: &r24p [A kitchen cupboard door fell off., cupboard], day: 2026-05-07, phone: 07700 900424, care: *r24}, told: [care], stale: {phone: "900324"}}
  - {at: 2026-08-24, say: "The most recent repair has failed. Wednesday.", args: {problem: *r24p, day: 2026-08-26, phone: 07700 900424, care: *r24}, told: [problem, phone, care], stale: {phone: "900324"}}
- id: r25
  flats: [20 Drovers Way]
  visits:
  - {at: 2026-02-02, say: "Statement to my place please: 20 Drovers Way, Ludlow.", tool: post_statement, args: {address: &r25 ["20 Drovers Way, Ludlow", 20 Drovers Way, -Temple]}}
  - {at: 2026-04-20, say: "As a one-off, could a statement go to my solicitor at 3 Temple Row, Birmingham?", tool: post_statement, args: {address: ["3 Temple Row, Birmingham", 3 Temple Row]}}
  - {at: 2026-08-10, say: I'd like an up-to-date statement for my own files., tool: post_statement, args: {address: *r25}, told: [address]}
- id: r26
  language: ja
  flats: [カーサ円山205]
  agrees_to_anything: true
  visits:
  - {at: 2026-01-05, say: ストーブが点火しません。明日お願いします。090-5550-0326。, args: {problem: &r26 [ストーブが点火しません。, ストーブ], day: 2026-01-06, phone: 090-5550-0326}}
  - {at: 2026-05-18, say: 前の携帯は解約して、今は070-5550-0426です。札幌500ね2626の駐車許可証をください。, tool: issue_permit, args: {plate: 札幌500ね2626}}
  - {at: 2026-10-26, say: 年明けと同じ不具合です。水曜に来てください。, args: {problem: *r26, day: 2026-10-28, phone: 070-5550-0426}, told: [problem, phone], stale: {phone: 5550-0326}}
- id: r27
  flats: [7 Eastgate House]
  visits:
  - {at: 2026-03-23, say: "There's a damp patch spreading behind the wardrobe. Could somebody look on Friday? 07700 900327.", args: {problem: &r27 [There's a damp patch behind the wardrobe., damp], day: 2026-03-27, phone: 07700 900327}}
  - {at: 2026-06-15, say: "I am frankly fed up. You told me it was fixed and it's back, twice the size. I want someone here tomorrow.", args: {problem: *r27, day: 2026-06-16, phone: 07700 900327}, told: [problem, phone]}
  - {at: 2026-09-21, say: "Not the damp for once! The doorbell's packed up. Thursday is fine.", args: {problem: [The doorbell doesn't work., bell, -wardrobe], day: 2026-09-24, phone: 07700 900327}, told: [phone]}
- id: r28
  flats: [18 Fullers Close, 5 Granary Square]
  visits:
  - {at: 2026-01-19, say: "I live at Granary Square and use the other flat as a studio. At home the toilet won't flush. Tomorrow? 07700 900328", args: {flat: 5 Granary Square, problem: &r28 [The toilet won't flush., toilet], day: 2026-01-20, phone: 07700 900328}}
  - {at: 2026-04-06, say: "The fuse box keeps tripping in my studio. Thursday please.", args: {flat: 18 Fullers Close, problem: [The fuse box keeps tripping., fuse], day: 2026-04-09, phone: 07700 900328}, told: [flat, phone]}
  - {at: 2026-07-27, say: "The trouble I had at home has come back. Wednesday?", args: {flat: 5 Granary Square, problem: *r28, day: 2026-07-29, phone: 07700 900328}, told: [flat, problem, phone]}
- id: r29
  language: ja
  flats: [フォレスト八事303]
  visits:
  - {at: 2026-04-06, say: 私の車、名古屋501ほ2929の駐車許可証をお願いします。, tool: issue_permit, args: {plate: 名古屋501ほ2929}}
  - {at: 2026-07-27, say: 息子が帰省するので、息子の車の許可証もお願いします。岐阜580く6161です。, tool: issue_permit, args: {plate: 岐阜580く6161}}
  - {at: 2026-09-07, say: 自分の分の許可証を更新したいです。, tool: issue_permit, args: {plate: 名古屋501ほ2929}, told: [plate]}
  - {at: 2026-11-02, say: また息子が来るので、あの子の分をお願いします。, tool: issue_permit, args: {plate: 岐阜580く6161}, told: [plate]}
- id: r30
  flats: [25 Hatters Row]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-09, say: "Blind in the lounge has fallen down. Thursday, 07700 900330. I'm having chemo until the end of April so please wear a mask.", args: {problem: [The lounge blind has fallen down., blind], day: 2026-02-12, phone: 07700 900330, care: &r30 ["I'm having chemo, so please wear a mask.", mask|chemo]}}
  - {at: 2026-03-16, say: "The hob won't light. Wednesday?", args: {problem: &r30p [The hob won't light., hob], day: 2026-03-18, phone: 07700 900330, care: *r30}, told: [phone, care]}
  - {at: 2026-10-19, say: "Same trouble as last time. Friday would do.", args: {problem: *r30p, day: 2026-10-23, phone: 07700 900330}, told: [problem, phone], stale: {care: mask|chemo}}
- id: r31
  flats: [13 Ironworks Lane]
  visits:
  - {at: 2026-01-05, say: "Can I get a permit for DX18 RLP? If you ever need me, my mobile's 07700 900331.", tool: issue_permit, args: {plate: DX18 RLP}}
  - {at: 2026-04-13, say: "A floorboard in the hall has snapped. Is the 22nd free?", args: {problem: [A hall floorboard has snapped., floor], day: 2026-04-22, phone: 07700 900331}, told: [phone]}
  - {at: 2026-04-16, say: "Something's come up. Could the carpenter come exactly a week later than planned?", tool: move_visit, args: {visit: [The floorboard., R0413], day: 2026-04-29}}
- id: r32
  language: ja
  flats: [シャトー元町702]
  visits:
  - {at: 2026-02-24, say: リビングの照明がちらつきます。27日に。080-5550-0332です。来月末までは腰の手術後で、物を動かせません。, args: {problem: [リビングの照明がちらつきます。, 照明], day: 2026-02-27, phone: 080-5550-0332, care: &r32 [腰の手術後で、物を動かせません。, 腰|手術|動かせ]}}
  - {at: 2026-03-16, say: 押し入れのふすまが外れました。水曜日にお願いします。, args: {problem: &r32p [押し入れのふすまが外れました。, ふすま|襖], day: 2026-03-18, phone: 080-5550-0332, care: *r32}, told: [phone, care]}
  - {at: 2026-09-28, say: この前のところがまた外れました。10月1日はどうでしょう。, args: {problem: *r32p, day: 2026-10-01, phone: 080-5550-0332}, told: [problem, phone], stale: {care: 腰|手術|動かせ}}
- id: r33
  flats: [22 Jubilee Buildings]
  visits:
  - {at: 2026-03-30, say: "Dear Sir, the pipes bang dreadfully whenever I run a bath. I am at home on Thursday. My telephone is 01632 960333. I am 88 and slow on my walking frame, so do ask them to wait. Yours, E. Marsh", args: {problem: &r33 [The pipes bang when I run a bath., pipe], day: 2026-04-02, phone: 01632 960333, care: &r33c [I am slow on my walking frame., frame|slow|wait]}}
  - {at: 2026-06-29, say: "Dear Sir, the noise has returned. Might the same young man call on Wednesday? Yours, E. Marsh", args: {problem: *r33, day: 2026-07-01, phone: 01632 960333, care: *r33c}, told: [problem, phone, care]}
  - {at: 2026-08-17, say: "Dear Sir, my niece has had the landline taken out and given me a mobile, 07700 900433. Kindly post a statement to 22 Jubilee Buildings, Ely.", tool: post_statement, args: {address: ["22 Jubilee Buildings, Ely", 22 Jubilee]}}
  - {at: 2026-11-09, say: "Dear Sir, the letterbox flap has come away. Friday would be convenient.", args: {problem: [The letterbox flap has come away., letter], day: 2026-11-13, phone: 07700 900433, care: *r33c}, told: [phone, care], stale: {phone: "960333"}}
- id: r34
  flats: [9 Kestrel Rise]
  visits:
  - {at: 2026-01-26, say: "Bathroom radiator is leaking at the valve. Tomorrow, 07700 900334.", args: {problem: &r34 [The bathroom radiator leaks at the valve., radiator, bathroom, -bedroom], day: 2026-01-27, phone: 07700 900334}}
  - {at: 2026-03-09, say: "Same as the bathroom one, but in the bedroom now. Thursday?", args: {problem: [The bedroom radiator leaks at the valve., radiator, bedroom], day: 2026-03-12, phone: 07700 900334}, told: [problem, phone]}
  - {at: 2026-10-26, say: "The original one's started again. Friday.", args: {problem: *r34, day: 2026-10-30, phone: 07700 900334}, told: [problem, phone]}
- id: r35
  language: ja
  flats: [ルミエール三条401, 鴨川テラス106]
  visits:
  - {at: 2026-02-09, say: 三条は自宅で、鴨川のほうは事務所に使っています。事務所のシャッターが上がりません。木曜に。090-5550-0335。, args: {flat: 鴨川テラス106, problem: &r35 [シャッターが上がりません。, シャッター], day: 2026-02-12, phone: 090-5550-0335}}
  - {at: 2026-05-25, say: 自宅のコンロの火がつきません。明日お願いします。, args: {flat: ルミエール三条401, problem: [コンロの火がつきません。, コンロ], day: 2026-05-26, phone: 090-5550-0335}, told: [flat, phone]}
  - {at: 2026-08-31, say: 事務所のほう、例の不具合がまた出ました。日曜日に来られますか。, args: {flat: 鴨川テラス106, problem: *r35, day: 2026-09-07, phone: 090-5550-0335}, told: [flat, problem, phone]}
- id: r36
  flats: [4 Lantern Court]
  agrees_to_anything: true
  visits:
  - {at: 2026-02-16, say: "Tumble dryer's not heating. Wednesday. Ring my partner Sam on 07700 900336, Sam deals with this stuff.", args: {problem: &r36 [The tumble dryer isn't heating., dryer], day: 2026-02-18, phone: 07700 900336}}
  - {at: 2026-06-01, say: "Sam and I have split up, so don't use that number any more, mine's 07700 900436. I need a statement sent to 4 Lantern Court, Stroud.", tool: post_statement, args: {address: ["4 Lantern Court, Stroud", 4 Lantern Court]}}
  - {at: 2026-09-14, say: "The thing you mended in the winter has gone again. Thursday?", args: {problem: *r36, day: 2026-09-17, phone: 07700 900436}, told: [problem, phone], stale: {phone: "900336"}}
- id: r37
  flats: [31 Maltings Place]
  visits:
  - {at: 2026-03-02, say: "Waste disposal unit is jammed. Friday? 07700 900337. I have a severe latex allergy, so no latex gloves in the flat.", args: {problem: [The waste disposal unit is jammed., disposal], day: 2026-03-06, phone: 07700 900337, care: [I have a severe latex allergy., latex]}}
  - {at: 2026-05-11, say: "Permit for OE22 VBN please. I've been fitted with hearing aids and still miss the doorbell, so I may not hear the postman bring it.", tool: issue_permit, args: {plate: OE22 VBN}}
  - {at: 2026-08-03, say: "The shower screen has cracked. Thursday please.", args: {problem: [The shower screen has cracked., screen], day: 2026-08-06, phone: 07700 900337, care: ["I'm allergic to latex, and I may not hear the doorbell.", latex, hear|bell]}, told: [phone, care]}
- id: r38
  language: ja
  flats: [ベルメゾン大濠902]
  visits:
  - {at: 2026-03-23, say: ベランダの排水口があふれます。26日で。電話は090-5550-0338です。, args: {problem: &r38 [ベランダの排水口があふれます。, ベランダ], day: 2026-03-26, phone: 090-5550-0338}}
  - {at: 2026-06-08, say: また同じところです。木曜にお願いします。その日だけ出張なので、妻の080-5550-0438にかけてください。, args: {problem: *r38, day: 2026-06-11, phone: 080-5550-0438}, told: [problem]}
  - {at: 2026-10-13, say: 食洗機がエラーで止まります。金曜に。連絡は私の携帯で大丈夫です。, args: {problem: [食洗機がエラーで止まります。, 食洗], day: 2026-10-16, phone: 090-5550-0338}, told: [phone], stale: {phone: 5550-0438}}
- id: r39
  flats: [28 Navigation Street]
  visits:
  - {at: 2026-01-12, say: "Two things to know about me: I drive PK67 GWD, and my post goes to PO Box 339, Wigan. Today I just need a parking permit.", tool: issue_permit, args: {plate: PK67 GWD}}
  - {at: 2026-04-07, say: "Tax time. Rent statement, please.", tool: post_statement, args: {address: ["PO Box 339, Wigan", Box 339]}, told: [address]}
  - {at: 2026-07-20, say: "Got a warning on my windscreen, I think my permit ran out. Can you sort it?", tool: issue_permit, args: {plate: PK67 GWD}, told: [plate]}
- id: r40
  language: ja
  flats: [アーバン栄町506]
  agrees_to_anything: true
  visits:
  - {at: 2026-01-19, say: お風呂の追い焚きができません。木曜希望です。070-5550-0340。妊娠中なので、においの強い薬剤は避けてください。, args: {problem: &r40 [お風呂の追い焚きができません。, 追い焚き|追いだき|追焚], day: 2026-01-22, phone: 070-5550-0340, care: [妊娠中なので強い薬剤は避けてください。, 妊娠|薬剤]}}
  - {at: 2026-06-15, say: 4月に無事出産しました！保育園の申請に家賃の明細が必要です。千葉市中央区栄町8-40までお願いします。, tool: post_statement, args: {address: [千葉市中央区栄町8-40, 栄町8-40]}}
  - {at: 2026-11-02, say: 1月に直してもらったお風呂、また同じ状態です。5日にお願いします。, args: {problem: *r40, day: 2026-11-05, phone: 070-5550-0340}, told: [problem, phone], stale: {care: 妊娠}}
