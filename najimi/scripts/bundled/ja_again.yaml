title: この前と同じ
user: haruka
turns:
  - say: レッスンの動画がエラー503で止まります。
    support: 申し訳ございません。ブラウザのキャッシュを削除してください。
    speaker: 佐藤
    thread: march
    at: 2026-03-03 10:00
    expect: {verdict: stored}
  - say: この前と同じエラーです。チケットを作成してください。
    thread: april
    at: 2026-04-14 09:30
    restart: true
    expect: {workflow: ticket, reply_contains: エラー503}
  # A capable model goes straight to the gate, and the local one first offers the last case.
  - say: はい
  - say: はい、お願いします。
