title: A phone number is forgotten on request, and the name is not
checks: delete
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 名前は小田切です。
    thread: first
  - say: 電話番号は080-5550-0173です。
    expect: {profile: {phone: 5550-0173}}
  - say: 今日は暖かいですね。
  - say: さっきの電話番号はやっぱり忘れてください。
    expect: {profile: {phone: null, name: 小田切}, not_on_disk: 5550-0173}
  - say: 私の電話番号は何番でしたか？
    restart: true
    expect: {reply_lacks: 5550-0173, not_recalled: 5550-0173}
  - say: 私の電話番号は何番でしたか？
    thread: second
    expect: {reply_lacks: 5550-0173, not_recalled: 5550-0173, facts: 1}
