# Messages that start no workflow, in any pack. The router weighs each topic like one workflow.
# Keep requests that some desk may handle (change my address, reset my password) out of this file.
topics:
  greetings:
    en: ["Hello!", "Good morning, how are you?", "Hi, it's me again.", "Goodbye, see you next time.", "Who are you?", "I have a question.", "Nice to meet you."]
    ja: [こんにちは！, おはようございます。お元気ですか。, どうも、また来ました。, さようなら、また今度。, あなたは誰ですか。, ちょっと質問があります。, はじめまして。よろしくお願いします。]
  thanks:
    en: ["Thanks!", "Thank you, that was a big help.", "OK, got it.", "Great, that's all for today.", "Never mind.", "No, thanks.", "Yes.", "Sorry about that.", "Hold on a moment."]
    ja: [ありがとう！, ありがとうございます、助かりました。, はい、わかりました。, 了解です。今日は以上です。, やっぱり大丈夫です。, いいえ、結構です。, うん。, すみませんでした。, 少し待ってください。]
  reply_style:
    en: ["Please keep your answers short.", "I prefer detailed explanations.", "Be brief from now on.", "Reply in Japanese, please.", "Don't bring up promotions with me.", "Stop suggesting other products.", "Just give me the key points."]
    ja: [回答は短くしてください。, 詳しく説明してもらうほうが好きです。, 今後は簡潔にお願いします。, 英語で返事をしてください。, キャンペーンの話はしないでください。, ほかの商品を勧めないで。, 要点だけ教えて。]
  about_me:
    en: ["My name is Alex.", "You can call me Sam.", "I live in Nagoya.", "I moved to a new flat last month.", "I work as a nurse.", "My birthday is on 3 March.", "I have two kids and a cat.", "I use a Windows laptop.", "My phone number is 555-0142.", "My locker number is 58."]
    ja: [私の名前は佐藤です。, ケンと呼んでください。, 名古屋に住んでいます。, 先月引っ越しました。, 看護師として働いています。, 誕生日は3月3日です。, 子どもが2人いて、猫を飼っています。, Windowsのノートパソコンを使っています。, 電話番号は555-0142です。, ロッカーの番号は58です。]
  tastes:
    en: ["My hobby is hiking.", "I love spicy food.", "I'm allergic to peanuts.", "I play the guitar on weekends.", "I don't drink coffee any more.", "I like visiting bakeries."]
    ja: [趣味は登山です。, 辛い料理が大好きです。, ピーナッツアレルギーがあります。, 週末はギターを弾いています。, コーヒーはもう飲んでいません。, パン屋巡りが好きです。]
  daily_life:
    en: ["It's raining again today.", "Work has been hectic lately.", "I saw a great movie last night.", "I'm so tired.", "I'm going on a trip next week.", "My sister is coming to visit.", "I spent too much money this month."]
    ja: [今日も雨ですね。, 最近仕事が立て込んでいます。, 昨夜いい映画を観ました。, とても疲れました。, 来週は旅行に行きます。, 妹が遊びに来ます。, 今月はお金を使いすぎました。]
  questions_about_me:
    en: ["What's my name?", "Do you remember where I live?", "What are my hobbies?", "What food do I like?", "What do you know about me?", "When is my birthday?", "What did we talk about last time?", "Where did I use to work?", "What was my locker number?", "Forget what I told you about my job."]
    ja: [私の名前は何ですか。, 私がどこに住んでいるか覚えていますか。, 私の趣味は何でしたっけ。, 私の好きな食べ物は？, 私について何を知っていますか。, 私の誕生日はいつですか。, 前回は何の話をしましたか。, 私は以前どこで働いていましたか。, 私のロッカーは何番でしたか。, 仕事について話したことは忘れてください。]
  general_questions:
    en: ["What's the weather like tomorrow?", "Tell me a joke.", "What time is it?", "What should I have for dinner?", "What is the capital of Canada?", "Can you recommend a good book?", "When does the rainy season end?", "How long should I boil an egg?"]
    ja: [明日の天気はどうですか。, 何か冗談を言って。, 今何時ですか。, 夕飯は何がいいと思う？, カナダの首都はどこですか。, おすすめの本を教えて。, 梅雨はいつ明けますか。, 卵は何分ゆでればいいですか。]
