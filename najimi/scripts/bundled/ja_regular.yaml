title: 常連さんを覚えている
user: mika
timezone: Asia/Tokyo
turns:
  - say: こんにちは、私の名前は美香です。
    thread: small-talk
    expect: {verdict: stored, profile: {name: 美香}, workflow: none}
  - say: 趣味はラーメン屋巡りです。
    expect: {verdict: stored}
  - say: 渋谷に住んでいます。
    expect: {verdict: stored, profile: {address: 渋谷}}
  - say: 今日は仕事が忙しいです。
    expect: {verdict: discarded}
  - say: 昨日は映画を観ました。
    expect: {verdict: discarded}
  - say: いい天気ですね。
    expect: {verdict: discarded, workflow: none}
  - say: 私の名前を覚えていますか？
    thread: next-day
    restart: true
    expect: {reply_contains: 美香, verdict: discarded}
  - say: 私がよく食べるものは何でしょう？
    expect: {recalled: ラーメン, reply_contains: ラーメン, verdict: discarded}
