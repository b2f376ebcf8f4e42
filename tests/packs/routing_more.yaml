# Model-labelled messages that guided the pack's examples, but not the method. Laid out as routing_tuning.yaml.
no_task:
  refund:
    - Short answers only from here on. Is a refund possible on ORD-1002?
    - The lessons are way too basic, I'd like to be refunded.
    - under what circumstances do you give money back
    - I purchased this by accident yesterday. Can you undo it and return the payment?
    - Do you offer a money-back guarantee?
    - Good evening! Could ord-1003 still be refunded?
    - I've only watched two videos, do I qualify for a refund?
    - 手短にね。ORD-1002って払い戻しできますか。
    - 内容が思っていたのと違うので返金を希望します。
    - どんな場合に返金してもらえるんでしょうか
    - 昨日うっかり購入してしまいました。取り消して返金できますか。
    - 返金保証はありますか？
    - こんばんは。ＯＲＤ－１００３はまだ返金に間に合いますか。
    - 少し受講してしまったのですが、返金は可能でしょうか。
  refund_status:
    - It's been five days and the refund is nowhere on my statement.
    - Could you check how far along my refund is?
    - By what date should I expect the refunded amount?
    - did you guys send my refund yet? ORD-1004
    - Hello again. How quickly are refunds paid out?
    - 5日たちますが、カードの明細に返金が載っていません。
    - 返金手続きの進捗を知りたいです
    - 返金分は何日までに振り込まれる予定ですか。
    - ORD-1004の払い戻しは済みましたか？
    - お世話になります。返金の着金はいつ頃でしょう。
  invoice:
    - My employer reimburses training, so I need a tax invoice.
    - receipt for ord 1003
    - I can't find the invoice in my email.
    - I'm Dana, by the way. May I see the invoice for my last purchase?
    - 会社に提出する領収証をいただけますか。
    - ORD-1003の請求書、お願い
    - 請求書がメールに見当たりません。
    - 鈴木と申します。先日の購入分の領収書を確認したいです。
  none:
    - People call me Jo.
    - I've taken up pottery this year.
    - We just bought a house in Yokohama.
    - I'm vegetarian.
    - Which city am I based in?
    - Remind me what I do for fun.
    - No long explanations, okay?
    - Looks like snow tonight.
    - My daughter starts school in April.
    - Cheers, have a good weekend.
    - The subtitles are out of sync.
    - Is there an advanced course on statistics?
    - 山本といいます。
    - 今年から陶芸を始めました。
    - 横浜に家を買ったばかりです。
    - お肉は食べません。
    - 私の住所って登録されてたっけ？
    - 休みの日に私が何をしているか知ってる？
    - 長い説明はいらないです。
    - 今夜は雪になりそう。
    - 娘が4月に小学校に入ります。
    - では、よい週末を。
    - 字幕がずれています。
    - 統計の上級講座はありますか。
mid_task:
  refund:
    - ord1002
    - The number is ORD-1003
    - How about ORD-1004 then?
    - Oops, wrong one. ORD-1001.
    - ＯＲＤ－１００２
    - ORD-1003のほうはどうですか
    - えっと、ORD-1001だと思います。
    - ORD-1004でお願いします
  refund_status:
    - And how long until I have it?
    - When should I expect it?
    - Okay. Will it be back by Friday?
    - いつごろ返ってきますか？
    - 何営業日かかるの？
    - わかりました。振り込みはいつですか。
  invoice:
    - I also need a receipt for that one.
    - ついでに請求書も見たいです。
  none:
    - Perfect, thanks a lot.
    - Alright, bye.
    - Oh, and call me Ren.
    - What's my favourite dish?
    - I'll think about it.
    - 助かりました！
    - では失礼します。
    - ちなみにレンと呼んでください。
    - 私の好物は何だっけ？
    - ちょっと考えます。
