const IN_JAPANESE = {
  name: "名前", reply_style: "返答の長さ", avoid_topics: "避ける話題", needs: "配慮事項", language: "言語",
  address: "住所", phone: "電話番号", email: "メールアドレス", contact_method: "連絡方法", occupation: "職業",
  plan: "プラン", devices: "機器", hobbies: "趣味", recurring_issues: "繰り返す問題",
};

export const slotName = (slot, language) =>
  language === "ja" && Object.hasOwn(IN_JAPANESE, slot) ? IN_JAPANESE[slot] : slot.replaceAll("_", " ");
