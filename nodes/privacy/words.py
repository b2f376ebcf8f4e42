"""What the assistant says about its memory. Code says it, so that it is true."""

from najimi.text.language import Language

WORDS: dict[str, dict[Language, str]] = {
    "private": {
        "en": "I will not keep this message.",
        "ja": "このメッセージは記録に残しません。",
    },
    "off_record": {
        "en": "Understood. Nothing more in this conversation will be kept.",
        "ja": "承知しました。この会話のこれ以降の内容は記録に残しません。",
    },
    "forget_all": {
        "en": "This cannot be undone. Shall I erase everything I remember about you?",
        "ja": "この操作は取り消せません。お客様についての記憶をすべて消去してよろしいですか？",
    },
    "changed": {
        "en": "My records have changed since I asked, so I have erased nothing yet.",
        "ja": "お伺いした後に記録が変わったため、まだ何も消去していません。",
    },
    "waiting": {
        "en": "Your request, which would be called off: {text}",
        "ja": "取り消しとなるお申し込み：{text}",
    },
    "replies_stay": {
        "en": "These replies of ours use the same words:",
        "ja": "私どもの次の返信にも同じ言葉が含まれています。",
    },
    "would_go": {"en": "That would erase:", "ja": "消去の対象は次のとおりです。"},
    "forget_these": {
        "en": "This cannot be undone. Shall I erase these, with the messages they came from?",
        "ja": "この操作は取り消せません。関連するメッセージとともに消去してよろしいですか？",
    },
    "erase": {
        "en": "Done. I have erased everything I remembered about you.",
        "ja": "お客様についての記憶をすべて消去しました。",
    },
    "keep": {
        "en": "All right, I have erased nothing.",
        "ja": "承知しました。何も消去していません。",
    },
    "forgotten": {
        "en": "Done. I have erased that, with the messages it came from.",
        "ja": "その内容と、元になったメッセージを消去しました。",
    },
    "similar_stays": {
        "en": "I still have these, which use the same words. You can ask me to forget them too:",
        "ja": "同じ言葉を含む次の記録は残っています。ご希望があれば、こちらも消去いたします。",
    },
    "not_found": {
        "en": "I found nothing like that in my memory. You can ask me what I remember about you.",
        "ja": "該当する記録は見つかりませんでした。覚えている内容の一覧もお見せできます。",
    },
    "not_allowed": {
        "en": "I can't erase records from this chat. Please ask our support team to do it.",
        "ja": "このチャットからは記録を消去できません。サポート窓口までご依頼ください。",
    },
    "failed": {
        "en": "Sorry, I could not finish erasing that. Please ask me again in a moment.",
        "ja": "申し訳ございません。消去を完了できませんでした。後ほどお申し付けください。",
    },
    "facts": {
        "en": "This is what I remember about you:",
        "ja": "お客様について覚えている内容は次のとおりです。",
    },
    "no_facts": {
        "en": "I have no facts about you on record.",
        "ja": "お客様について覚えている事柄はありません。",
    },
    "former": {"en": "{text} (no longer current)", "ja": "{text}（過去の情報）"},
    "open_case": {"en": "An open problem: {text}", "ja": "未解決の問題：{text}"},
    "resolved_case": {"en": "A solved problem: {text}", "ja": "解決済みの問題：{text}"},
    "promise": {"en": "Our promise: {text}", "ja": "私どものお約束：{text}"},
    "unsettled": {"en": "{text} (not confirmed yet)", "ja": "{text}（未確定）"},
    "more": {"en": "and {count} more", "ja": "ほか{count}件"},
    "also": {
        "en": "Past requests on record: {episodes}. Messages kept, each for {days:g} days:"
        " {messages}. You can ask me to forget any of this.",
        "ja": "このほか、対応履歴を{episodes}件、メッセージを{messages}件（{days:g}日間）"
        "保存しています。ご希望があれば消去いたします。",
    },
}

SLOTS_IN_JAPANESE = {
    "name": "お名前",
    "reply_style": "回答の長さ",
    "avoid_topics": "避ける話題",
    "needs": "配慮事項",
    "language": "言語",
    "address": "お住まい",
    "phone": "電話番号",
    "email": "メールアドレス",
    "contact_method": "連絡方法",
    "occupation": "ご職業",
    "plan": "プラン",
    "devices": "お持ちの機器",
    "hobbies": "趣味・好み",
    "recurring_issues": "よくあるご相談",
}
