title: 約束の件で、もう一度
user: haru
timezone: Asia/Tokyo
turns:
  - say: 陶芸講座の受講証が届いていません。
    support: 申し訳ございません。金曜日までに受講証を再発送いたします。
    speaker: 森
    thread: with-mori
    at: 2026-03-03 10:00
    expect: {verdict: stored, facts: 0}
  - say: 約束していただいた受講証はどうなりましたか？
    thread: next-week
    at: 2026-03-10 09:30
    restart: true
    expect: {recalled: 金曜日までに}
