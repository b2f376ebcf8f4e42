title: A new way to make contact replaces the old one
checks: update
user: u_001
timezone: Asia/Tokyo
turns:
  - say: ご連絡は電話でお願いします。
    at: 2026-05-04 09:00
    expect: {verdict: stored, profile: {contact_method: 電話}}
  - say: もう電話はしないで、今後はメールで連絡してください。
    thread: friday
    at: 2026-05-08 09:00
    expect:
      profile: {contact_method: メール}
      history: {contact_method: [電話, メール]}
